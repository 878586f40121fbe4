#include "server/rpc/reactors.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include <climits>
#include <memory>
#include <optional>
#include <utility>

#include "proto/convert/error.h"
#include "server/api/handler.h"
#include "server/api/revise_call.h"

namespace emend {
namespace {

using Message = google::protobuf::Message;
using Serializer = grpc::SerializationTraits<Message>;

grpc::Status StatusOf(const Expected<void>& outcome) {
  if (outcome) return grpc::Status::OK;
  const v1::Error error = ToProto(outcome.error());
  return {static_cast<grpc::StatusCode>(error.code()), error.message(), StatusDetailsOf(error)};
}

std::string AuthorizationOf(const grpc::CallbackServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

// A message can take many times its size in memory, and nothing may throw into gRPC.
// The catch runs once the message has been freed.
template <typename T>
Expected<std::unique_ptr<ArenaMessage<T>>> Parse(grpc::ByteBuffer& bytes, const T& prototype) try {
  auto message = std::make_unique<ArenaMessage<T>>(prototype);
  if (Serializer::Deserialize(&bytes, &message->get()).ok()) return message;
  return Fail(Code::kInvalidArgument, "INVALID_REQUEST",
              "the message is not a valid " + prototype.GetTypeName() +
                  "; check that its strings are UTF-8");
} catch (const std::exception& exception) {
  return Fail(ErrorOf(exception));
}

// False if the message passes protobuf's limit of 2 GiB. gRPC's serializer would measure it twice.
bool Serialize(const Message& message, grpc::ByteBuffer& bytes) {
  const std::size_t size = message.ByteSizeLong();
  if (size > INT_MAX) return false;
  grpc_slice memory = grpc_slice_malloc(size);
  message.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(memory));
  const grpc::Slice slice(memory, grpc::Slice::STEAL_REF);
  grpc::ByteBuffer(&slice, 1).Swap(&bytes);
  return true;
}

const Message& PrototypeOf(const google::protobuf::Descriptor* type) {
  return *google::protobuf::MessageFactory::generated_factory()->GetPrototype(type);
}

class UnaryReactor final : public Reactor {
 public:
  UnaryReactor(Backend& backend, std::string authorization,
               const google::protobuf::MethodDescriptor& method)
      : backend_(backend),
        method_(method),
        caller_{std::move(authorization), gone_.get_token()},
        response_(PrototypeOf(method.output_type()).New()) {
    backend_.Admit(caller_.authorization, [this](const Expected<Grant>& grant) {
      grant ? StartRead(&bytes_) : Refuse(grant.error());
    });
  }

  void OnReadDone(bool ok) override {
    if (!ok) return Refuse({Code::kInvalidArgument, "INVALID_REQUEST", "the call has no request"});
    auto request = Parse(bytes_, PrototypeOf(method_.input_type()));
    if (!request) return Refuse(request.error());
    request_ = std::move(*request);
    Handler(backend_).Call(caller_, request_->get(), *response_,
                           [this](const Expected<void>& outcome) { Respond(outcome); });
  }
  void OnCancel() override { gone_.request_stop(); }
  void OnDone() override { delete this; }

 private:
  void Refuse(const Error& error) {
    backend_.Record(method_.name(), "", &error, start_);
    Finish(StatusOf(Fail(error)));
  }

  void Respond(const Expected<void>& outcome) {
    if (!outcome) return Finish(StatusOf(outcome));
    if (Serialize(*response_, bytes_)) return StartWriteAndFinish(&bytes_, {}, grpc::Status::OK);
    Finish(StatusOf(Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
                         "the response passes the limit of 2 GiB; ask for it in pages")));
  }

  Backend& backend_;
  const google::protobuf::MethodDescriptor& method_;
  const Clock::time_point start_ = Clock::now();
  std::stop_source gone_;
  const Caller caller_;
  grpc::ByteBuffer bytes_;
  std::unique_ptr<ArenaMessage<Message>> request_;
  const std::unique_ptr<Message> response_;
};

class ReviseReactor final : public Reactor, public ReviseCall::Transport {
 public:
  ReviseReactor(Backend& backend, const std::string& authorization, const std::stop_token& shutdown)
      : call_(std::make_shared<ReviseCall>(backend, *this)) {
    call_->Start(authorization);
    on_shutdown_.emplace(shutdown, [call = call_] { call->OnShutdown(); });
  }

  void Read() override { StartRead(&incoming_); }
  // A session is never near 2 GiB, as its files are limited.
  void Write(const v1::ReviseResponse& response) override {
    Serialize(response, outgoing_);
    StartWrite(&outgoing_);
  }
  void WriteAndSucceed(const v1::ReviseResponse& response) override {
    Serialize(response, outgoing_);
    StartWriteAndFinish(&outgoing_, {}, grpc::Status::OK);
  }
  void Finish(const Expected<void>& outcome) override { Reactor::Finish(StatusOf(outcome)); }

  void OnReadDone(bool ok) override {
    if (!ok) return call_->OnHalfClosed();
    call_->OnRead(Parse(incoming_, v1::ReviseRequest::default_instance()));
  }
  void OnWriteDone(bool ok) override {
    outgoing_.Clear();
    call_->OnWritten(ok);
  }
  void OnCancel() override { call_->OnCancelled(); }
  void OnDone() override { delete this; }

 private:
  const std::shared_ptr<ReviseCall> call_;
  grpc::ByteBuffer incoming_;
  grpc::ByteBuffer outgoing_;
  std::optional<std::stop_callback<std::function<void()>>> on_shutdown_;
};

}  // namespace

Reactor* NewUnaryReactor(Backend& backend, const grpc::CallbackServerContext& context,
                         const google::protobuf::MethodDescriptor& method) {
  return new UnaryReactor(backend, AuthorizationOf(context), method);
}

Reactor* NewReviseReactor(Backend& backend, const grpc::CallbackServerContext& context,
                          const std::stop_token& shutdown) {
  return new ReviseReactor(backend, AuthorizationOf(context), shutdown);
}

}  // namespace emend
