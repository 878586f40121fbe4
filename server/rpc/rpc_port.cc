#include "server/rpc/rpc_port.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>

#include <mutex>
#include <stop_token>
#include <utility>

#include "emend/v1/service.grpc.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "proto/convert/error.h"
#include "server/api/handler.h"
#include "server/api/revise_call.h"

namespace emend {
namespace {

using Context = grpc::CallbackServerContext;

constexpr std::chrono::seconds kGrace(2);
// A stream may be silent for hours while a person thinks. Pings keep it alive through firewalls,
// and find the clients that have vanished.
constexpr int kKeepaliveMs = 60'000;
constexpr int kKeepaliveTimeoutMs = 60'000;
constexpr int kShortestClientPingMs = 5'000;

grpc::Status StatusOf(const Expected<void>& outcome) {
  if (outcome) return grpc::Status::OK;
  const v1::Error error = ToProto(outcome.error());
  return {static_cast<grpc::StatusCode>(error.code()), error.message(), StatusDetailsOf(error)};
}

std::string AuthorizationOf(const Context& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

// Reactors only move messages, and delete themselves when gRPC is done with them.

class UnaryReactor final : public grpc::ServerUnaryReactor {
 public:
  std::stop_token gone() const { return gone_.get_token(); }

  void OnCancel() override { gone_.request_stop(); }
  void OnDone() override { delete this; }

 private:
  std::stop_source gone_;
};

class ReviseReactor final : public grpc::ServerBidiReactor<v1::ReviseRequest, v1::ReviseResponse>,
                            public ReviseCall::Transport {
  using Reactor = grpc::ServerBidiReactor<v1::ReviseRequest, v1::ReviseResponse>;

 public:
  ReviseReactor(Backend& backend, const Context& context, const std::stop_token& shutdown)
      : call_(std::make_shared<ReviseCall>(backend, *this)) {
    call_->Start(AuthorizationOf(context));
    on_shutdown_.emplace(shutdown, [call = call_] { call->OnShutdown(); });
  }

  void Read(v1::ReviseRequest* request) override { StartRead(request); }
  void Write(const v1::ReviseResponse* response) override { StartWrite(response); }
  void Finish(const Expected<void>& outcome) override { Reactor::Finish(StatusOf(outcome)); }

  void OnReadDone(bool ok) override { call_->OnRead(ok); }
  void OnWriteDone(bool ok) override { call_->OnWritten(ok); }
  void OnCancel() override { call_->OnCancelled(); }
  void OnDone() override { delete this; }

 private:
  const std::shared_ptr<ReviseCall> call_;
  std::optional<std::stop_callback<std::function<void()>>> on_shutdown_;
};

class Service final : public v1::RevisionService::CallbackService {
 public:
  explicit Service(Backend& backend) : backend_(backend), handler_(backend) {}

  void EndStreams() { shutdown_.request_stop(); }

  ReviseReactor* Revise(Context* context) override {
    return new ReviseReactor(backend_, *context, shutdown_.get_token());
  }

#define EMEND_UNARY(Name)                                                            \
  grpc::ServerUnaryReactor* Name(Context* context, const v1::Name##Request* request, \
                                 v1::Name##Response* response) override {            \
    return Unary(*context, *request, *response);                                     \
  }
  EMEND_UNARY(CreateSession)
  EMEND_UNARY(GetSession)
  EMEND_UNARY(ListSessions)
  EMEND_UNARY(CancelSession)
  EMEND_UNARY(DeleteSession)
  EMEND_UNARY(RestartSession)
  EMEND_UNARY(AnswerQuestion)
  EMEND_UNARY(WaitSession)
  EMEND_UNARY(AddFacts)
  EMEND_UNARY(ListFacts)
  EMEND_UNARY(ExportFacts)
  EMEND_UNARY(AmendFact)
  EMEND_UNARY(RetractFacts)
  EMEND_UNARY(Undo)
  EMEND_UNARY(Evaluate)
  EMEND_UNARY(CreateLink)
  EMEND_UNARY(RevokeLinks)
#undef EMEND_UNARY

 private:
  UnaryReactor* Unary(const Context& context, const Handler::Message& request,
                      Handler::Message& response) {
    auto* reactor = new UnaryReactor;
    handler_.Call({AuthorizationOf(context), reactor->gone()}, request, response,
                  [reactor](const Expected<void>& outcome) { reactor->Finish(StatusOf(outcome)); });
    return reactor;
  }

  Backend& backend_;
  Handler handler_;
  std::stop_source shutdown_;
};

void PrepareGrpc() {
  // Debian's Abseil would check every lock inside gRPC for cycles.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::health::v1::HealthCheckRequest::descriptor();  // Reflection describes only what is linked.
}

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->certificate});
  return grpc::SslServerCredentials(options);
}

class GrpcPort final : public RpcPort {
 public:
  explicit GrpcPort(Backend& backend) : service_(backend) {}
  ~GrpcPort() override {
    if (!server_) return;
    service_.EndStreams();
    server_->Shutdown(std::chrono::system_clock::now() + kGrace);
    server_->Wait();
  }

  bool Listen(const Address& address, const std::optional<TlsIdentity>& tls) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address.WithPort(address.port), CredentialsFor(tls), &port_);
    builder.RegisterService(&service_);
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               kShortestClientPingMs);
    server_ = builder.BuildAndStart();
    if (!server_) return false;
    server_->GetHealthCheckService()->SetServingStatus(v1::RevisionService::service_full_name(),
                                                       true);
    return true;
  }

  int port() const override { return port_; }
  void ReportUnhealthy() override { server_->GetHealthCheckService()->Shutdown(); }

 private:
  Service service_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace

Expected<std::unique_ptr<RpcPort>> RpcPort::Start(const Address& address,
                                                  const std::optional<TlsIdentity>& tls,
                                                  Backend& backend) {
  static std::once_flag prepared;
  std::call_once(prepared, PrepareGrpc);
  auto port = std::make_unique<GrpcPort>(backend);
  if (port->Listen(address, tls)) return port;
  return Fail(Code::kUnavailable, "CANNOT_LISTEN",
              "cannot listen on " + address.WithPort(address.port) + "; choose another port");
}

}  // namespace emend
