#include "server/api/revise_call.h"

#include <utility>

#include "server/api/requests.h"
#include "server/api/views.h"

namespace emend {
namespace {

constexpr std::chrono::milliseconds kHold(20);
constexpr std::size_t kMaxUnsentReceipts = 16;

tl::unexpected<Error> OutOfTurn(std::string message) {
  return Fail(Code::kInvalidArgument, "INVALID_REQUEST", std::move(message));
}

// Whether it is only this answer's fault, so that the stream can go on.
bool IsRefusal(const Error& error) {
  return error.code == Code::kInvalidArgument || error.code == Code::kResourceExhausted;
}

}  // namespace

void ReviseCall::Start(std::string_view authorization) {
  backend_.Admit(authorization, [self = shared_from_this()](Expected<Grant> grant) {
    static_cast<ReviseCall&>(*self).OnAdmitted(std::move(grant));
  });
}

void ReviseCall::OnAdmitted(Expected<Grant> grant) {
  std::unique_lock lock(mutex_);
  if (ending_) return;
  auto slot = grant.and_then([&](const Grant&) { return backend_.TakeStream(); });
  if (slot) {
    grant_ = std::move(*grant);
    slot_ = std::move(*slot);
  } else {
    End(Fail(slot.error()));
  }
  Pump(std::move(lock));
}

void ReviseCall::OnRead(Expected<v1::ReviseRequest> request) {
  std::unique_lock lock(mutex_);
  reading_ = false;
  if (request) {
    incoming_ = std::move(*request);
  } else {
    End(Fail(request.error()));
  }
  Pump(std::move(lock));
}

void ReviseCall::OnHalfClosed() {
  std::unique_lock lock(mutex_);
  reading_ = false;
  half_closed_ = true;
  if (id_.empty()) End(OutOfTurn("the stream ended before its first message"));
  Pump(std::move(lock));
}

void ReviseCall::OnWritten(bool ok) {
  if (!ok) OnCancelled();
  std::unique_lock lock(mutex_);
  writing_ = false;
  Pump(std::move(lock));
}

void ReviseCall::OnCancelled() {
  std::unique_lock lock(mutex_);
  broken_ = true;
  End(Fail(Code::kCancelled, "CANCELLED", "the caller has gone"));
  Pump(std::move(lock));
}

void ReviseCall::OnShutdown() {
  std::unique_lock lock(mutex_);
  if (id_.empty()) End(Fail(ShuttingDown()));
  Pump(std::move(lock));
}

bool ReviseCall::Observe(const SessionCopy& copy) {
  std::unique_lock lock(mutex_);
  if (ending_) return false;
  Note(copy);
  const bool goes_on = !ending_;
  watching_ = goes_on;
  Pump(std::move(lock));
  return goes_on;
}

void ReviseCall::Lose(const Error& error) {
  std::unique_lock lock(mutex_);
  watching_ = false;
  End(Fail(error));
  Pump(std::move(lock));
}

Clock::time_point ReviseCall::deadline() const {
  const std::lock_guard lock(mutex_);
  return hold_until_.value_or(Clock::time_point::max());
}

void ReviseCall::OnDecided(const SessionCopy& copy, const Decision& decision) {
  backend_.CountAnswer(decision);
  const std::lock_guard lock(mutex_);
  Show(serving_.answer().question_id(), decision, receipts_.emplace_back());
  if (ending_) return;
  hold_until_ = Clock::now() + kHold;
  Note(copy);
}

void ReviseCall::OnServed(const Expected<void>& outcome) {
  std::unique_lock lock(mutex_);
  is_serving_ = false;
  if (!outcome && serving_.has_answer() && IsRefusal(outcome.error())) {
    const Decision refused{.refusal = outcome.error()};
    backend_.CountAnswer(refused);
    Show(serving_.answer().question_id(), refused, receipts_.emplace_back());
  } else if (!outcome) {
    End(outcome);
  }
  serving_.Clear();
  Pump(std::move(lock));
}

void ReviseCall::Note(const SessionCopy& copy) {
  const State state = copy.status().state;
  const std::int64_t revision = copy.session().revision();
  const bool is_first = shown_revision_ < 0;
  computing_ = copy.computing();
  if (is_first) hold_until_ = Clock::now() + kHold;
  if (hold_until_ && (!computing_ || Clock::now() >= *hold_until_)) hold_until_.reset();
  if (!is_first && (computing_ || (revision == shown_revision_ && state == shown_state_))) return;

  shown_revision_ = revision;
  shown_state_ = state;
  if (!news_) news_ = std::make_unique<v1::Session>();
  (is_first ? ShowWhole : ShowWithoutSignature)(copy, view_, *news_);
  if (state == State::kSucceeded || state == State::kCancelled) End({});
}

void ReviseCall::End(Expected<void> outcome) {
  if (!ending_) ending_ = std::move(outcome);
  hold_until_.reset();
}

void ReviseCall::Pump(std::unique_lock<std::mutex> lock) {
  if (finished_) return;
  std::optional<Request> request = TakeRequest();
  if (half_closed_ && !incoming_ && !is_serving_ && !computing_) End({});
  if (slot_ && !ending_ && !reading_ && !incoming_ && !half_closed_) {
    reading_ = true;
    transport_.Read();
  }
  if (!writing_) WriteOrFinish();
  lock.unlock();
  if (request) backend_.Submit(grant_, id_, std::move(*request));
}

void ReviseCall::WriteOrFinish() {
  v1::ReviseResponse response;
  writing_ = TakeResponse(response);
  // An answer under way still gets its receipt, if anybody is there to read it.
  const bool nothing_follows = ending_ && (broken_ || (!is_serving_ && receipts_.empty()));
  // Only a success can share a packet with the last message.
  finished_ = nothing_follows && (!writing_ || *ending_);
  if (finished_) {
    slot_.reset();
    backend_.Record("Revise", id_, *ending_ ? nullptr : &ending_->error(), start_);
    if (watching_) backend_.sessions.Unwatch(id_, this);
    writing_ ? transport_.WriteAndSucceed(response) : transport_.Finish(*ending_);
  } else if (writing_) {
    transport_.Write(response);
  }
}

std::optional<Request> ReviseCall::TakeRequest() {
  if (ending_ || !incoming_ || is_serving_ || receipts_.size() >= kMaxUnsentReceipts) {
    return std::nullopt;
  }
  serving_ = std::move(*incoming_);
  incoming_.reset();
  Expected<Request> request = id_.empty() ? Opening() : Answering();
  if (!request) {
    End(Fail(request.error()));
    return std::nullopt;
  }
  is_serving_ = true;
  request->done = [self = shared_from_this()](const Expected<void>& outcome) {
    static_cast<ReviseCall&>(*self).OnServed(outcome);
  };
  return std::move(*request);
}

Expected<Request> ReviseCall::Opening() {
  Request request;
  if (serving_.has_create()) {
    auto id = IdFor(serving_.create(), grant_);
    if (!id) return Fail(id.error());
    id_ = std::move(*id);
    view_ = serving_.create().view();
    request = RequestFor(serving_.create());
  } else if (serving_.has_attach() && !serving_.attach().session_id().empty()) {
    id_ = serving_.attach().session_id();
    view_ = serving_.attach().view();
  } else {
    return OutOfTurn("a stream has to start with `create`, or with `attach` and a session's id");
  }
  request.watcher = shared_from_this();
  return request;
}

Expected<Request> ReviseCall::Answering() {
  if (!serving_.has_answer()) {
    return OutOfTurn("after its first message a stream takes only answers; open another stream");
  }
  Request request = RequestFor(serving_.answer());
  request.report = [this](const SessionCopy& copy, const Decision& decision) {
    OnDecided(copy, decision);
    return Expected<void>();
  };
  return request;
}

// The session goes with the last receipt, so that no question is shown ahead of its answer's.
bool ReviseCall::TakeResponse(v1::ReviseResponse& response) {
  if (broken_ || hold_until_ || (receipts_.empty() && !news_)) return false;
  if (!receipts_.empty()) {
    *response.mutable_receipt() = std::move(receipts_.front());
    receipts_.erase(receipts_.begin());
  }
  if (receipts_.empty()) response.set_allocated_session(news_.release());
  return true;
}

}  // namespace emend
