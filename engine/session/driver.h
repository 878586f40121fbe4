#pragma once

#include <optional>
#include <set>
#include <stop_token>
#include <vector>

#include "engine/session/ledger.h"
#include "engine/session/run.h"

namespace emend {

// Takes a session from its ledger to its status. When a run is stuck it tries, in this order: the
// opposite of assumed labels, asking the suspect facts again, and the next learner of the plan.
//
// The status depends on the ledger alone. A driver that has followed the ledger as it grew arrives
// where a new one would, only sooner; it must be dropped once the ledger's past is rewritten.
class Driver {
 public:
  explicit Driver(const Ledger& ledger) : ledger_(ledger) {}

  // Nothing if it was stopped, after which it must be dropped.
  std::optional<Status> Advance(const std::stop_token& stop);

 private:
  // How the stage's run with no flipped label got stuck.
  struct Impasse {
    Stuck stuck;
    std::vector<FactId> suspects;
    std::vector<FactId> assumed;
    Revision best;
  };

  void StartRun(std::set<FactId> flipped);
  // Nothing if another run has been started.
  std::optional<Status> Recover(const Stuck& stuck);
  Impasse Survey(const Stuck& stuck) const;
  bool TryOtherAssumptions();
  Trouble Diagnose() const;
  std::optional<FactId> OverdueCheck() const;

  Status Settle(FactId disputed) const;
  Status Ask(Question question) const;
  Status Succeed(const Repair& repair) const;
  Status GiveUp(Trouble trouble) const;
  Status Progress(State state) const;
  const Stage& stage() const { return ledger_.plan()[stage_]; }
  bool is_last_stage() const { return stage_ + 1 == ledger_.plan().size(); }

  const Ledger& ledger_;
  std::size_t stage_ = 0;
  std::optional<Run> run_;
  std::size_t facts_at_start_ = 0;
  std::optional<Impasse> impasse_;
  std::vector<std::set<FactId>> flip_queue_;
  std::size_t flips_tried_ = 0;
};

}  // namespace emend
