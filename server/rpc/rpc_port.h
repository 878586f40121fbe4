#pragma once

#include <memory>
#include <optional>

#include "server/address.h"

namespace emend {

struct Backend;

// Serves emend.v1.RevisionService over gRPC, with the standard health and reflection services.
class RpcPort {
 public:
  // The backend must outlive the port.
  static Expected<std::unique_ptr<RpcPort>> Start(const Address& address,
                                                  const std::optional<TlsIdentity>& tls,
                                                  Backend& backend);

  // Call it after the backend has drained. A client that does not read its last messages gets a
  // few seconds.
  virtual ~RpcPort() = default;

  // As bound.
  virtual int port() const = 0;
  // Tells load balancers to send nothing more.
  virtual void ReportUnhealthy() = 0;
};

}  // namespace emend
