#include "tests/bench/search_pauses.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <span>
#include <thread>

#include "tests/bench/pause_meter.h"
#include "tests/support/conversation.h"

namespace emend {
namespace {

constexpr std::size_t kPadding = 40;
constexpr std::size_t kMaxAnswers = 150;
// Each pause is interrupted several times, which takes long.
constexpr std::size_t kSessionsInterrupted = 3;

std::vector<RulePair> Pairs(RulePair (*make)(const FamilyOptions&), std::size_t inputs,
                            std::size_t size) {
  constexpr std::uint64_t kRuns = 10;
  std::vector<RulePair> pairs;
  pairs.reserve(kRuns);
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    pairs.push_back(
        make({.inputs = inputs, .size = size, .edits = 4, .additions = true, .seed = seed}));
  }
  return pairs;
}

// Interrupts every pause at several moments. Returns the longest wait for the learner to give way.
double SlowestStopMilliseconds(std::span<const RulePair> pairs) {
  using Clock = std::chrono::steady_clock;
  Clock::duration slowest{};
  for (const RulePair& pair : pairs) {
    Conversation talk(pair.initial, pair.target, {"search"});
    talk.set_padding(kPadding);
    while (talk.Think().state == State::kWaiting) {
      talk.Say(talk.HonestAnswer(*talk.Think().question));
      bool interrupted = true;
      for (std::chrono::milliseconds delay(5); interrupted; delay *= 3) {
        Session session = talk.Replay();
        std::jthread thinker(
            [&](const std::stop_token& stop) { interrupted = !session.Think(stop); });
        std::this_thread::sleep_for(delay);
        const Clock::time_point asked = Clock::now();
        thinker.request_stop();
        thinker.join();
        slowest = std::max(slowest, Clock::now() - asked);
      }
    }
  }
  return std::chrono::duration<double, std::milli>(slowest).count();
}

void Report(const std::string& name, const std::vector<RulePair>& pairs) {
  const Theory theory = ParseRules(pairs.front().initial);
  const Pauses pauses = MeasurePauses("search", pairs, kPadding, kMaxAnswers);
  fmt::print("{:<10} {:>9} {:>10.1f} {:>10.1f} {:>11.1f} {:>16.1f}\n", name,
             std::ranges::count(theory.nodes(), Op::kLeaf, &Node::op), pauses.median(),
             pauses.milliseconds[pauses.milliseconds.size() * 95 / 100], pauses.longest(),
             SlowestStopMilliseconds(std::span(pairs).first(kSessionsInterrupted)));
  std::fflush(stdout);
}

}  // namespace

void ReportSearchPauses() {
  fmt::print("\nsearch, with additions\n{:<10} {:>9} {:>10} {:>10} {:>11} {:>16}\n", "rules",
             "literals", "median ms", "95% ms", "longest ms", "slowest stop ms");
  Report("DNF", Pairs(DnfPair, 200, 240));
  Report("layered", Pairs(LayeredPair, 200, 220));
  Report("clauses", Pairs(HornPair, 300, 300));
}

}  // namespace emend
