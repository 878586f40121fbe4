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
#include "engine/session/status.h"

namespace emend {

class Driver;
class Ledger;
struct Subject;

// One revision as a pure state machine. Its host supplies threads, time and storage:
//
//   Decision decision = session.Decide(command, stamp);
//   if (decision.event) { store it; session.Apply(*decision.event); }
//   if (session.status()->state == State::kComputing) {
//     std::optional<Status> next = session.Think(stop);
//     if (auto finished = session.Publish(*next, stamp)) { store it; session.Apply(*finished); }
//   }
//
// To bring one back, Create it and Apply its events.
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

  // Changes nothing. A reply is judged against the pending question, so a host should hold one
  // back while the session is computing.
  Decision Decide(const Command& command, const Stamp& stamp) const;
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
  const Subject& subject() const { return *subject_; }
  // With every input of the session. It never changes.
  const Document& document() const;
  const Evidence& evidence() const;
  const Settings& settings() const;
  const QuestionCounts& counts() const;
  // The number of events applied.
  std::int64_t revision() const;

  // The edits of a hypothesis in words, without their facts.
  std::vector<ReportedEdit> Describe(const Revision& revision) const;
  CaseReport Explain(const Case& input) const;
  std::string ExportFacts() const;

 private:
  explicit Session(std::unique_ptr<const Subject> subject);

  std::unique_ptr<const Subject> subject_;
  std::unique_ptr<Ledger> ledger_;
  std::unique_ptr<Driver> driver_;  // Null when the learner has to start over.
  std::shared_ptr<const Status> status_;
};

}  // namespace emend
