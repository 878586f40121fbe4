#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "emend/connection.h"
#include "emend/v1/service.grpc.pb.h"

namespace emend::client {

// What the unary calls and the streams of a Connection share.
class Channel {
 public:
  explicit Channel(ConnectionOptions options);

  // Waits for the first attempt to connect.
  ErrorOr<void> Reach();
  // Lets a broken channel reconnect, which takes a thread that polls.
  void AwaitRecovery(std::chrono::milliseconds at_most);

  v1::RevisionService::Stub& stub() { return *stub_; }
  const ConnectionOptions& options() const { return options_; }
  // Adds the token, and the id by which a load balancer routes.
  void Address(grpc::ClientContext& context, const std::string& session_id) const;

 private:
  ConnectionOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::RevisionService::Stub> stub_;
};

v1::Error ErrorOf(const grpc::Status& status);
// Whether the same call may work later: the server, its journal or the way there is down.
bool IsOutage(const v1::Error& error);

// Paces the attempts during one outage.
class Backoff {
 public:
  explicit Backoff(const ConnectionOptions& options);

  // How long to wait before the next attempt, or the error with which to give up.
  ErrorOr<std::chrono::milliseconds> Next(const v1::Error& cause);

 private:
  const ConnectionOptions* options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::milliseconds delay_{20};
};

}  // namespace emend::client
