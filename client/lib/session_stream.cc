#include "emend/session_stream.h"

#include <grpcpp/alarm.h>
#include <grpcpp/support/client_callback.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "client/lib/channel.h"

namespace emend::client {

// At any time between Start and OnClosed there is either one call or one alarm, and only its
// callbacks reach the listener. That is why those come one at a time.
class SessionStream::Core {
 public:
  Core(std::shared_ptr<Channel> channel, Listener* listener)
      : channel_(std::move(channel)), listener_(listener) {}

  void Start(v1::ReviseRequest opening);
  void Send(v1::Answer answer);
  void Close();
  void AwaitClosed();

 private:
  class Call;
  // It is shared with the call that writes it, since a receipt may come before that has ended.
  using Outgoing = std::shared_ptr<const v1::ReviseRequest>;

  // These need the lock.
  void Dial();
  void WriteNext();
  bool IsNews(const v1::Session& session);
  void Acknowledge(const v1::Receipt& receipt);

  void OnWritten(bool ok);
  void OnResponse(v1::ReviseResponse& response);
  void OnHangUp();
  void OnCallDone(const grpc::Status& status);
  void OnAlarm();
  void Finish(std::optional<v1::Error> error);

  const std::shared_ptr<Channel> channel_;
  Listener* const listener_;

  std::mutex mutex_;
  std::condition_variable closed_;
  bool running_ = false;
  bool closing_ = false;
  std::unique_ptr<Call> call_;
  std::unique_ptr<grpc::Alarm> alarm_;
  std::optional<Backoff> backoff_;  // Set during an outage.

  v1::GetSessionRequest attachment_;
  Outgoing creation_;  // Until the session is known to exist.
  std::deque<Outgoing> unacknowledged_;
  std::string answered_id_;

  // Of the session that the listener saw last.
  std::int64_t revision_ = -1;
  v1::SessionState state_ = v1::SESSION_STATE_UNSPECIFIED;
  std::string question_id_;
};

class SessionStream::Core::Call
    : public grpc::ClientBidiReactor<v1::ReviseRequest, v1::ReviseResponse> {
 public:
  explicit Call(Core* core) : core_(core) {}

  void OnWriteDone(bool ok) override { core_->OnWritten(ok); }
  void OnReadDone(bool ok) override {
    if (!ok) return core_->OnHangUp();
    core_->OnResponse(response);
    StartRead(&response);
  }
  void OnDone(const grpc::Status& status) override { core_->OnCallDone(status); }

  grpc::ClientContext context;
  Outgoing writing;  // Null between writes.
  v1::ReviseResponse response;
  bool open = true;
  std::size_t sent = 0;  // How many of the unacknowledged answers this call has carried.

 private:
  Core* core_;
};

void SessionStream::Core::Start(v1::ReviseRequest opening) {
  const std::lock_guard lock(mutex_);
  if (opening.has_create()) {
    attachment_.set_session_id(opening.create().session_id());
    attachment_.set_view(opening.create().view());
    attachment_.set_show_progress(opening.create().show_progress());
    attachment_.set_participant(opening.create().participant());
    creation_ = std::make_shared<v1::ReviseRequest>(std::move(opening));
  } else {
    attachment_ = opening.attach();
  }
  running_ = true;
  Dial();
}

void SessionStream::Core::Dial() {
  call_ = std::make_unique<Call>(this);
  call_->writing = creation_;
  if (!creation_) {
    auto attach = std::make_shared<v1::ReviseRequest>();
    *attach->mutable_attach() = attachment_;
    call_->writing = std::move(attach);
  }
  channel_->Address(call_->context, attachment_.session_id());
  channel_->stub().async()->Revise(&call_->context, call_.get());
  call_->AddHold();  // Send starts writes from outside the reactions.
  call_->StartWrite(call_->writing.get());
  call_->StartRead(&call_->response);
  call_->StartCall();
}

void SessionStream::Core::Send(v1::Answer answer) {
  auto request = std::make_shared<v1::ReviseRequest>();
  *request->mutable_answer() = std::move(answer);
  const std::lock_guard lock(mutex_);
  unacknowledged_.push_back(std::move(request));
  WriteNext();
}

void SessionStream::Core::WriteNext() {
  if (!call_ || !call_->open || call_->writing || call_->sent == unacknowledged_.size()) return;
  call_->writing = unacknowledged_[call_->sent++];
  call_->StartWrite(call_->writing.get());
}

void SessionStream::Core::OnWritten(bool ok) {
  if (!ok) return;  // The read fails too, and ends the call.
  const std::lock_guard lock(mutex_);
  call_->writing = nullptr;
  WriteNext();
}

void SessionStream::Core::Acknowledge(const v1::Receipt& receipt) {
  if (call_->sent == 0) return;
  if (!receipt.has_refusal()) answered_id_ = unacknowledged_.front()->answer().question_id();
  unacknowledged_.pop_front();
  --call_->sent;
}

// Attaching again shows the session again, perhaps from before an answer that is on its way.
bool SessionStream::Core::IsNews(const v1::Session& session) {
  const std::string& id = session.question().id();
  if (session.revision() < revision_) return false;
  if (session.revision() == revision_ && session.state() == state_ && id == question_id_) {
    return false;
  }
  const auto answers_it = [&](const Outgoing& sent) { return sent->answer().question_id() == id; };
  if (session.has_question() &&
      (id == answered_id_ || std::ranges::any_of(unacknowledged_, answers_it))) {
    return false;
  }
  revision_ = session.revision();
  state_ = session.state();
  question_id_ = id;
  return true;
}

void SessionStream::Core::OnResponse(v1::ReviseResponse& response) {
  bool news = false;
  {
    const std::lock_guard lock(mutex_);
    creation_.reset();
    if (response.has_receipt()) Acknowledge(response.receipt());
    // A server whose journal is down still shows sessions, so that alone ends no outage.
    if (response.has_receipt() || unacknowledged_.empty()) backoff_.reset();
    news = response.has_session() && IsNews(response.session());
  }
  if (response.has_receipt()) listener_->OnReceipt(response.receipt());
  if (news) listener_->OnSession(std::move(*response.mutable_session()));
}

void SessionStream::Core::OnHangUp() {
  const std::lock_guard lock(mutex_);
  call_->open = false;
  call_->RemoveHold();
}

void SessionStream::Core::OnCallDone(const grpc::Status& status) {
  const v1::Error cause =
      ErrorOf(status.ok() ? grpc::Status(grpc::UNAVAILABLE, "the stream ended early") : status);
  std::unique_lock lock(mutex_);
  call_.reset();
  const bool ended = state_ == v1::SESSION_STATE_SUCCEEDED || state_ == v1::SESSION_STATE_CANCELLED;
  const bool begins = !backoff_;
  if (begins) backoff_.emplace(channel_->options());
  const auto delay = IsOutage(cause) ? backoff_->Next(cause) : tl::unexpected(cause);
  const bool done = ended || closing_;
  lock.unlock();
  if (done) return Finish(std::nullopt);
  if (!delay) return Finish(delay.error());
  if (begins) listener_->OnOutage(cause);

  lock.lock();
  alarm_ = std::make_unique<grpc::Alarm>();
  const auto wait = closing_ ? std::chrono::milliseconds(0) : *delay;
  alarm_->Set(std::chrono::system_clock::now() + wait, [this](bool /*expired*/) { OnAlarm(); });
}

void SessionStream::Core::OnAlarm() {
  std::unique_lock lock(mutex_);
  alarm_.reset();
  if (!closing_) return Dial();
  lock.unlock();
  Finish(std::nullopt);
}

void SessionStream::Core::Finish(std::optional<v1::Error> error) {
  listener_->OnClosed(std::move(error));
  const std::lock_guard lock(mutex_);
  running_ = false;
  closed_.notify_all();
}

void SessionStream::Core::Close() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closing_, true)) return;
  if (call_) call_->context.TryCancel();
  if (alarm_) alarm_->Cancel();
}

void SessionStream::Core::AwaitClosed() {
  std::unique_lock lock(mutex_);
  closed_.wait(lock, [this] { return !running_; });
}

SessionStream::SessionStream(const Connection& connection, Listener* listener)
    : core_(std::make_unique<Core>(connection.channel_, listener)) {}

SessionStream::~SessionStream() {
  core_->Close();
  core_->AwaitClosed();
}

void SessionStream::Create(v1::CreateSessionRequest request) {
  if (request.session_id().empty()) request.set_session_id(NewSessionId());
  v1::ReviseRequest opening;
  *opening.mutable_create() = std::move(request);
  core_->Start(std::move(opening));
}

void SessionStream::Attach(v1::GetSessionRequest request) {
  v1::ReviseRequest opening;
  *opening.mutable_attach() = std::move(request);
  core_->Start(std::move(opening));
}

void SessionStream::Send(v1::Answer answer) { core_->Send(std::move(answer)); }

void SessionStream::Close() { core_->Close(); }

}  // namespace emend::client
