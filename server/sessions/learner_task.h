#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>

#include "server/sessions/host.h"
#include "server/sessions/session_copy.h"

namespace emend {

// Runs one session's learner outside its actor, so that the actor can serve reads meanwhile.
class LearnerTask {
 public:
  enum class State : std::uint8_t {
    kResting,   // Start leads to kThinking, once the scheduler has given it a turn.
    kThinking,  // A Job is running, so the copy must not change. Its mail leads to kDone.
    kDone,      // TakeStatus leads to kResting.
  };

  // One run of the learner.
  struct Job {
    std::shared_ptr<SessionCopy> copy;
    std::stop_source stop;
    std::shared_ptr<LearnerScheduler::Turn> turn;
  };
  struct Report {
    Mailbox::Mail mail;             // Tells the task the outcome.
    bool has_low_priority = false;  // The calling thread, which should therefore take no more work.
  };

  LearnerTask(const Host& host, Mailbox& mailbox) : host_(host), mailbox_(mailbox) {}

  State state() const { return state_; }

  // Returns nothing unless it is resting and may compute now. When its turn comes, mail arrives.
  std::optional<Job> Start(const std::shared_ptr<SessionCopy>& copy);
  // Gives back a turn that has come when there is no longer anything to compute.
  void DeclineTurn() { turn_ = nullptr; }
  // The only method to call from outside the actor. It takes as long as the learner does.
  Report Run(Job job);

  // Asks a running job to end soon.
  void Interrupt() { stop_.request_stop(); }
  // What the job found, or nothing if it was stopped.
  std::optional<Status> TakeStatus();
  // Stops any job and forgets it, because its copy has been dropped.
  void Reset();

 private:
  const Host& host_;
  Mailbox& mailbox_;

  State state_ = State::kResting;
  std::stop_source stop_{std::nostopstate};  // Of the current job, which it also identifies.
  // Apart from the task, since a session spends its life waiting and has none then.
  std::shared_ptr<std::optional<Status>> status_;

  bool awaits_turn_ = false;
  bool has_had_trial_ = false;
  std::shared_ptr<LearnerScheduler::Turn> turn_;
};

}  // namespace emend
