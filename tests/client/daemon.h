#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <thread>

#include "client/io/descriptor.h"

// Real servers in processes of their own.

namespace emend::client {

// It only turns a hang into a failure.
inline constexpr auto kLongEnough = std::chrono::seconds(60);

// A shell command that is killed when this goes.
class Daemon {
 public:
  explicit Daemon(const std::string& command);
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon();

  // Stops it with SIGSTOP, so that its connections stay open and nothing answers.
  void Freeze() const;
  // Sends SIGTERM, and returns the exit status. Nothing if it does not exit, or not in time.
  std::optional<int> Terminate();
  // Waits until `emend serve` says where it listens.
  std::string Address() const;

 private:
  pid_t pid_;
  bool has_ended_ = false;
  Descriptor output_;
};

// The command that has $EMEND serve.
std::string Serve(const std::string& address, const std::string& flags);

// On loopback.
std::string FreeAddress();

template <typename Condition>
bool Eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + kLongEnough;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace emend::client
