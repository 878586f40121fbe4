#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <tuple>
#include <vector>

#include "engine/session/history.h"
#include "engine/session/test_run.h"
#include "engine/session/turn.h"

namespace emend {

// Runs the general learner for a session. It asks the belief's questions until there are none, and
// what follows depends on the oracle:
//
// - One that judges proposals is sent the repair. Once it accepts, the repair is made shortest.
// - One that labels only cases gets generated tests. A failure is a fact like any other.
// - With records, the session ends there, unless the settings ask for tests.
//
// Its turns depend on the history alone, and it keeps only what saves work. It must be dropped once
// the history's past is rewritten.
class BeliefRun {
 public:
  explicit BeliefRun(const History& history) : history_(history) {}

  // `known` is a repair from another learner, which competes with those that the belief finds.
  // These return nothing if they were stopped.
  std::optional<Turn> Advance(const std::optional<Hypothesis>& known, const std::stop_token& stop);
  // Stands in for an oracle that does not judge proposals. The hypothesis fits every fact, and
  // stays the best of the turn, which succeeds once it has passed all the probes and tests.
  std::optional<Turn> Verify(const Hypothesis& hypothesis, const std::stop_token& stop);

 private:
  // What an assessment depends on: the evidence's version, the goal, the number of questions and
  // the digest of the known repair.
  using Key = std::tuple<std::int64_t, Goal, int, std::uint64_t>;
  struct Assessed {
    Key key;
    Turn turn;
    bool settled = false;
  };

  const Assessed* Assess(Goal goal, const std::optional<Hypothesis>& known,
                         const std::stop_token& stop);
  std::optional<Turn> Propose(Turn turn, const std::stop_token& stop) const;
  std::optional<Turn> Probe(Turn turn, bool settled, const std::stop_token& stop);
  bool Test(Turn& turn, const std::stop_token& stop);
  // Stops the turn, or asks a fact again, if its repair gets a fact wrong that cannot be a slip.
  bool IsBlocked(Turn& turn) const;
  std::int64_t TestsWanted() const;

  const History& history_;
  std::unique_ptr<Assessed> assessed_;
  std::unique_ptr<TestRun> tests_;
};

}  // namespace emend
