#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "engine/learn/learner.h"
#include "engine/logic/horn.h"
#include "engine/logic/sample.h"
#include "engine/session/history.h"

namespace emend {

// One specialised learner, run once over the evidence. This is the adapter between its Boolean
// coroutine and a session's records and labels.
//
// The evidence answers a membership query that it knows, and an equivalence query with the oldest
// fact that the hypothesis gets wrong. Between two calls of Advance it may only have grown.
class SpecialistRun {
 public:
  struct Stopped {};
  // The learner's hypothesis fits the evidence, and the oracle does not judge proposals. The run
  // goes on once a new fact refutes it, or after Accept.
  struct NeedsTesting {};
  // A Question is for the client, and has no id yet. A LearnerResult is final.
  using Step = std::variant<Question, NeedsTesting, LearnerResult, StopReason, Stopped>;

  // "Don't know" is replaced by what the initial theory says, or for `flipped` by the opposite.
  SpecialistRun(const History& history, const Learner& learner, std::set<FactId> flipped);

  Step Advance(std::stop_token stop);
  // After NeedsTesting: the hypothesis has passed its tests.
  void Accept();

  const Revision& best() const { return teacher_.proposal(); }
  const std::set<FactId>& flipped() const { return flipped_; }
  // The facts that the learner was told, and those assumed for it, each in order of first use.
  const std::vector<FactId>& used() const { return used_; }
  const std::vector<FactId>& assumed() const { return assumed_; }
  // Once a hypothesis has passed: on what basis.
  Basis basis() const { return basis_; }

 private:
  // A Reply lets the learner go on.
  using Resolution = std::variant<Reply, Step>;

  void EncodeNewFacts();
  Resolution Resolve(const MembershipQuery& query);
  Resolution Resolve(const EquivalenceQuery& query);
  Resolution Resolve(const DerivationQuery& query);
  Resolution Resolve(const ConfirmationQuery& query);
  // What the learner can be told of a fact that its hypothesis gets wrong, if anything.
  std::optional<Reply> AsCounterexample(const EquivalenceQuery& query, const Theory& hypothesis,
                                        FactId fact) const;
  Cited<LabelledCase> CaseOf(FactId id) const;
  Step GiveUp(Stuck stuck);
  void Note(FactId id, std::vector<FactId>& list);

  const History& history_;
  const Evidence& evidence_;
  const Theory& theory_;
  const Learner& learner_;
  const std::set<FactId> flipped_;
  Sample sample_;  // Lane i is fact i, blank unless that is a labelled case.
  absl::flat_hash_map<Case, FactId> by_case_;
  Teacher teacher_;
  std::optional<Task<LearnerResult>> task_;
  std::optional<LearnerResult> result_;
  std::vector<FactId> used_;
  std::vector<FactId> assumed_;
  std::vector<bool> noted_;
  std::map<std::uint64_t, int> times_refuted_;  // By hypothesis.
  std::unique_ptr<Chainer> initial_clauses_;
  Basis basis_ = Basis::kNone;
};

}  // namespace emend
