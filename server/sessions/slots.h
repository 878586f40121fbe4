#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace emend {

// A limited number of something, such as open streams. Thread-safe, and never blocks.
class Slots {
  struct Release {
    void operator()(Slots* slots) const { slots->Free(); }
  };

 public:
  // Holds one slot until it is destroyed.
  using Slot = std::unique_ptr<Slots, Release>;

  explicit Slots(std::size_t limit) : limit_(limit) {}

  std::size_t limit() const { return limit_; }
  std::size_t taken() const { return taken_; }

  // Null if all are taken. Then `retry`, if given, is called once one is freed.
  Slot Take(std::function<void()> retry = {}) {
    const std::lock_guard lock(mutex_);
    if (taken_ < limit_) {
      ++taken_;
      return Slot(this);
    }
    if (retry) retries_.push_back(std::move(retry));
    return nullptr;
  }

 private:
  // Tells all who wait, because the first of them may have lost interest.
  void Free() {
    std::unique_lock lock(mutex_);
    --taken_;
    const auto retries = std::exchange(retries_, {});
    lock.unlock();
    for (const auto& retry : retries) retry();
  }

  const std::size_t limit_;
  std::mutex mutex_;
  std::atomic<std::size_t> taken_ = 0;
  std::vector<std::function<void()>> retries_;
};

}  // namespace emend
