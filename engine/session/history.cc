#include "engine/session/history.h"

#include <fmt/compile.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "engine/model/overloaded.h"
#include "engine/session/refute.h"

namespace emend {
namespace {

Finding DontKnowOf(const Finding& finding) {
  if (const auto* example = std::get_if<Example>(&finding)) {
    return Example{example->input, Label(example->label.size())};
  }
  return LabelledClause{std::get<LabelledClause>(finding).clause};
}

}  // namespace

History::History(const ParsedSpecification& specification, Plan plan)
    : specification_(specification), settings_(specification.settings), plan_(std::move(plan)) {
  if (specification.fit) return;
  AddRows(specification.examples, Source::kTable);
  AddRows(specification.must, Source::kMust);
  for (FactId id = 0; id < evidence_.facts().size(); ++id) NoteChange(id);
}

void History::AddRows(const NamedTable& table, Source source) {
  std::vector<Observation> observations;
  observations.reserve(table.rows.size());
  for (const Row& row : table.rows) {
    const bool exported = source == Source::kTable && (!row.author.empty() || row.time_ms != 0);
    observations.push_back(
        {.finding = Example{row.input, row.label},
         .source = source,
         .stamp = {row.author.empty() ? fmt::format("{}, line {}", table.name, row.line)
                                      : row.author,
                   row.time_ms},
         .line = row.line,
         .exported = exported});
  }
  evidence_.ObserveAll(std::move(observations));
}

int History::TimesDisputed(FactId id) const {
  const auto before = disputes_before_restart_.find(id);
  return evidence_[id].times_disputed -
         (before == disputes_before_restart_.end() ? 0 : before->second);
}

bool History::CasesOnly() const {
  return settings_.cases_only || std::ranges::any_of(judgements_, [](const auto& entry) {
           return entry.second == Basis::kNone;
         });
}

std::optional<Basis> History::Judgement(std::uint64_t hypothesis) const {
  const auto found = judgements_.find(hypothesis);
  if (found == judgements_.end()) return std::nullopt;
  return found->second;
}

const History::TestLog& History::TestsOf(std::uint64_t hypothesis) const {
  static const TestLog none;
  const auto found = tests_.find(hypothesis);
  return found == tests_.end() ? none : found->second;
}

History::Streak History::UnlabelledStreak() const {
  Streak streak;
  for (auto step = steps_.rbegin(); step != steps_.rend() && step->event > restarted_at_; ++step) {
    if (step->unlabelled.dont_know + step->unlabelled.impossible == 0) break;
    streak.dont_know += step->unlabelled.dont_know;
    streak.impossible += step->unlabelled.impossible;
  }
  return streak;
}

const std::vector<History::Receipt>* History::FindReceipts(const std::string& question_id) const {
  const auto found = receipts_.find(question_id);
  return found == receipts_.end() ? nullptr : &found->second;
}

std::string History::QuestionId(std::uint64_t digest) const {
  for (int attempt = 1;; ++attempt) {
    std::string id = fmt::format(FMT_COMPILE("{}-{:016x}-{}"), epoch_, digest, attempt);
    if (!receipts_.contains(id)) return id;
  }
}

bool History::IsIdOf(const std::string& question_id, std::uint64_t digest) {
  constexpr std::size_t kLongestId = 40;
  return question_id.size() <= kLongestId &&
         question_id.find(fmt::format("-{:016x}-", digest)) != std::string::npos;
}

std::optional<std::int64_t> History::LatestUndoable(
    const std::optional<std::string>& author) const {
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (!author || step->author == *author) return step->event;
  }
  return std::nullopt;
}

std::vector<History::Act> History::ActsSince(const std::string& author,
                                             std::int64_t event_count) const {
  const auto found = acts_.find(author);
  if (found == acts_.end()) return {};
  const std::vector<Act>& acts = found->second;
  return {std::ranges::upper_bound(acts, event_count, {}, &Act::event), acts.end()};
}

bool History::IsWellFormed(const Finding& finding) const {
  const Vocabulary& vocabulary = theory().vocabulary();
  if (const auto* example = std::get_if<Example>(&finding)) {
    return example->input.size() == vocabulary.inputs().size() &&
           example->label.size() == theory().outputs().size();
  }
  const auto& labelled = std::get<LabelledClause>(finding);
  const auto exists = [&](std::optional<AtomId> atom) {
    return !atom || *atom < vocabulary.size();
  };
  return std::ranges::all_of(labelled.clause.body, exists) && exists(labelled.clause.head) &&
         exists(labelled.hint);
}

bool History::IsAbout(FactId fact, const Finding& finding) const {
  return IsWellFormed(finding) && evidence_.Find(finding) == fact;
}

bool History::IsApplicable(const Effect& effect) const {
  return std::visit(
      Overloaded{
          [&](const effect::Learned& learned) {
            return IsWellFormed(learned.finding) &&
                   (!learned.record || *learned.record < specification_.records.rows.size());
          },
          [&](const effect::Reasked& reasked) { return IsAbout(reasked.fact, reasked.finding); },
          [&](const effect::Disputed& disputed) {
            return disputed.finding ? IsAbout(disputed.fact, *disputed.finding)
                                    : evidence_.Has(disputed.fact);
          },
          [&](const effect::Tested& tested) {
            const std::size_t inputs = theory().vocabulary().inputs().size();
            return std::ranges::all_of(tested.kept,
                                       [&](const Example& each) { return IsWellFormed(each); }) &&
                   std::ranges::all_of(tested.impossible,
                                       [&](const Record& each) { return each.size() == inputs; });
          },
          [](const auto&) { return true; }},
      effect);
}

bool History::IsApplicable(const Event& event) const {
  return std::visit(
      Overloaded{[&](const Replied& replied) { return IsApplicable(replied.effect); },
                 [&](const Imported& imported) {
                   return std::ranges::all_of(imported.findings, [&](const StampedFinding& each) {
                     return IsWellFormed(each.finding);
                   });
                 },
                 [&](const Amended& amended) { return IsAbout(amended.fact, amended.finding); },
                 [&](const Retracted& retracted) {
                   return std::ranges::all_of(retracted.facts,
                                              [&](FactId id) { return evidence_.Has(id); });
                 },
                 [&](const Undone& undone) {
                   if (undone.event == 0) return !steps_.empty();
                   return std::ranges::binary_search(steps_, undone.event, {}, &Step::event);
                 },
                 [&](const Restarted& restart) {
                   return MakePlan(specification_, restart.settings).has_value();
                 },
                 [&](const PaceSet& set) { return CheckPace(set.pace).has_value(); },
                 [](const auto&) { return true; }},
      event.change);
}

Expected<History::Past> History::Apply(const Event& event) {
  if (!IsApplicable(event)) {
    return Fail(Code::kDataLoss, "JOURNAL_DAMAGED",
                fmt::format("record {} of the session does not follow from those before it; "
                            "restore the journal from a backup",
                            event_count_ + 1));
  }
  past_ = Past::kIntact;
  ++event_count_;
  std::visit([&](const auto& change) { On(change, event.stamp); }, event.change);
  return past_;
}

void History::On(const Replied& replied, const Stamp& stamp) {
  const auto* refused = std::get_if<effect::Refused>(&replied.effect);
  receipts_[replied.question_id].push_back(
      {replied.answer_digest, stamp.author, refused != nullptr ? refused->why : ""});
  if (refused == nullptr) BeginStep(stamp);
  const int answers =
      std::visit([&](const auto& effect) { return On(effect, stamp); }, replied.effect);
  counts_.Of(replied.kind) += answers;
  if (refused != nullptr) return;
  steps_.back().kind = replied.kind;
  steps_.back().answers = answers;
  ReopenIfRefuted();
}

int History::On(const effect::Learned& learned, const Stamp& stamp) {
  return ObserveAnswer({.finding = learned.finding,
                        .source = learned.source,
                        .stamp = stamp,
                        .incomplete = learned.incomplete,
                        .impossible = learned.impossible},
                       learned.record);
}

int History::On(const effect::Reasked& reasked, const Stamp& stamp) {
  return ObserveAnswer({.finding = reasked.finding,
                        .stamp = stamp,
                        .impossible = reasked.impossible,
                        .asked_again = true});
}

int History::On(const effect::Disputed& disputed, const Stamp& stamp) {
  Observe({.finding = disputed.finding.value_or(DontKnowOf(evidence_[disputed.fact].finding)),
           .source = Source::kCounterexample,
           .stamp = stamp});
  return 1;
}

int History::On(const effect::Judged& judged, const Stamp& /*stamp*/) {
  steps_.back().judged = judged.hypothesis;
  judgements_[judged.hypothesis] = judged.basis;
  if (judged.basis != Basis::kNone) return 1;
  past_ = Past::kRewritten;  // From now on the oracle is asked about cases only.
  return 0;
}

int History::On(const effect::Refused& /*refused*/, const Stamp& /*stamp*/) { return 1; }

int History::On(const effect::Tested& tested, const Stamp& stamp) {
  if (tested.begin < tested.end) {
    tests_[tested.hypothesis][tested.begin] = {tested.end, tested.passed};
    steps_.back().tested.emplace(tested.hypothesis, tested.begin);
  }
  for (const Example& example : tested.kept) Observe({.finding = example, .stamp = stamp});
  for (const Record& input : tested.impossible) {
    Observe({.finding = Example{input, Label(theory().outputs().size())},
             .stamp = stamp,
             .impossible = true});
  }
  if (tested.labelled == 0) steps_.back().unlabelled.dont_know = 1;
  return tested.labelled + tested.impossible.size();
}

void History::On(const Imported& imported, const Stamp& stamp) {
  BeginStep(stamp);
  for (const StampedFinding& each : imported.findings) {
    Observe({.finding = each.finding,
             .source = Source::kImport,
             .stamp = each.stamp,
             .impossible = each.impossible});
  }
  past_ = Past::kRewritten;
  ReopenIfRefuted();
}

void History::On(const Amended& amended, const Stamp& stamp) {
  BeginStep(stamp);
  Observe({.finding = amended.finding,
           .source = Source::kAmendment,
           .stamp = stamp,
           .impossible = amended.impossible});
  Reopen();
}

void History::On(const Retracted& retracted, const Stamp& stamp) {
  BeginStep(stamp);
  steps_.back().retracted = retracted.facts;
  for (const FactId id : retracted.facts) {
    evidence_.Retract(id);
    NoteChange(id);
  }
  Reopen();
}

void History::On(const Undone& undone, const Stamp& stamp) {
  acts_[stamp.author].push_back({event_count_, Act::Kind::kUndo});
  const auto step = undone.event == 0
                        ? steps_.end() - 1
                        : std::ranges::lower_bound(steps_, undone.event, {}, &Step::event);
  for (const auto& [id, observation] : step->observations) {
    evidence_.Undo(id, observation);
    NoteChange(id);
  }
  for (const FactId id : step->retracted) {
    evidence_.Restore(id);
    NoteChange(id);
  }
  if (step->judged) judgements_.erase(*step->judged);
  if (step->tested && step->event > restarted_at_) {
    tests_[step->tested->first].erase(step->tested->second);
  }
  counts_.Of(step->kind) -= step->answers;
  steps_.erase(step);
  Reopen();
}

// A restart may bring another oracle, so what was learnt about the old one is forgotten: its
// disputes, its refusals to judge, its pace and the tests that it was not worth storing.
void History::On(const Restarted& restarted, const Stamp& /*stamp*/) {
  settings_ = restarted.settings;
  plan_ = MakePlan(specification_, settings_).value();
  pace_ = {};
  cancelled_ = false;
  restarted_at_ = event_count_;
  std::erase_if(judgements_, [](const auto& entry) { return entry.second == Basis::kNone; });
  tests_.clear();
  for (const FactId id : disputed_) disputes_before_restart_[id] = evidence_[id].times_disputed - 1;
  Reopen();
}

void History::On(const Cancelled& /*cancelled*/, const Stamp& /*stamp*/) {
  cancelled_ = true;
  past_ = Past::kRewritten;
}

void History::On(const Finished& finished, const Stamp& stamp) {
  if (result_) acts_[stamp.author].push_back({event_count_, Act::Kind::kChoice});
  result_ = std::make_shared<const Result>(finished.result);
  past_ = Past::kRewritten;
}

void History::On(const PaceSet& set, const Stamp& /*stamp*/) { pace_ = set.pace; }

void History::On(const FinishRequested& /*requested*/, const Stamp& stamp) {
  BeginStep(stamp);
  finish_requested_ = true;
}

void History::BeginStep(const Stamp& stamp) {
  steps_.push_back({.event = event_count_, .author = stamp.author});
  acts_[stamp.author].push_back({event_count_, Act::Kind::kOther});
}

int History::ObserveAnswer(Observation observation, std::optional<std::uint32_t> record) {
  Streak& unlabelled = steps_.back().unlabelled;
  if (IsDontKnow(observation.finding)) {
    ++(observation.impossible ? unlabelled.impossible : unlabelled.dont_know);
  }
  Observe(std::move(observation), record);
  return 1 - unlabelled.dont_know;
}

void History::Observe(Observation observation, std::optional<std::uint32_t> record) {
  const std::optional<FactId> known = evidence_.Find(observation.finding);
  const std::optional<Finding> before =
      known ? std::optional(evidence_[*known].finding) : std::nullopt;
  const FactId id = evidence_.Observe(std::move(observation), record);
  steps_.back().observations.emplace_back(id, evidence_[id].observations.size() - 1);
  if (before && *before != evidence_[id].finding) past_ = Past::kRewritten;
  NoteChange(id);
}

void History::NoteChange(FactId id) {
  ++evidence_version_;
  if (evidence_.Has(id) && evidence_[id].disputed) {
    disputed_.insert(id);
  } else {
    disputed_.erase(id);
  }
}

// Looks at the facts that the latest step has touched.
void History::ReopenIfRefuted() {
  if (!result_) return;
  std::vector<FactId> touched;
  for (const auto& [id, observation] : steps_.back().observations) touched.push_back(id);
  if (touched.empty() || !IsRefuted(specification_, *result_, evidence_, touched)) return;
  result_ = nullptr;
  finish_requested_ = false;
  past_ = Past::kRewritten;
}

void History::Reopen() {
  ++epoch_;
  result_ = nullptr;
  finish_requested_ = false;
  past_ = Past::kRewritten;
}

}  // namespace emend
