#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/query/evidence.h"
#include "engine/session/command.h"
#include "engine/session/explain.h"
#include "engine/session/parsed_specification.h"
#include "engine/session/status.h"

namespace emend {

class Driver;
class History;

// The repair of one rule file, as a pure state machine. Its host supplies threads, time and
// storage:
//
//   Decision decision = session.Decide(command, stamp);
//   if (decision.event) { store it; session.Apply(*decision.event); }
//   if (session.status()->state == State::kComputing) {
//     std::optional<Status> next = session.Think(stop);
//     if (auto finished = session.Publish(*next, stamp)) { store it; session.Apply(*finished); }
//   }
//
// To bring one back, Create it and Apply its events. Several events may be applied before a Think,
// which is how the answers to several open questions cost only one.
//
// Think may run on one thread while others call const methods. Apply and Publish need the session
// to themselves.
class Session {
 public:
  // Reads the files, and checks that the learner can take them.
  static Expected<Session> Create(Specification specification);

  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // Changes nothing.
  Decision Decide(const Command& command, const Stamp& stamp) const;
  // Whether Decide can judge a reply now. If not, the session is computing and may be about to ask
  // that question, so the host should hold the reply back until the next Publish.
  bool CanJudge(const command::Reply& reply) const;
  // Whether some of the questions that it asked last have had no reply yet.
  bool AwaitsReplies() const;
  // Fails, changing nothing, only on an event that Decide cannot have made: a damaged journal.
  Expected<void> Apply(const Event& event);

  // Runs the learner until it needs the client or ends. Returns nothing if it was stopped; calling
  // it again then starts over from the evidence.
  std::optional<Status> Think(std::stop_token stop = {});
  // Shows what Think found; nothing may have been applied in between. A success is returned as an
  // event instead, and shows once that is applied.
  std::optional<Event> Publish(Status status, const Stamp& stamp);

  // Replaced, never changed, so a copy of the pointer may be read at leisure.
  const std::shared_ptr<const Status>& status() const { return status_; }
  // The rules and the tables as they were read. They never change.
  const ParsedSpecification& specification() const { return *specification_; }
  // With every input of the session.
  const Document& document() const { return specification_->document; }
  const Evidence& evidence() const;
  const Settings& settings() const;
  const Pace& pace() const;
  // Answers that were undone do not count.
  const QuestionCounts& counts() const;
  // The number of events applied.
  std::int64_t event_count() const;
  // Whether an Undo by this author would find something to take back.
  bool CanUndo(const std::string& author) const;

  // The edits of a hypothesis in words, without their facts.
  std::vector<ReportedEdit> Describe(const Hypothesis& hypothesis) const;
  // The edits of the best repair so far, with their confidence and open ranges.
  std::vector<ReportedEdit> EditsSoFar() const;
  CaseReport Explain(const Record& input) const;
  // A table of the facts about cases. As the examples of a new session, it leaves none of them to
  // be asked again.
  std::string ExportFacts() const;
  // The same as the test-case XML of the DMN TCK.
  Expected<std::string> ExportTestCases() const;

 private:
  Table FactsAsRows() const;
  explicit Session(std::unique_ptr<const ParsedSpecification> specification);

  std::unique_ptr<const ParsedSpecification> specification_;
  std::unique_ptr<History> history_;
  std::unique_ptr<Driver> driver_;  // Null when the learner has to start over.
  std::shared_ptr<const Status> status_;
  // The last status that asked questions. They can still be answered while the session computes.
  std::shared_ptr<const Status> asked_;
};

}  // namespace emend
