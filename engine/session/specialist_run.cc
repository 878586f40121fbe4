#include "engine/session/specialist_run.h"

#include <algorithm>
#include <utility>

#include "engine/logic/evaluate.h"
#include "engine/session/limits.h"
#include "engine/session/refute.h"

namespace emend {
namespace {

// An honest run can return to a hypothesis, as when it rebuilds the initial theory from nothing.
constexpr int kMaxRefutations = 3;

}  // namespace

SpecialistRun::SpecialistRun(const History& history, const Learner& learner,
                             std::set<FactId> flipped)
    : history_(history),
      evidence_(history.evidence()),
      theory_(history.theory()),
      learner_(learner),
      flipped_(std::move(flipped)),
      sample_(theory_.vocabulary().size(), theory_.outputs().size()) {}

SpecialistRun::Step SpecialistRun::Advance(std::stop_token stop) {
  EncodeNewFacts();
  teacher_.set_stop(std::move(stop));
  if (!task_) {
    const Problem problem{&theory_, history_.specification().document.expressiveness(),
                          history_.settings().seed};
    task_.emplace(learner_.run(problem, &teacher_)).Start();
  }
  for (std::size_t queries = 0; !teacher_.stop().stop_requested(); ++queries) {
    if (!result_ && task_->done()) result_ = task_->TakeResult();
    if (result_) return *result_;
    if (queries > kMaxSilentQueries) {
      return GiveUp({.why = "it goes on and on without a new question"});
    }
    Resolution resolution =
        std::visit([this](const auto& query) { return Resolve(query); }, teacher_.pending());
    if (auto* step = std::get_if<Step>(&resolution)) return std::move(*step);
    teacher_.Resume(std::get<Reply>(std::move(resolution)));
  }
  return Stopped{};
}

void SpecialistRun::Accept() {
  basis_ = Basis::kProbed;
  teacher_.Resume({});
}

void SpecialistRun::EncodeNewFacts() {
  for (FactId id = sample_.size(); id < evidence_.facts().size(); ++id) {
    if (evidence_.example(id) == nullptr) {
      sample_.Add(Case(), {});
      continue;
    }
    Cited<LabelledCase> encoded = CaseOf(id);
    sample_.Add(encoded.input, encoded.label);
    by_case_.emplace(std::move(encoded.input), id);
  }
}

Cited<LabelledCase> SpecialistRun::CaseOf(FactId id) const {
  const Example& example = *evidence_.example(id);
  return {{Encode(theory_.vocabulary(), example.input), Encode(theory_, example.label)}, id};
}

SpecialistRun::Step SpecialistRun::GiveUp(Stuck stuck) { return result_.emplace(std::move(stuck)); }

void SpecialistRun::Note(FactId id, std::vector<FactId>& list) {
  noted_.resize(evidence_.facts().size());
  if (!noted_[id]) list.push_back(id);
  noted_[id] = true;
}

SpecialistRun::Resolution SpecialistRun::Resolve(const MembershipQuery& query) {
  const auto known = by_case_.find(query.input);
  if (known == by_case_.end()) {
    CaseQuestion question{.input = Decode(theory_.vocabulary(), query.input)};
    for (const AtomId atom : query.key_atoms) {
      question.key_inputs.push_back(theory_.vocabulary().atom(atom).input);
    }
    return Question{.query = std::move(question)};
  }
  const FactId id = known->second;
  Cited<LabelledCase> reply = CaseOf(id);
  if (!IsBlank(reply.label)) {
    Note(id, used_);
  } else if (query.needs_label) {
    Note(id, assumed_);
    const bool initial = Evaluate(theory_, query.input).front() == Truth::kTrue;
    reply.label.front() = ToTruth(initial != flipped_.contains(id));
  }
  return reply;
}

SpecialistRun::Resolution SpecialistRun::Resolve(const DerivationQuery& query) {
  const auto id = evidence_.Find(query.clause);
  const auto ask = [&] {
    return Question{.query = ClauseQuestion{query.clause, query.wants_hint}};
  };
  if (!id) return ask();
  Cited<LabelledClause> reply{std::get<LabelledClause>(evidence_[*id].finding), *id};
  if (reply.entailment == Entailment::kHolds) {
    // A counterexample did not say how the clause follows. Asking once more is all we can do.
    if (!evidence_[*id].asked_again) return ask();
    reply.entailment = Entailment::kImplied;
  }
  if (reply.entailment != Entailment::kUnknown) {
    Note(*id, used_);
    return reply;
  }
  Note(*id, assumed_);
  if (!initial_clauses_) {
    initial_clauses_ = std::make_unique<Chainer>(theory_.vocabulary(), AsHorn(theory_).value());
  }
  const bool follows = initial_clauses_->Implies(query.clause) != flipped_.contains(*id);
  reply.entailment = follows ? Entailment::kSubsumed : Entailment::kNotImplied;
  return reply;
}

SpecialistRun::Resolution SpecialistRun::Resolve(const ConfirmationQuery& query) {
  if (!evidence_.Has(query.fact) || !evidence_[query.fact].is_open_to_doubt()) return Reply{};
  return AskAgain(evidence_[query.fact], query.fact);
}

SpecialistRun::Resolution SpecialistRun::Resolve(const EquivalenceQuery& query) {
  const Hypothesis proposal{query.hypothesis};
  const std::uint64_t digest = DigestOf(theory_, proposal);
  const Theory hypothesis = Apply(theory_, query.hypothesis);
  std::vector<FactId> wrong =
      sample_.Misfits(hypothesis, query.wants_clause ? evidence_.count() : 1);
  for (const FactId id : WrongClauses(hypothesis, evidence_)) wrong.push_back(id);
  std::ranges::sort(wrong);
  for (const FactId fact : wrong) {
    std::optional<Reply> reply = AsCounterexample(query, hypothesis, fact);
    if (!reply) continue;
    Note(fact, used_);
    if (++times_refuted_[digest] <= kMaxRefutations) return std::move(*reply);
    return GiveUp({.why = "it keeps returning to rules that " + FactName(fact) + " refutes"});
  }

  // What is still wrong is of a kind that this learner cannot use. The oracle may have a
  // counterexample that it can, but nothing may succeed against a fact.
  const Basis basis = history_.Judgement(digest).value_or(Basis::kNone);
  if (basis == Basis::kNone && !history_.CasesOnly()) {
    return Question{.query = ProposalQuestion{proposal, query.wants_clause}};
  }
  if (!wrong.empty()) {
    return GiveUp({.why = "the rules that it arrives at contradict " + FactName(wrong.front()),
                   .suspects = {wrong.front()},
                   .suspects_suffice = true});
  }
  if (basis != Basis::kNone) {
    basis_ = basis;
    return Reply{};
  }
  if (!query.wants_clause) return NeedsTesting{};
  return StopReason{"NO_VERDICT",
                    "The proposed rules were not judged, and this learner cannot test them on "
                    "cases. Undo and judge them, or restart with the algorithm auto."};
}

std::optional<Reply> SpecialistRun::AsCounterexample(const EquivalenceQuery& query,
                                                     const Theory& hypothesis, FactId fact) const {
  if (const auto* labelled = std::get_if<LabelledClause>(&evidence_[fact].finding)) {
    if (query.wants_clause) return Cited<LabelledClause>{*labelled, fact};
    // A case that breaks a true clause is invalid. A false clause names no case for sure.
    if (!Follows(labelled->entailment)) return std::nullopt;
    const std::optional<Example> invalid = CaseAgainst(hypothesis, *labelled, evidence_);
    if (!invalid) return std::nullopt;
    return Cited<LabelledCase>{{Encode(theory_.vocabulary(), invalid->input), {Truth::kFalse}},
                               fact};
  }
  Cited<LabelledCase> example = CaseOf(fact);
  if (!query.wants_clause) return example;
  // A clause that a valid case breaks is false. An invalid case names no clause for sure.
  const HornView view = AsHorn(hypothesis).value();
  for (const HornRule& each : view.constraints) {
    if (Violates(example.input, each.clause)) {
      return Cited<LabelledClause>{{each.clause, Entailment::kNotImplied}, fact};
    }
  }
  return std::nullopt;
}

}  // namespace emend
