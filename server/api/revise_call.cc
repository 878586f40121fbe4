#include "server/api/revise_call.h"

#include <utility>

#include "server/api/requests.h"
#include "server/api/views.h"

namespace emend {
namespace {

constexpr std::chrono::milliseconds kHold(20);

tl::unexpected<Error> OutOfTurn(std::string message) {
  return Fail(Code::kInvalidArgument, "INVALID_REQUEST", std::move(message));
}

// Whether it is only this answer's fault, so that the stream can go on.
bool IsRefusal(const Error& error) {
  return error.code == Code::kInvalidArgument || error.code == Code::kResourceExhausted;
}

bool GetsReceipt(const v1::ReviseRequest& request) {
  return request.has_answer() || request.has_pace();
}

}  // namespace

void ReviseCall::Start(std::string_view authorization) {
  backend_.Admit(authorization, [self = shared_from_this()](Expected<Grant> grant) {
    static_cast<ReviseCall&>(*self).OnAdmitted(std::move(grant));
  });
}

void ReviseCall::OnAdmitted(Expected<Grant> grant) {
  const MutexLock lock(mutex_);
  if (ending_) return;
  auto slot = grant.and_then([&](const Grant&) { return backend_.TakeStream(); });
  if (slot) {
    grant_ = std::move(*grant);
    slot_ = std::move(*slot);
  } else {
    End(Fail(slot.error()));
  }
  Pump();
}

void ReviseCall::OnRead(Expected<Incoming> message) {
  MutexLock lock(mutex_);
  reading_ = false;
  if (ending_) return;
  Expected<Request> request = !message      ? Fail(message.error())
                              : id_.empty() ? Opening((*message)->get())
                                            : Answering((*message)->get());
  if (!request) {
    End(Fail(request.error()));
    return Pump();
  }
  serving_ = std::move(*message);
  request->done = [self = shared_from_this()](const Expected<void>& outcome) {
    static_cast<ReviseCall&>(*self).OnServed(outcome);
  };
  lock.Unlock();
  backend_.Submit(grant_, id_, std::move(*request));
}

void ReviseCall::OnHalfClosed() {
  const MutexLock lock(mutex_);
  reading_ = false;
  half_closed_ = true;
  if (id_.empty()) End(OutOfTurn("the stream ended before its first message"));
  Pump();
}

void ReviseCall::OnWritten(bool ok) {
  if (!ok) OnCancelled();
  const MutexLock lock(mutex_);
  writing_ = false;
  Pump();
}

void ReviseCall::OnCancelled() {
  const MutexLock lock(mutex_);
  broken_ = true;
  End(Fail(Code::kCancelled, "CANCELLED", "the caller has gone"));
  Pump();
}

void ReviseCall::OnShutdown() {
  const MutexLock lock(mutex_);
  if (id_.empty()) End(Fail(ShuttingDown()));
  Pump();
}

bool ReviseCall::Observe(const SessionCopy& copy) {
  const MutexLock lock(mutex_);
  if (ending_) return false;
  Note(copy);
  const bool goes_on = !ending_;
  watching_ = goes_on;
  Pump();
  return goes_on;
}

void ReviseCall::Lose(const Error& error) {
  const MutexLock lock(mutex_);
  watching_ = false;
  End(Fail(error));
  Pump();
}

Clock::time_point ReviseCall::deadline() const {
  const MutexLock lock(mutex_);
  return hold_until_.value_or(Clock::time_point::max());
}

void ReviseCall::OnDecided(const SessionCopy& copy, const Decision& decision) {
  const MutexLock lock(mutex_);
  Acknowledge(decision);
  if (ending_) return;
  // With several questions open, the next answer may be there already, and should not wait.
  if (copy.session().pace().open_questions == 1) hold_until_ = Clock::now() + kHold;
  Note(copy);
}

void ReviseCall::OnServed(const Expected<void>& outcome) {
  const MutexLock lock(mutex_);
  if (!outcome && GetsReceipt(serving_->get()) && IsRefusal(outcome.error())) {
    Acknowledge({.refusal = outcome.error()});
  } else if (!outcome) {
    End(outcome);
  }
  serving_ = nullptr;
  Pump();
}

void ReviseCall::Acknowledge(const Decision& decision) {
  const v1::ReviseRequest& message = serving_->get();
  if (message.has_answer()) backend_.CountAnswer(decision);
  Show(message.answer().question_id(), decision, receipt_.emplace());
}

void ReviseCall::Note(const SessionCopy& copy) {
  const State state = copy.status().state;
  const std::int64_t revision = copy.session().event_count();
  const bool is_first = shown_revision_ < 0;
  computing_ = copy.computing();
  if (is_first) hold_until_ = Clock::now() + kHold;
  if (hold_until_ && (!computing_ || Clock::now() >= *hold_until_)) hold_until_.reset();
  if (!is_first && (computing_ || (revision == shown_revision_ && state == shown_state_))) return;

  shown_revision_ = revision;
  shown_state_ = state;
  news_ = std::make_unique<ArenaMessage<v1::ReviseResponse>>();
  (has_written_ ? ShowWithoutSignature : ShowWhole)(copy, view_, *news_->get().mutable_session());
  if (state == State::kSucceeded || state == State::kCancelled) End({});
}

void ReviseCall::End(Expected<void> outcome) {
  if (!ending_) ending_ = std::move(outcome);
  hold_until_.reset();
}

void ReviseCall::Pump() {
  if (finished_ || writing_) return;
  if (half_closed_ && !computing_) End({});
  WriteOrFinish();
  // Reading any sooner would also make gRPC send its flow-control update in a packet of its own.
  if (slot_ && !ending_ && !half_closed_ && !reading_ && !serving_ && !receipt_ && !writing_) {
    reading_ = true;
    transport_.Read();
  }
}

void ReviseCall::WriteOrFinish() {
  std::unique_ptr<ArenaMessage<v1::ReviseResponse>> response;
  writing_ = !broken_ && !hold_until_ && (receipt_ || news_);
  if (writing_) {
    has_written_ = true;
    response = news_ ? std::move(news_) : std::make_unique<ArenaMessage<v1::ReviseResponse>>();
    if (receipt_) *response->get().mutable_receipt() = *receipt_;
    receipt_.reset();
  }
  // An answer under way still gets its receipt, if anybody is there to read it. Only a success can
  // share a packet with the last message.
  finished_ = ending_ && (broken_ || !serving_) && (!writing_ || *ending_);
  if (finished_) {
    slot_.reset();
    backend_.Record("Revise", id_, *ending_ ? nullptr : &ending_->error(), start_);
    if (watching_) backend_.sessions.Unwatch(id_, this);
    writing_ ? transport_.WriteAndSucceed(response->get()) : transport_.Finish(*ending_);
  } else if (writing_) {
    transport_.Write(response->get());
  }
}

Expected<Request> ReviseCall::Opening(const v1::ReviseRequest& message) {
  Expected<View> view = message.has_create() ? ViewOf(message.create()) : ViewOf(message.attach());
  if (!view) return Fail(view.error());
  view_ = std::move(*view);
  Request request;
  if (message.has_create()) {
    auto id = IdFor(message.create(), grant_);
    if (!id) return Fail(id.error());
    id_ = std::move(*id);
    request = RequestFor(message.create());
  } else if (message.has_attach() && !message.attach().session_id().empty()) {
    id_ = message.attach().session_id();
  } else {
    return OutOfTurn("a stream has to start with `create`, or with `attach` and a session's id");
  }
  request.watcher = shared_from_this();
  return request;
}

Expected<Request> ReviseCall::Answering(const v1::ReviseRequest& message) {
  if (!GetsReceipt(message)) {
    return OutOfTurn(
        "after its first message a stream takes only answers and paces; open another stream");
  }
  Request request = message.has_pace() ? RequestFor(message.pace()) : RequestFor(message.answer());
  request.report = [this](const SessionCopy& copy, const Decision& decision) {
    OnDecided(copy, decision);
    return Expected<void>();
  };
  return request;
}

}  // namespace emend
