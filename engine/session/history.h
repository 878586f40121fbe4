#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/query/evidence.h"
#include "engine/session/event.h"
#include "engine/session/parsed_specification.h"
#include "engine/session/plan.h"
#include "engine/session/status.h"

namespace emend {

// What a session's events add up to. No learner runs here.
class History {
 public:
  // Enough of a reply to recognise it when it is sent again.
  struct Receipt {
    std::uint64_t answer_digest = 0;
    std::string author;
    std::string refusal;
  };

  // A stretch of a repair's generated tests that was labelled as a batch.
  struct LabelledTests {
    std::int64_t end = 0;
    int passed = 0;
  };
  using TestLog = std::map<std::int64_t, LabelledTests>;  // By where each stretch begins.

  // An event that an author caused, as far as telling a repeated command needs it.
  struct Act {
    enum class Kind : std::uint8_t { kUndo, kChoice, kOther };

    std::int64_t event = 0;
    Kind kind = Kind::kOther;
  };

  // Whether a learner that has run so far would have run the same way, had it known the event.
  enum class Past { kIntact, kRewritten };

  // The specification must outlive the history. Its labelled rows become the first facts.
  History(const ParsedSpecification& specification, Plan plan);

  Expected<Past> Apply(const Event& event);

  const ParsedSpecification& specification() const { return specification_; }
  const Theory& theory() const { return specification_.theory(); }
  const Evidence& evidence() const { return evidence_; }
  // It changes whenever the evidence does.
  std::int64_t evidence_version() const { return evidence_version_; }
  const Settings& settings() const { return settings_; }
  const Pace& pace() const { return pace_; }
  const Plan& plan() const { return plan_; }
  const QuestionCounts& counts() const { return counts_; }
  std::int64_t event_count() const { return event_count_; }
  bool cancelled() const { return cancelled_; }
  bool finish_requested() const { return finish_requested_; }
  const std::shared_ptr<const Result>& result() const { return result_; }
  const std::set<FactId>& disputed() const { return disputed_; }
  // How often counterexamples have contradicted a fact since the last restart.
  int TimesDisputed(FactId id) const;

  // Whether the oracle is taken to label cases only: the settings say so, or it has left a proposal
  // unjudged since the last restart.
  bool CasesOnly() const;
  // The basis on which a hypothesis was accepted, or Basis::kNone if it could not be judged.
  std::optional<Basis> Judgement(std::uint64_t hypothesis) const;
  const TestLog& TestsOf(std::uint64_t hypothesis) const;

  // The latest replies in a row, since the last restart, that gave no label.
  struct Streak {
    int dont_know = 0;
    int impossible = 0;
  };
  Streak UnlabelledStreak() const;

  // The replies to a question, the first one first. Null if there are none.
  const std::vector<Receipt>* FindReceipts(const std::string& question_id) const;
  // The id that a question with this digest gets if it is asked now.
  std::string QuestionId(std::uint64_t digest) const;
  // Whether a question with this digest can have had the id.
  static bool IsIdOf(const std::string& question_id, std::uint64_t digest);

  // The number of the latest event that can be undone. Without an author, anybody's.
  std::optional<std::int64_t> LatestUndoable(const std::optional<std::string>& author) const;
  // What an author has done after this many events, oldest first.
  std::vector<Act> ActsSince(const std::string& author, std::int64_t event_count) const;

 private:
  // What one event did, and so how to take it back.
  struct Step {
    std::int64_t event = 0;
    std::string author;
    std::vector<std::pair<FactId, std::size_t>> observations;
    std::vector<FactId> retracted;
    std::optional<std::uint64_t> judged;
    std::optional<std::pair<std::uint64_t, std::int64_t>> tested;  // The hypothesis and `begin`.
    QuestionKind kind = QuestionKind::kMembership;
    int answers = 0;  // What it added to the count of that kind.
    Streak unlabelled;
  };

  void AddRows(const NamedTable& table, Source source);
  bool IsApplicable(const Event& event) const;
  bool IsApplicable(const Effect& effect) const;
  bool IsWellFormed(const Finding& finding) const;
  bool IsAbout(FactId fact, const Finding& finding) const;

  void On(const Replied& replied, const Stamp& stamp);
  void On(const Imported& imported, const Stamp& stamp);
  void On(const Amended& amended, const Stamp& stamp);
  void On(const Retracted& retracted, const Stamp& stamp);
  void On(const Undone& undone, const Stamp& stamp);
  void On(const Restarted& restarted, const Stamp& stamp);
  void On(const Cancelled& cancelled, const Stamp& stamp);
  void On(const Finished& finished, const Stamp& stamp);
  void On(const PaceSet& set, const Stamp& stamp);
  void On(const FinishRequested& requested, const Stamp& stamp);
  // These return the number of answers that the reply counts as.
  int On(const effect::Learned& learned, const Stamp& stamp);
  int On(const effect::Reasked& reasked, const Stamp& stamp);
  int On(const effect::Disputed& disputed, const Stamp& stamp);
  int On(const effect::Judged& judged, const Stamp& stamp);
  int On(const effect::Refused& refused, const Stamp& stamp);
  int On(const effect::Tested& tested, const Stamp& stamp);

  void BeginStep(const Stamp& stamp);
  int ObserveAnswer(Observation observation, std::optional<std::uint32_t> record = std::nullopt);
  void Observe(Observation observation, std::optional<std::uint32_t> record = std::nullopt);
  void NoteChange(FactId id);
  void ReopenIfRefuted();
  void Reopen();

  const ParsedSpecification& specification_;
  Evidence evidence_;
  Settings settings_;
  Pace pace_;
  Plan plan_;
  QuestionCounts counts_;
  std::int64_t event_count_ = 0;
  std::int64_t evidence_version_ = 0;
  std::int64_t restarted_at_ = 0;  // The number of the last restart's event.
  int epoch_ = 1;
  bool cancelled_ = false;
  bool finish_requested_ = false;
  std::shared_ptr<const Result> result_;
  std::set<FactId> disputed_;
  std::map<FactId, int> disputes_before_restart_;
  std::map<std::uint64_t, Basis> judgements_;
  std::map<std::uint64_t, TestLog> tests_;
  absl::flat_hash_map<std::string, std::vector<Receipt>> receipts_;  // By question.
  std::map<std::string, std::vector<Act>> acts_;                     // By author.
  std::vector<Step> steps_;    // Those that have not been undone, oldest first.
  Past past_ = Past::kIntact;  // Of the event being applied.
};

}  // namespace emend
