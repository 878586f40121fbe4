#include "engine/oracle/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "engine/logic/compare.h"
#include "engine/logic/evaluate.h"

namespace emend {
namespace {

Expected<HornView> RequireHorn(const Theory& theory, std::string_view which) {
  auto view = AsHorn(theory);
  if (view) return std::move(*view);
  return Fail(Code::kFailedPrecondition, "NOT_HORN",
              fmt::format("questions about clauses need Horn constraints, and the {} is none: {}; "
                          "choose another algorithm",
                          which, view.error()));
}

// The lanes that the bounds allow and the hypothesis labels otherwise than the target.
Word Disagreements(const Theory& bounds, const Theory& hypothesis, const Theory& target,
                   std::span<const Word> atoms) {
  const Values guessed = EvaluateBlock(hypothesis, atoms);
  const Values actual = EvaluateBlock(target, atoms);
  std::map<std::string_view, Word> by_name;
  for (const ConceptId id : target.outputs()) {
    by_name[target.concepts()[id].name] = actual.concepts[id];
  }
  Word lanes = 0;
  for (const ConceptId id : hypothesis.outputs()) {
    lanes |= guessed.concepts[id] ^ by_name[hypothesis.concepts()[id].name];
  }
  const auto assumptions = bounds.Find(Role::kAssumptions);
  return assumptions ? lanes & EvaluateBlock(bounds, atoms).concepts[*assumptions] : lanes;
}

}  // namespace

Target::Target(Theory theory, std::optional<Theory> bounds)
    : theory_(std::move(theory)), bounds_(std::move(bounds)) {}

Label Target::Classify(const Case& input) const { return Evaluate(theory_, input); }

std::optional<Example> Target::Counterexample(const Theory& hypothesis,
                                              std::stop_token stop) const {
  Comparison comparison =
      CompareWithin(BoundsFor(hypothesis), hypothesis, theory_, std::move(stop));
  if (comparison.verdict != Comparison::Verdict::kDifferent) return std::nullopt;
  Label label = Classify(comparison.witness);
  return Example{std::move(comparison.witness), std::move(label)};
}

Example Target::Pad(const Theory& hypothesis, Example counterexample, std::size_t flips,
                    Random& random) const {
  const Vocabulary& vocabulary = theory_.vocabulary();
  std::vector<AtomId> order(vocabulary.size());
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(order);
  order.resize(std::min(flips, order.size()));
  Case& input = counterexample.input;
  const auto flip = [&](Case& each, AtomId atom) { vocabulary.Assign(each, atom, !each[atom]); };
  // Each lane makes one more flip than the last. The first flip that fails is left out.
  for (std::size_t next = 0; next < order.size();) {
    const std::size_t lanes = std::min(kWordBits, order.size() - next);
    CaseBlocks trials(vocabulary.size());
    Case trial = input;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      flip(trial, order[next + lane]);
      trials.Add(trial);
    }
    const std::size_t kept = std::min<std::size_t>(
        lanes, std::countr_one(
                   Disagreements(BoundsFor(hypothesis), hypothesis, theory_, trials.block(0))));
    for (std::size_t lane = 0; lane < kept; ++lane) flip(input, order[next + lane]);
    next += std::min(kept + 1, lanes);
  }
  counterexample.label = Classify(input);
  return counterexample;
}

Expected<void> Target::PrepareClauses() {
  if (chainer_) return {};
  auto view = RequireHorn(theory_, "target");
  if (!view) return Fail(std::move(view.error()));
  view_ = std::move(*view);
  chainer_.emplace(theory_.vocabulary(), view_);
  return {};
}

Expected<std::optional<ClauseVerdict>> Target::ClauseCounterexample(const Theory& hypothesis) {
  if (auto ready = PrepareClauses(); !ready) return Fail(std::move(ready.error()));
  const auto guess = RequireHorn(hypothesis, "theory");
  if (!guess) return Fail(guess.error());
  for (const HornRule& each : guess->constraints) {
    if (!chainer_->Implies(each.clause)) return ClauseVerdict{each.clause, Entailment::kNotImplied};
  }
  Chainer guessed(theory_.vocabulary(), *guess);
  for (const HornRule& each : view_.constraints) {
    if (!guessed.Implies(each.clause)) return ClauseVerdict{each.clause, Entailment::kHolds};
  }
  return std::nullopt;
}

Expected<ClauseVerdict> Target::Derive(const HornClause& clause, bool wants_hint) {
  if (auto ready = PrepareClauses(); !ready) return Fail(std::move(ready.error()));
  if (!chainer_->Implies(clause)) return ClauseVerdict{clause, Entailment::kNotImplied};
  const auto subsumes = [&](const HornRule& each) { return Subsumes(each.clause, clause); };
  if (std::ranges::any_of(view_.constraints, subsumes)) {
    return ClauseVerdict{clause, Entailment::kSubsumed};
  }
  ClauseVerdict verdict{clause, Entailment::kImplied};
  if (!wants_hint) return verdict;
  std::vector<AtomId> on_the_way;
  for (const ClauseId id : chainer_->Derivation(clause)) {
    const std::size_t constraints = view_.constraints.size();
    const auto head = id < constraints ? view_.constraints[id].clause.head
                                       : view_.assumptions[id - constraints].head;
    if (head && head != clause.head) on_the_way.push_back(*head);
  }
  if (!on_the_way.empty()) verdict.hint = on_the_way[on_the_way.size() / 2];
  return verdict;
}

}  // namespace emend
