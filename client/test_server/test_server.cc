#include "emend/test_server.h"

#include <utility>

#include "proto/convert/error.h"
#include "server/server.h"

namespace emend::client {

TestServer::TestServer(TestServerOptions options) : options_(std::move(options)) {}

TestServer::~TestServer() = default;

ErrorOr<Connection> TestServer::Connect() {
  return Start().and_then(
      [this] { return Connection::Open({.address = address_, .token = options_.token}); });
}

void TestServer::Stop() { server_.reset(); }

ErrorOr<void> TestServer::Start() {
  if (server_) return {};
  auto server = Server::Start({.listen = address_,
                               .http = "off",
                               .journal = options_.journal,
                               .token = options_.token,
                               .log_level = "off"});
  if (!server) return tl::unexpected(ToProto(server.error()));
  server_ = std::move(*server);
  address_ = server_->address();
  return {};
}

}  // namespace emend::client
