#pragma once

#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

namespace emend::bench {

using Clock = std::chrono::steady_clock;

// Times one client's round trips. Thread-safe.
class Meter {
 public:
  void Sent() { sent_ = Clock::now(); }
  void Received() {
    const float micros = std::chrono::duration<float, std::micro>(Clock::now() - sent_).count();
    const std::lock_guard lock(mutex_);
    micros_.push_back(micros);
  }
  // Those since the previous call.
  std::vector<float> Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(micros_, {});
  }

 private:
  Clock::time_point sent_;
  std::mutex mutex_;
  std::vector<float> micros_;
};

// Keeps one session after another going, with no thread of its own, until it is destroyed.
class Player {
 public:
  virtual ~Player() = default;

  Meter meter;
};

}  // namespace emend::bench
