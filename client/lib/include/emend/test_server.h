#pragma once

#include <memory>
#include <string>

#include "emend/connection.h"

namespace emend {
class Server;
}

namespace emend::client {

struct TestServerOptions {
  // A SQLite file, with which sessions outlast Stop. By default they are only in memory.
  std::string journal = "off";
  std::string token;
};

// A real server in this process, on a free loopback port, for the tests of projects that use emend.
// It is in a library of its own, emend::test_server.
class TestServer {
 public:
  explicit TestServer(TestServerOptions options = {});
  ~TestServer();

  // Starts the server if it is not running.
  ErrorOr<Connection> Connect();

  // To try a client against an outage. The server comes back on the same port.
  void Stop();
  ErrorOr<void> Start();

  // HOST:PORT, once it has started.
  const std::string& address() const { return address_; }

 private:
  TestServerOptions options_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Server> server_;
};

}  // namespace emend::client
