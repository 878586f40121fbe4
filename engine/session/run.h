#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <stop_token>
#include <variant>
#include <vector>

#include "engine/learn/learner.h"
#include "engine/logic/horn.h"
#include "engine/session/ledger.h"

namespace emend {

// The question that asks a fact again. It has no id yet.
Question AskAgain(const Evidence& evidence, FactId id);

// One learner, run once over the evidence. The evidence answers a membership query that it knows,
// and an equivalence query with the oldest fact that the hypothesis gets wrong. Between two calls
// of Advance it may only have grown.
class Run {
 public:
  struct Stopped {};
  // A Question is for the client, and has no id yet. An Outcome is final.
  using Step = std::variant<Question, Outcome, Trouble, Stopped>;

  // "Don't know" is replaced by what the initial theory says, or for `flipped` by the opposite.
  Run(const Ledger& ledger, const Learner& learner, std::set<FactId> flipped);

  Step Advance(std::stop_token stop);

  const Learner& learner() const { return learner_; }
  const Revision& best() const { return teacher_.proposal(); }
  const std::set<FactId>& flipped() const { return flipped_; }
  // The facts that the learner was told, and those assumed for it, each in order of first use.
  const std::vector<FactId>& used() const { return used_; }
  const std::vector<FactId>& assumed() const { return assumed_; }
  // Once a hypothesis has passed: on what basis, and what that rules out.
  Basis basis() const { return basis_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  // A Reply lets the learner go on.
  using Resolution = std::variant<Reply, Step>;

  Resolution Resolve(const MembershipQuery& query);
  Resolution Resolve(const EquivalenceQuery& query);
  Resolution Resolve(const DerivationQuery& query);
  Resolution Resolve(const ConfirmationQuery& query);
  Resolution Refute(const EquivalenceQuery& query, FactId fact);
  Resolution Probe(const EquivalenceQuery& query);
  Step GiveUp(std::string why);
  void Note(FactId id, std::vector<FactId>& list);
  Problem MakeProblem() const;

  const Ledger& ledger_;
  const Evidence& evidence_;
  const Learner& learner_;
  const std::set<FactId> flipped_;
  Teacher teacher_;
  std::optional<Task<Outcome>> task_;
  std::optional<Outcome> outcome_;
  std::vector<FactId> used_;
  std::vector<FactId> assumed_;
  std::vector<bool> noted_;
  std::map<std::uint64_t, int> times_refuted_;  // By hypothesis.
  std::optional<Chainer> initial_clauses_;
  Basis basis_ = Basis::kNone;
  std::vector<std::string> notes_;
};

}  // namespace emend
