#include "server/sessions/learner_task.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "server/sessions/request.h"

namespace emend {
namespace {

Status Failed(const Status& before, const Error& error) {
  return {.state = State::kFailed,
          .algorithm = before.algorithm,
          .algorithm_reason = before.algorithm_reason,
          .best = before.best,
          .stop_reason =
              StopReason{"INTERNAL", error.message + ". The answers are safe: restart the "
                                                     "session, perhaps with another learner"}};
}

// A program sends the answers to several questions one right after another. Each would stop a
// learner that had just begun, which takes far longer than stopping one that is still waiting.
void AwaitNextAnswer(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kMoment(2);
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any().wait_for(lock, stop, kMoment, [] { return false; });
}

}  // namespace

std::optional<LearnerTask::Job> LearnerTask::Start(const std::shared_ptr<SessionCopy>& copy) {
  if (state_ != State::kResting || awaits_turn_) return std::nullopt;
  if (!turn_) {
    turn_ = host_.learners.Request(has_had_trial_, [this]() -> LearnerScheduler::Grant {
      return [this, mailbox = mailbox_.shared_from_this()](auto turn) {
        mailbox->Post([this, turn = std::move(turn)]() mutable {
          awaits_turn_ = false;
          turn_ = std::move(turn);
        });
      };
    });
  }
  awaits_turn_ = !turn_;
  if (awaits_turn_) return std::nullopt;
  state_ = State::kThinking;
  stop_ = {};
  return Job{copy, stop_, std::move(turn_)};
}

LearnerTask::Report LearnerTask::Run(Job job) {
  auto status = std::make_shared<std::optional<Status>>();
  job.turn->Begin(job.stop);
  try {
    Session& session = job.copy->session();
    const std::stop_token stop = job.stop.get_token();
    if (session.pace().open_questions > 1 && session.AwaitsReplies()) AwaitNextAnswer(stop);
    if (!stop.stop_requested()) *status = host_.think(session, stop);
  } catch (const std::exception& exception) {
    *status = Failed(job.copy->status(), ErrorOf(exception));
  }
  const LearnerScheduler::Turn::Ending ending = job.turn->End();
  auto mail = [this, stop = std::move(job.stop), status = std::move(status), ending]() mutable {
    if (stop != stop_) return;  // It was reset meanwhile.
    state_ = State::kDone;
    has_had_trial_ = !*status && (has_had_trial_ || ending.was_cut_short);
    status_ = std::move(status);
  };
  return {std::move(mail), ending.has_low_priority};
}

std::optional<Status> LearnerTask::TakeStatus() {
  state_ = State::kResting;
  return std::move(*std::exchange(status_, nullptr));
}

void LearnerTask::Reset() {
  std::exchange(stop_, std::stop_source(std::nostopstate)).request_stop();
  state_ = State::kResting;
  status_.reset();
}

}  // namespace emend
