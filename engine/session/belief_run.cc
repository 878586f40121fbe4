#include "engine/session/belief_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "engine/session/fixed_rules.h"
#include "engine/session/refute.h"
#include "engine/session/situation.h"
#include "engine/session/wording.h"

namespace emend {
namespace {

// After this many replies in a row without a label, an oracle that judges proposals is sent one.
constexpr int kUnlabelledBeforeProposing = 4;
// And after this many, any other oracle is taken to know no more.
constexpr int kDontKnowsToGiveUp = 10;
constexpr int kImpossibleToGiveUp = 50;
// "Many answers look wrong" takes this many of them, and one answer in this many.
constexpr std::size_t kFewestSlipsToWarn = 3;
constexpr std::size_t kAnswersPerSlipToWarn = 8;

bool IsAnswer(const Fact& fact) {
  return fact.source == Source::kAnswer || fact.source == Source::kCounterexample;
}

// Whether somebody has given the fact a label that no longer stands.
bool WasCorrected(const Fact& fact) {
  return std::ranges::any_of(fact.observations, [&](const Observation& each) {
    return each.counts && each.source != Source::kTable && !Compatible(each.finding, fact.finding);
  });
}

std::string WarnOfSlips(const Evidence& evidence, const std::vector<FactId>& doubted) {
  std::size_t answers = 0;
  std::vector<FactId> slips;
  for (FactId id = 0; id < evidence.facts().size(); ++id) {
    const Fact& fact = evidence[id];
    if (fact.retracted || !IsAnswer(fact) || IsDontKnow(fact.finding)) continue;
    ++answers;
    if (WasCorrected(fact) || std::ranges::binary_search(doubted, id)) slips.push_back(id);
  }
  if (slips.size() < kFewestSlipsToWarn || slips.size() * kAnswersPerSlipToWarn < answers)
    return "";
  return fmt::format(
      "Many answers look wrong: {} of {} ({}). Check those, and whether the answers depend on "
      "something that the cases do not show.",
      slips.size(), answers, ListFacts(slips));
}

// Whether the label has all the outputs that the question asks for.
bool Answers(const Label& label, const CaseQuestion& question) {
  if (question.outputs.empty()) return std::ranges::none_of(label, &Value::is_missing);
  return std::ranges::none_of(question.outputs,
                              [&](std::uint32_t output) { return label[output].is_missing(); });
}

// Nothing if the case has been asked as often as it may be.
std::optional<Question> ToQuestion(const History& history, CaseQuestion asked, Goal goal) {
  Question question{.probe = goal == Goal::kProbe};
  if (const auto known = history.evidence().Find(asked.input)) {
    const Fact& fact = history.evidence()[*known];
    if (asked.observation || Answers(std::get<Example>(fact.finding).label, asked)) {
      if (!MayAskAgain(history, *known)) return std::nullopt;
      question.confirms = known;
    } else if (fact.is_unanswered()) {
      return std::nullopt;
    }
    if (!asked.record) asked.record = fact.record;
  }
  question.query = std::move(asked);
  return question;
}

// The outputs that no fact has a label for, once `least` answers have left out some that were
// asked.
std::vector<std::uint32_t> UnlabelledOutputs(const Theory& theory, const Evidence& evidence,
                                             std::ptrdiff_t least) {
  std::vector<std::uint32_t> outputs;
  if (std::ranges::count_if(evidence.facts(), &Fact::incomplete) < least) return outputs;
  for (std::uint32_t output = 0; output < theory.outputs().size(); ++output) {
    const auto labels_it = [&](const Fact& fact) {
      const auto* example = std::get_if<Example>(&fact.finding);
      return !fact.retracted && example != nullptr && !example->label[output].is_missing();
    };
    if (std::ranges::none_of(evidence.facts(), labels_it)) outputs.push_back(output);
  }
  return outputs;
}

// An oracle that leaves an output out of every label says nothing about its rules.
std::optional<std::string> NoteOnUnlabelledOutputs(const Theory& theory, const Evidence& evidence) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  for (const std::uint32_t output : UnlabelledOutputs(theory, evidence, 1)) {
    names.push_back(theory.concepts()[theory.outputs()[output]].name);
  }
  if (names.empty()) return std::nullopt;
  return fmt::format("no answer had a label for {}, so those rules were not tested",
                     ListNames(names, kMostNamed));
}

// After n tests without a failure, the share that would fail is below ln(10) / n nine times in ten.
Estimate EstimateAfter(std::int64_t survived, Estimate before) {
  const auto tests = static_cast<double>(survived);
  return {std::min(before.expected, 1 / tests),
          std::min(before.at_most, std::numbers::ln10 / tests)};
}

StopReason NoLabels() {
  return {"NO_VERDICT",
          "The rules were not judged, and the cases that would test them got no labels. Amend "
          "some of those answers, finish with the edits so far, or resume with an oracle that "
          "knows."};
}

}  // namespace

std::optional<Turn> BeliefRun::Advance(const std::optional<Hypothesis>& known,
                                       const std::stop_token& stop) {
  const Goal goal = history_.specification().records.given() ? Goal::kRecords
                    : history_.CasesOnly()                   ? Goal::kProbe
                                                             : Goal::kPropose;
  // With nothing known, the first question is whether the file is right as it stands.
  if (goal == Goal::kPropose && history_.evidence().count() == 0) return Propose({}, stop);
  const Assessed* assessed = Assess(goal, known, stop);
  if (assessed == nullptr) return std::nullopt;
  if (goal == Goal::kPropose) return Propose(assessed->turn, stop);
  return Probe(assessed->turn, assessed->settled, stop);
}

std::optional<Turn> BeliefRun::Verify(const Hypothesis& hypothesis, const std::stop_token& stop) {
  const Assessed* assessed = Assess(Goal::kProbe, hypothesis, stop);
  if (assessed == nullptr) return std::nullopt;
  Turn turn = assessed->turn;
  if (DigestOf(history_.theory(), turn.best) != DigestOf(history_.theory(), hypothesis)) {
    turn.best = hypothesis;
    turn.progress = {.questions_left = turn.progress.questions_left,
                     .doubted = std::move(turn.progress.doubted),
                     .warning = std::move(turn.progress.warning)};
    // The facts that the belief takes for slips are worth asking again, but they block nothing.
    std::erase_if(turn.progress.doubted, [&](FactId id) { return !MayAskAgain(history_, id); });
  }
  return Probe(std::move(turn), assessed->settled, stop);
}

const BeliefRun::Assessed* BeliefRun::Assess(Goal goal, const std::optional<Hypothesis>& known,
                                             const std::stop_token& stop) {
  const Theory& theory = history_.theory();
  const Evidence& evidence = history_.evidence();
  const Key key{history_.evidence_version(), goal, history_.pace().open_questions,
                known ? DigestOf(theory, *known) : 0};
  if (assessed_ && assessed_->key == key) return assessed_.get();

  EvidenceSituation situation(history_);
  situation.situation().goal = goal;
  situation.situation().questions_wanted = history_.pace().open_questions;
  situation.situation().tests_to_follow = TestsWanted();
  situation.situation().known_repair = known;
  // A person is asked for a few outputs at a time, so the others' turn may be still to come.
  if (!history_.settings().few_options) {
    situation.situation().unlabelled_outputs =
        UnlabelledOutputs(theory, evidence, kDontKnowsToGiveUp);
  }
  std::optional<Assessment> assessment = situation.Assess(stop);
  if (!assessment) return nullptr;

  Turn turn{.best = std::move(assessment->repair),
            .progress = {.confidence = std::move(assessment->confidence),
                         .open_ranges = std::move(assessment->open_ranges),
                         .questions_left = assessment->questions_left,
                         .estimate = assessment->estimate},
            .alternatives = std::move(assessment->alternatives)};
  std::vector<FactId> suspects;
  for (const std::uint32_t each : assessment->doubted) suspects.push_back(situation.FactOf(each));
  for (const auto& [clause, id] : evidence.clauses()) suspects.push_back(id);
  std::ranges::sort(suspects);
  suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());
  if (!suspects.empty()) {
    turn.progress.doubted = WrongFacts(Apply(theory, turn.best), evidence, suspects);
  }
  turn.progress.warning = WarnOfSlips(evidence, turn.progress.doubted);
  for (CaseQuestion& asked : assessment->questions) {
    if (auto question = ToQuestion(history_, std::move(asked), goal)) {
      turn.questions.push_back(std::move(*question));
    }
  }
  assessed_ = std::make_unique<Assessed>(Assessed{key, std::move(turn), assessment->settled});
  return assessed_.get();
}

bool BeliefRun::IsBlocked(Turn& turn) const {
  const Evidence& evidence = history_.evidence();
  std::vector<FactId> unfitted = turn.progress.doubted;
  std::erase_if(unfitted, [&](FactId id) {
    const bool certain = evidence[id].confirmed || evidence.example(id) == nullptr ||
                         (history_.settings().never_slips && IsAnswer(evidence[id]));
    return !certain;
  });
  if (unfitted.empty()) return false;
  for (const FactId id : unfitted) {
    if (evidence.example(id) == nullptr && evidence[id].is_open_to_doubt()) {
      turn.questions = {AskAgain(evidence[id], id)};
      return true;
    }
  }
  const std::string facts = ListFacts(unfitted);
  turn.stop_reason =
      HasFixedRules(history_.theory())
          ? StopReason{"OUTSIDE_CLASS",
                       fmt::format("No repair was found that fits {} and keeps the `fixed` rules. "
                                   "Amend any answer that is wrong, or let more rules change by "
                                   "removing `fixed`.",
                                   facts)}
          : StopReason{"OUT_OF_EFFORT",
                       fmt::format("No repair was found that fits {} and the other answers. Amend "
                                   "any that is wrong, or make the edits that you are sure of by "
                                   "hand, mark the rules that you trust `fixed`, and try again.",
                                   facts)};
  turn.stop_reason->facts = std::move(unfitted);
  turn.progress.estimate.reset();  // It would take those facts for slips.
  return true;
}

std::optional<Turn> BeliefRun::Propose(Turn turn, const std::stop_token& stop) const {
  const std::optional<Basis> basis = history_.Judgement(DigestOf(history_.theory(), turn.best));
  const History::Streak streak = history_.UnlabelledStreak();
  if (basis || streak.dont_know + streak.impossible >= kUnlabelledBeforeProposing) {
    turn.questions.clear();
  }
  if (!turn.questions.empty() || IsBlocked(turn)) return turn;
  if (!basis) {
    turn.questions.push_back({.query = ProposalQuestion{turn.best}});
    return turn;
  }
  Turn accepted{.best = std::move(turn.best), .basis = *basis};
  if (!accepted.best.edits.empty()) {
    accepted.best = Minimise(EvidenceSituation(history_).situation(), accepted.best, stop);
  }
  if (stop.stop_requested()) return std::nullopt;
  return accepted;
}

std::int64_t BeliefRun::TestsWanted() const {
  const bool records = history_.specification().records.given();
  return history_.settings().tests.value_or(records ? 0 : history_.pace().tests);
}

std::optional<Turn> BeliefRun::Probe(Turn turn, bool settled, const std::stop_token& stop) {
  const Evidence& evidence = history_.evidence();
  const bool records = history_.specification().records.given();
  turn.basis = records ? Basis::kRecords : Basis::kProbed;
  if (turn.questions.empty() && IsBlocked(turn)) return turn;
  // No counterexample will ever show that an answer was wrongly taken for a slip.
  if (turn.questions.empty() && TestsWanted() > 0) {
    for (const FactId id : turn.progress.doubted) {
      if (std::ssize(turn.questions) == history_.pace().open_questions) break;
      if (evidence[id].source != Source::kTable && MayAskAgain(history_, id)) {
        turn.questions.push_back(AskAgain(evidence[id], id));
      }
    }
  }
  if (!turn.questions.empty()) {
    const int left = std::max<int>(turn.progress.questions_left.value_or(0), turn.questions.size());
    turn.progress.questions_left = left + TestsWanted();
  } else if (!Test(turn, stop)) {
    return std::nullopt;
  }

  const History::Streak streak = history_.UnlabelledStreak();
  const bool knows_no_more =
      streak.dont_know >= kDontKnowsToGiveUp || streak.impossible >= kImpossibleToGiveUp;
  const auto is_blank = [](const Fact& fact) { return fact.retracted || IsDontKnow(fact.finding); };
  const bool untested = turn.progress.tests_survived == 0 &&
                        std::ranges::all_of(evidence.facts(), is_blank) &&
                        streak.dont_know + streak.impossible > 0;
  if (turn.questions.empty() ? !settled || untested : knows_no_more) {
    turn.questions.clear();
    turn.stop_reason = NoLabels();
  }
  if (turn.succeeded()) {
    if (auto note = NoteOnUnlabelledOutputs(history_.theory(), evidence))
      turn.notes.push_back(std::move(*note));
    if (auto note = NoteOnTestedRanges(history_.theory().vocabulary()); note && !records)
      turn.notes.push_back(std::move(*note));
  }
  return turn;
}

bool BeliefRun::Test(Turn& turn, const std::stop_token& stop) {
  const std::int64_t wanted = TestsWanted();
  turn.progress.questions_left = 0;
  if (wanted == 0) return true;
  if (!tests_ || tests_->digest() != DigestOf(history_.theory(), turn.best)) {
    tests_ = std::make_unique<TestRun>(history_, turn.best);
  }
  // At the limit, one more question is planned, which is how the driver sees that some are needed.
  const int limit = history_.settings().max_questions;
  const std::int64_t most_cases =
      limit > 0 ? std::max(1, limit - history_.counts().total()) : std::numeric_limits<int>::max();
  TestRun::Step step = tests_->Advance(wanted, most_cases, stop);
  turn.questions = std::move(step.questions);
  turn.progress.tests_survived = step.survived;
  turn.progress.tests_wanted = wanted;
  // Tests that pass in bulk are not observations, so the belief knows less than they have shown.
  // If the cases ran out, further tests would only have repeated them.
  const std::int64_t shown = step.passed_every_case ? wanted : step.survived;
  if (history_.pace().batch_size > 0 && shown > kDefaultTests) {
    turn.progress.open_ranges.clear();
    if (turn.progress.estimate)
      turn.progress.estimate = EstimateAfter(shown, *turn.progress.estimate);
  }
  if (!turn.questions.empty()) turn.progress.questions_left = wanted - step.survived;
  return !stop.stop_requested();
}

}  // namespace emend
