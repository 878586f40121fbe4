#pragma once

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace emend::bench {

using Clock = std::chrono::steady_clock;

// Times one client's round trips. Thread-safe.
class Meter {
 public:
  void Sent() { sent_ = Clock::now(); }
  // Each answer of a batch is given the time of the whole.
  void Received(int answers = 1) {
    const float micros = std::chrono::duration<float, std::micro>(Clock::now() - sent_).count();
    const std::lock_guard lock(mutex_);
    micros_.insert(micros_.end(), answers, micros);
  }
  // Those since the previous call.
  std::vector<float> Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(micros_, {});
  }
  void AwaitFirst() {
    while (Take().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

 private:
  Clock::time_point sent_;
  std::mutex mutex_;
  std::vector<float> micros_;
};

}  // namespace emend::bench
