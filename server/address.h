#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>

#include "engine/logic/error.h"

namespace emend {

// A place to listen on.
struct Address {
  // Reads HOST:PORT, with an IPv6 host in brackets, and resolves the host to one IP address.
  static Expected<Address> Resolve(std::string_view text);

  // With the IP address for a host, and the given port.
  std::string WithPort(int bound_port) const;

  std::string host;  // As it was written, without brackets.
  std::string ip;
  int port = 0;
  bool loopback = false;
  sockaddr_storage socket{};
};

// The contents of the PEM files.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

}  // namespace emend
