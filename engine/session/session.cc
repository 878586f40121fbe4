#include "engine/session/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/model/overloaded.h"
#include "engine/session/decide.h"
#include "engine/session/driver.h"
#include "engine/session/limits.h"
#include "engine/session/refute.h"
#include "engine/session/report.h"
#include "engine/session/table_fit.h"
#include "engine/text/dmn/test_cases.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

// The status that the history implies before any learner has run. What a learner at work had shown
// stays on show until it has something new.
std::shared_ptr<const Status> RestingStatus(const History& history, const Status* previous) {
  Status status{.result = history.result()};
  const Stage* stage = &history.plan().front();
  if (history.result()) {
    status.state = State::kSucceeded;
    for (const Stage& each : history.plan()) {
      if (each.learner->name == history.result()->algorithm) stage = &each;
    }
  } else if (history.cancelled()) {
    status.state = State::kCancelled;
  } else if (previous != nullptr) {
    return std::make_shared<const Status>(Status{.algorithm = previous->algorithm,
                                                 .algorithm_reason = previous->algorithm_reason,
                                                 .best = previous->best,
                                                 .progress = previous->progress});
  }
  status.algorithm = history.result() ? history.result()->algorithm : stage->learner->name;
  status.algorithm_reason = stage->reason;
  return std::make_shared<const Status>(std::move(status));
}

}  // namespace

Expected<Session> Session::Create(Specification specification) {
  auto parsed = ParsedSpecification::Read(std::move(specification));
  if (!parsed) return Fail(std::move(parsed.error()));
  auto plan = MakePlan(*parsed, parsed->settings);
  if (!plan) return Fail(std::move(plan.error()));
  Session session(std::make_unique<const ParsedSpecification>(std::move(*parsed)));
  session.history_ = std::make_unique<History>(*session.specification_, std::move(*plan));
  session.status_ = RestingStatus(*session.history_, nullptr);
  return session;
}

Session::Session(std::unique_ptr<const ParsedSpecification> specification)
    : specification_(std::move(specification)) {}
Session::Session(Session&&) noexcept = default;
Session::~Session() = default;

// The driver refers to the history, and that to the specification, so they go in this order.
Session& Session::operator=(Session&& other) noexcept {
  driver_ = std::move(other.driver_);
  history_ = std::move(other.history_);
  specification_ = std::move(other.specification_);
  status_ = std::move(other.status_);
  asked_ = std::move(other.asked_);
  return *this;
}

Decision Session::Decide(const Command& command, const Stamp& stamp) const {
  if (stamp.author.size() > kMaxAuthorBytes) {
    return Refuse(Code::kInvalidArgument, "LIMIT_EXCEEDED",
                  fmt::format("an author's name is limited to {} bytes", kMaxAuthorBytes));
  }
  const History& history = *history_;
  return std::visit(
      Overloaded{
          [&](const command::Reply& reply) {
            return DecideReply(history, asked_.get(), status_->best, reply, stamp);
          },
          [&](const command::Import& import) { return DecideImport(history, import, stamp); },
          [&](const command::Amend& amend) { return DecideAmend(history, amend, stamp); },
          [&](const command::Retract& retract) { return DecideRetract(history, retract, stamp); },
          [&](const command::Undo& undo) { return DecideUndo(history, undo, stamp); },
          [&](const command::Restart& restart) { return DecideRestart(history, restart, stamp); },
          [&](const command::Cancel&) { return DecideCancel(history, stamp); },
          [&](const command::SetPace& set) { return DecidePace(history, set, stamp); },
          [&](const command::Finish&) { return DecideFinish(history, stamp); },
          [&](const command::Choose& choose) { return DecideChoose(history, choose, stamp); }},
      command);
}

bool Session::CanJudge(const command::Reply& reply) const {
  return status_->state != State::kComputing ||
         FindQuestion(asked_.get(), reply.question_id) != nullptr ||
         history_->FindReceipts(reply.question_id) != nullptr;
}

bool Session::AwaitsReplies() const {
  return asked_ && std::ranges::any_of(asked_->questions, [&](const Question& question) {
           return history_->FindReceipts(question.id) == nullptr;
         });
}

Expected<void> Session::Apply(const Event& event) {
  return history_->Apply(event).map([&](History::Past past) {
    if (past == History::Past::kRewritten) driver_ = nullptr;
    if (!std::holds_alternative<Replied>(event.change) &&
        !std::holds_alternative<PaceSet>(event.change)) {
      asked_ = nullptr;
    }
    const bool restarted = std::holds_alternative<Restarted>(event.change);
    status_ = RestingStatus(*history_, restarted ? nullptr : status_.get());
  });
}

std::optional<Status> Session::Think(std::stop_token stop) {
  if (history_->result() || history_->cancelled()) return *status_;
  if (specification_->fit) return FitSession(*history_, stop);
  // The driver is kept only if it comes back in good order: not stopped, and with no exception.
  std::unique_ptr<Driver> driver =
      driver_ ? std::move(driver_) : std::make_unique<Driver>(*history_);
  std::optional<Status> status = driver->Advance(stop);
  if (status) driver_ = std::move(driver);
  return status;
}

std::optional<Event> Session::Publish(Status status, const Stamp& stamp) {
  if (status.state == State::kSucceeded && !history_->result()) {
    return Event{Finished{*status.result}, stamp};
  }
  status_ = std::make_shared<const Status>(std::move(status));
  asked_ = status_->questions.empty() ? nullptr : status_;
  return std::nullopt;
}

const Evidence& Session::evidence() const { return history_->evidence(); }
const Settings& Session::settings() const { return history_->settings(); }
const Pace& Session::pace() const { return history_->pace(); }
const QuestionCounts& Session::counts() const { return history_->counts(); }
std::int64_t Session::event_count() const { return history_->event_count(); }

bool Session::CanUndo(const std::string& author) const {
  return history_->LatestUndoable(author.empty() ? std::nullopt : std::optional(author))
      .has_value();
}

std::vector<ReportedEdit> Session::Describe(const Hypothesis& hypothesis) const {
  return emend::Describe(document(), hypothesis);
}

std::vector<ReportedEdit> Session::EditsSoFar() const {
  if (status_->result) return status_->result->edits;
  return emend::Describe(document(), status_->best, status_->progress);
}

CaseReport Session::Explain(const Record& input) const {
  const Theory& initial = specification_->theory();
  const Theory current = history_->result()
                             ? ReadBack(*specification_, *history_->result()).value_or(initial)
                             : emend::Apply(initial, status_->best);
  return {emend::Explain(initial, input), emend::Explain(current, input),
          BrokenAssumptions(initial, input)};
}

Table Session::FactsAsRows() const {
  Table rows;
  if (specification_->fit) {
    rows = specification_->examples.rows;
    rows.insert(rows.end(), specification_->must.rows.begin(), specification_->must.rows.end());
  }
  for (FactId id = 0; id < evidence().facts().size(); ++id) {
    if (const Example* example = evidence().example(id)) {
      const Stamp& stamp = evidence()[id].stamp;
      rows.push_back({.input = example->input,
                      .label = example->label,
                      .author = stamp.author,
                      .time_ms = stamp.time_ms});
    }
  }
  return rows;
}

std::string Session::ExportFacts() const {
  return WriteTable(FactsAsRows(), specification_->theory());
}

Expected<std::string> Session::ExportTestCases() const {
  const std::string& path = document().file().name;
  return WriteTestCases(FactsAsRows(), specification_->theory(), path.substr(path.rfind('/') + 1));
}

}  // namespace emend
