#include "engine/session/run.h"

#include <utility>

#include "engine/learn/search/doubt.h"
#include "engine/learn/search/probe.h"
#include "engine/logic/evaluate.h"
#include "engine/session/limits.h"
#include "engine/session/refute.h"

namespace emend {
namespace {

// An honest run can return to a hypothesis, as when it rebuilds the initial theory from nothing.
constexpr int kMaxRefutations = 3;
constexpr std::size_t kShrugsToGiveUp = 10;

Trouble NoLabels() {
  return {"NO_VERDICT",
          "The proposed rules were not judged, and the cases that would test them got no labels. "
          "Amend some of those answers, or resume with an oracle that knows."};
}

}  // namespace

Question AskAgain(const Evidence& evidence, FactId id) {
  const Finding& finding = evidence[id].finding;
  if (const auto* verdict = std::get_if<ClauseVerdict>(&finding)) {
    return {.query = DerivationQuery{verdict->clause, verdict->hint.has_value()}, .confirms = id};
  }
  const auto& example = std::get<Example>(finding);
  MembershipQuery query{example.input};
  for (std::uint32_t output = 0; output < example.label.size(); ++output) {
    if (example.label[output] != Truth::kUnknown) query.outputs.push_back(output);
  }
  return {.query = std::move(query), .confirms = id};
}

Run::Run(const Ledger& ledger, const Learner& learner, std::set<FactId> flipped)
    : ledger_(ledger),
      evidence_(ledger.evidence()),
      learner_(learner),
      flipped_(std::move(flipped)) {}

Problem Run::MakeProblem() const {
  const Subject& subject = ledger_.subject();
  return {&subject.theory(), subject.document.expressiveness(), ledger_.settings().seed,
          &evidence_};
}

Run::Step Run::Advance(std::stop_token stop) {
  teacher_.set_stop(std::move(stop));
  if (!task_) task_.emplace(learner_.run(MakeProblem(), &teacher_)).Start();
  for (std::size_t queries = 0; !teacher_.stop().stop_requested(); ++queries) {
    if (!outcome_ && task_->done()) outcome_ = task_->TakeResult();
    if (outcome_) return *outcome_;
    if (queries > kMaxSilentQueries) return GiveUp("it goes on and on without a new question");
    Resolution resolution =
        std::visit([this](const auto& query) { return Resolve(query); }, teacher_.pending());
    if (auto* step = std::get_if<Step>(&resolution)) return std::move(*step);
    teacher_.Resume(std::get<Reply>(std::move(resolution)));
  }
  return Stopped{};
}

Run::Step Run::GiveUp(std::string why) { return outcome_.emplace(Stuck{std::move(why)}); }

void Run::Note(FactId id, std::vector<FactId>& list) {
  noted_.resize(evidence_.facts().size());
  if (!noted_[id]) list.push_back(id);
  noted_[id] = true;
}

Run::Resolution Run::Resolve(const MembershipQuery& query) {
  const auto id = evidence_.Find(query.input);
  if (!id) return Question{.query = query};
  Cited<Example> reply{*evidence_.example(*id), *id};
  if (!IsBlank(reply.label)) {
    Note(*id, used_);
  } else if (query.needs_label) {
    Note(*id, assumed_);
    const bool initial = Evaluate(ledger_.subject().theory(), query.input).front() == Truth::kTrue;
    reply.label.front() = ToTruth(initial != flipped_.contains(*id));
  }
  return reply;
}

Run::Resolution Run::Resolve(const DerivationQuery& query) {
  const auto id = evidence_.Find(query.clause);
  if (!id) return Question{.query = query};
  Cited<ClauseVerdict> reply{std::get<ClauseVerdict>(evidence_[*id].finding), *id};
  if (reply.entailment == Entailment::kHolds) {
    // A counterexample did not say how the clause follows. Asking once more is all we can do.
    if (!evidence_[*id].confirmed) return Question{.query = query};
    reply.entailment = Entailment::kImplied;
  }
  if (reply.entailment != Entailment::kUnknown) {
    Note(*id, used_);
    return reply;
  }
  Note(*id, assumed_);
  const Theory& initial = ledger_.subject().theory();
  if (!initial_clauses_) initial_clauses_.emplace(initial.vocabulary(), AsHorn(initial).value());
  const bool follows = initial_clauses_->Implies(query.clause) != flipped_.contains(*id);
  reply.entailment = follows ? Entailment::kSubsumed : Entailment::kNotImplied;
  return reply;
}

Run::Resolution Run::Resolve(const ConfirmationQuery& query) {
  const bool settled = !evidence_.Has(query.fact) || evidence_[query.fact].confirmed ||
                       IsDontKnow(evidence_[query.fact].finding);
  if (settled) return Reply{};
  return AskAgain(evidence_, query.fact);
}

Run::Resolution Run::Resolve(const EquivalenceQuery& query) {
  const Theory hypothesis = Apply(ledger_.subject().theory(), query.hypothesis);
  const std::vector<FactId> wrong = query.wants_clause ? WrongClauses(hypothesis, evidence_, 1)
                                                       : evidence_.sample().Misfits(hypothesis, 1);
  if (!wrong.empty()) return Refute(query, wrong.front());
  const std::optional<Basis> basis = ledger_.Judgement(DigestOf(query.hypothesis));
  if (!basis) return Question{.query = query};
  if (*basis == Basis::kNone) return Probe(query);
  basis_ = *basis;
  return Reply{};
}

Run::Resolution Run::Refute(const EquivalenceQuery& query, FactId fact) {
  Note(fact, used_);
  if (++times_refuted_[DigestOf(query.hypothesis)] > kMaxRefutations) {
    return GiveUp("it keeps returning to a theory that " + FactName(fact) + " refutes");
  }
  return std::visit([&]<typename T>(const T& finding) { return Reply(Cited<T>{finding, fact}); },
                    evidence_[fact].finding);
}

// A surprising answer to a probe is a fact that the hypothesis gets wrong, so it comes back to the
// learner as a counterexample like any other.
Run::Resolution Run::Probe(const EquivalenceQuery& query) {
  if (query.wants_clause) {
    return Trouble{"NO_VERDICT",
                   "The proposed rules were not judged, and this learner cannot test them on "
                   "cases. Undo and judge them, or restart with the algorithm auto."};
  }
  // No counterexample will ever show up an edit that rests on one slip.
  for (const FactId id : LoneWitnesses(ledger_.subject().theory(), evidence_, query.hypothesis)) {
    if (evidence_[id].source == Source::kAnswer && !evidence_[id].confirmed) {
      return AskAgain(evidence_, id);
    }
  }
  const auto blank = [](const Fact& fact) { return IsDontKnow(fact.finding); };
  if (evidence_.Streak(blank, ledger_.first_since_restart()) >= kShrugsToGiveUp) return NoLabels();
  auto next = NextProbe(MakeProblem(), query.hypothesis, teacher_.stop());
  if (teacher_.stop().stop_requested()) return Stopped{};
  if (auto* probe = std::get_if<MembershipQuery>(&next)) {
    return Question{.query = std::move(*probe), .probe = true};
  }
  if (evidence_.Streak(blank) == evidence_.count()) return NoLabels();
  basis_ = Basis::kProbed;
  notes_ = std::get<ProbeSummary>(std::move(next)).sentences;
  return Reply{};
}

}  // namespace emend
