#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "server/api/handler.h"
#include "server/http/connect.h"
#include "server/http/host_policy.h"

namespace emend::http {

// What is known of a request before its body. A missing header is empty.
struct RequestHead {
  std::string_view verb;
  std::string_view path;
  std::string_view host;
  std::optional<std::string_view> origin;
  std::string_view content_type;
  Caller caller;
};

// The response, or else the method to call with the body.
using Route = std::variant<HttpResponse, const Method*>;

Route RouteRequest(const RequestHead& head, const HostPolicy& hosts, const Handler& handler);

}  // namespace emend::http
