#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "client/io/descriptor.h"

namespace emend::client {

// Turns Ctrl-C, SIGTERM and a hang-up into a stop request. Create it before any thread starts, so
// that all of them block those signals.
class Interrupts {
 public:
  // If the program is still running a few seconds after a signal, `last_words` is called on another
  // thread and the process ends. With none, it takes as long as it needs.
  explicit Interrupts(std::function<void()> last_words = {});
  ~Interrupts();

  std::stop_token token() const { return source_.get_token(); }
  // The signal that has come, or 0.
  int signal() const;
  void Await() const;

 private:
  void Watch(const std::function<void()>& last_words);

  Descriptor signals_;
  Descriptor done_;
  std::stop_source source_;
  std::thread watcher_;
};

// What a shell reports for a program that this signal ended.
constexpr int StatusAfter(int signal) { return 128 + signal; }

}  // namespace emend::client
