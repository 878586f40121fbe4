#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace emend {

// Runs tasks in order of arrival on a few threads, where no task waits for a long one.
//
// Most tasks take microseconds, and more threads than cores would only slow them down. A few take
// minutes, and nobody knows which beforehand. So a supervisor looks every few milliseconds, and a
// thread that is still on the same task stops counting towards the width: another takes its place.
class WorkerPool {
 public:
  using Task = std::function<void()>;

  WorkerPool(std::size_t width, std::size_t max_threads);
  ~WorkerPool() { Stop(); }

  // Thread-safe. The task must not throw. Once the pool has stopped, it runs in the caller.
  void Post(Task task);
  // Runs what is left, including all that it posts, and ends the threads.
  void Stop();

 private:
  struct Worker {
    bool brisk = false;      // It has a task, and has not had it for long.
    std::int64_t since = 0;  // The supervisor's round in which it took that task.
    std::thread thread;
  };

  void Work(Worker* worker);
  void Supervise();
  // Needs the lock. Finds a thread for a task if there is room; true if a sleeper has to be woken.
  bool Recruit();

  const std::size_t width_;
  const std::size_t max_threads_;

  std::mutex mutex_;
  std::condition_variable recruited_;
  std::condition_variable supervisor_needed_;
  std::deque<Task> tasks_;
  std::list<Worker> workers_;
  std::size_t brisk_ = 0;     // Including threads that are about to wake or start.
  std::size_t sleeping_ = 0;  // Not including those about to wake.
  std::size_t wakeups_ = 0;
  std::int64_t round_ = 0;
  std::int64_t last_busy_round_ = 0;
  bool supervisor_asleep_ = false;
  bool stopping_ = false;
  bool stopped_ = false;

  std::thread supervisor_;
};

}  // namespace emend
