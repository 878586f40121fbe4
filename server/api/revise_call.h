#pragma once

#include <memory>
#include <optional>
#include <string>

#include "emend/v1/service.pb.h"
#include "server/api/arena_message.h"
#include "server/api/backend.h"
#include "server/api/views.h"
#include "server/mutex.h"

namespace emend {

// The server's side of one Revise stream, apart from the moving of messages. Thread-safe.
//
// It reads the next answer only once the last one's receipt is written, and keeps only the latest
// session to send. So a slow or flooding client costs little memory and delays nobody else.
class ReviseCall final : public Watcher {
 public:
  using Incoming = std::unique_ptr<ArenaMessage<v1::ReviseRequest>>;

  // At most one read and one write are under way. Their ends are reported later, never from inside
  // these calls. Either of the last two ends the stream.
  class Transport {
   public:
    virtual ~Transport() = default;
    virtual void Read() = 0;
    virtual void Write(const v1::ReviseResponse& response) = 0;
    virtual void WriteAndSucceed(const v1::ReviseResponse& response) = 0;
    virtual void Finish(const Expected<void>& outcome) = 0;
  };

  ReviseCall(Backend& backend, Transport& transport) : backend_(backend), transport_(transport) {}

  void Start(std::string_view authorization);
  void OnRead(Expected<Incoming> message);
  void OnHalfClosed();
  void OnWritten(bool ok);
  void OnCancelled();
  // If it follows no session yet. Those that do are told by the session table.
  void OnShutdown();

  bool Observe(const SessionCopy& copy) override;
  void Lose(const Error& error) override;
  Clock::time_point deadline() const override;

 private:
  void OnAdmitted(Expected<Grant> grant);
  void OnDecided(const SessionCopy& copy, const Decision& decision);
  void OnServed(const Expected<void>& outcome);

  void Acknowledge(const Decision& decision) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Note(const SessionCopy& copy) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void End(Expected<void> outcome) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Expected<Request> Opening(const v1::ReviseRequest& message) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Expected<Request> Answering(const v1::ReviseRequest& message);
  void WriteOrFinish() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Starts whatever can be started.
  void Pump() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Backend& backend_;
  Transport& transport_;
  const Clock::time_point start_ = Clock::now();
  // Each is set once, under the lock, before the first request is submitted.
  Grant grant_;
  std::string id_;

  mutable Mutex mutex_;
  Slots::Slot slot_ ABSL_GUARDED_BY(mutex_);  // Held from admission to the end.
  View view_ ABSL_GUARDED_BY(mutex_);
  bool watching_ ABSL_GUARDED_BY(mutex_) = false;

  // The request under way, which a worker reads. Null if there is none.
  Incoming serving_ ABSL_GUARDED_BY(mutex_);
  bool reading_ ABSL_GUARDED_BY(mutex_) = false;
  bool half_closed_ ABSL_GUARDED_BY(mutex_) = false;

  // What is to be sent waits a moment for the learner's next question, to share its message.
  std::optional<v1::Receipt> receipt_ ABSL_GUARDED_BY(mutex_);
  std::optional<Clock::time_point> hold_until_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<ArenaMessage<v1::ReviseResponse>> news_ ABSL_GUARDED_BY(mutex_);
  bool has_written_ ABSL_GUARDED_BY(mutex_) = false;
  std::int64_t shown_revision_ ABSL_GUARDED_BY(mutex_) = -1;
  State shown_state_ ABSL_GUARDED_BY(mutex_) = State::kComputing;
  bool computing_ ABSL_GUARDED_BY(mutex_) = true;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;

  // What to finish with once the rest is written.
  std::optional<Expected<void>> ending_ ABSL_GUARDED_BY(mutex_);
  bool broken_ ABSL_GUARDED_BY(mutex_) = false;
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace emend
