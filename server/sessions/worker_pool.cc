#include "server/sessions/worker_pool.h"

#include <chrono>
#include <system_error>
#include <utility>

namespace emend {
namespace {

constexpr std::chrono::milliseconds kRound(4);
// The supervisor lingers, so that a steady trickle of tasks need not wake it each time.
constexpr std::int64_t kIdleRounds = 25;
// Waking a thread costs more than most tasks, so each takes this many before a post wakes another.
// If they turn out slow, the supervisor's next round does.
constexpr std::size_t kBacklog = 8;

}  // namespace

WorkerPool::WorkerPool(std::size_t width, std::size_t max_threads)
    : width_(width), max_threads_(max_threads), supervisor_(&WorkerPool::Supervise, this) {}

void WorkerPool::Post(Task task) {
  std::unique_lock lock(mutex_);
  if (stopped_) {
    lock.unlock();
    return task();
  }
  tasks_.push_back(std::move(task));
  last_busy_round_ = round_;
  const bool wake = tasks_.size() > brisk_ * kBacklog && Recruit();
  if (std::exchange(supervisor_asleep_, false)) supervisor_needed_.notify_one();
  lock.unlock();
  if (wake) recruited_.notify_one();
}

bool WorkerPool::Recruit() {
  if (tasks_.empty() || brisk_ >= width_ || stopped_) return false;
  if (sleeping_ > 0) {
    --sleeping_;
    ++wakeups_;
    ++brisk_;
    return true;
  }
  if (workers_.size() == max_threads_) return false;
  Worker& worker = workers_.emplace_back();
  try {
    worker.thread = std::thread(&WorkerPool::Work, this, &worker);
    ++brisk_;
  } catch (const std::system_error&) {
    workers_.pop_back();  // The supervisor tries again.
  }
  return false;
}

void WorkerPool::Work(Worker* worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    while (!tasks_.empty() && brisk_ <= width_) {
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      worker->brisk = true;
      worker->since = round_;
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      if (!std::exchange(worker->brisk, false)) ++brisk_;
    }
    --brisk_;
    ++sleeping_;
    if (stopping_) supervisor_needed_.notify_one();
    recruited_.wait(lock, [&] { return wakeups_ > 0 || stopped_; });
    if (stopped_) return;
    --wakeups_;
  }
}

void WorkerPool::Supervise() {
  std::unique_lock lock(mutex_);
  while (!stopping_ || !tasks_.empty() || sleeping_ < workers_.size()) {
    if (tasks_.empty() && !stopping_ && round_ > last_busy_round_ + kIdleRounds) {
      supervisor_asleep_ = true;
      supervisor_needed_.wait(lock);
    } else {
      supervisor_needed_.wait_for(lock, kRound);
    }
    for (Worker& worker : workers_) {
      if (!worker.brisk || worker.since == round_) continue;
      worker.brisk = false;
      --brisk_;
    }
    for (std::size_t i = 0; i < width_; ++i) {
      if (Recruit()) recruited_.notify_one();
    }
    ++round_;
  }
  stopped_ = true;
  recruited_.notify_all();
}

void WorkerPool::Stop() {
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(stopping_, true)) return;
    supervisor_needed_.notify_one();
  }
  supervisor_.join();
  for (Worker& worker : workers_) worker.thread.join();
}

}  // namespace emend
