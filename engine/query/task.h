#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace emend {
namespace internal {

template <typename T>
struct TaskValue {
  void return_value(T result) { value.emplace(std::move(result)); }
  T Take() { return std::move(*value); }
  std::optional<T> value;
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void Take() {}
};

}  // namespace internal

// A coroutine that starts when it is awaited, and may be destroyed while it is suspended.
//
// g++ 12 miscompiles co_await inside larger expressions: it awaits operands that should be skipped
// and frees temporaries twice. Write only these forms, with named or moved arguments:
//
//   T x = co_await f(args);     co_await f(args);     co_return co_await f(args);
//
// `./run lint` checks it.
template <typename T>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeParent {
    bool await_ready() noexcept { return false; }
    std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().parent; }
    void await_resume() noexcept {}
  };

  struct promise_type : internal::TaskValue<T> {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeParent final_suspend() noexcept { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }

    std::coroutine_handle<> parent = std::noop_coroutine();
    std::exception_ptr failure;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // For whoever drives the outermost task.
  void Start() { handle_.resume(); }
  bool done() const { return handle_.done(); }
  T TakeResult() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    return handle_.promise().Take();
  }

  bool await_ready() const { return false; }
  // The child starts inline. Handing over to it instead would grow the stack with every child that
  // asks nothing, in any build without tail calls.
  bool await_suspend(std::coroutine_handle<> parent) {
    handle_.resume();
    if (handle_.done()) return false;
    handle_.promise().parent = parent;
    return true;
  }
  T await_resume() { return TakeResult(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace emend
