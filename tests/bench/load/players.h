#pragma once

#include <functional>
#include <latch>
#include <memory>
#include <string>
#include <thread>

#include "tests/bench/load/meter.h"
#include "tests/bench/load/script.h"

namespace emend::bench {

// A server has a token by default, so the cost of checking it is part of what is measured.
inline constexpr char kToken[] = "a-token-for-the-load-benchmark";

// Sessions that are opened together, and then answered together. That keeps the two costs apart.
struct Wave {
  explicit Wave(int sessions) : opened(sessions), ended(sessions) {}

  std::latch opened;  // Each counts down when it has its first question,
  std::latch ended;   // and when it has its result.
};

// The client of one session, with no thread of its own.
class Player {
 public:
  virtual ~Player() = default;
  // Starts to answer, once the session has its first question.
  virtual void Play() = 0;

  Meter meter;
};

// Opens a session on one connection, which it keeps. The wave must outlive the player.
using Opener = std::function<std::unique_ptr<Player>(Wave&)>;

// For real sessions, through the client library.
Opener ConnectToEmend(const std::string& address, const Script& script);

// For streams that carry as many messages of the same sizes, with nothing in them.
Opener ConnectToBare(const std::string& address, const Script& script);
// What they talk to. It prints its address as `emend serve` does, and runs until it is killed.
void ServeBare();

// Labels batches of tests in one real session after another, until it is destroyed.
std::jthread LabelBatches(const std::string& address, Meter& meter);

}  // namespace emend::bench
