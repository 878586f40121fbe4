#include "server/http/router.h"

#include <absl/strings/ascii.h>

#include <string>

#include "server/http/page_files.h"

namespace emend::http {
namespace {

HttpResponse Refuse(int status, Code code, const char* reason, const char* message) {
  return ErrorResponse(Error{code, reason, message, {}}, status);
}

const char* ContentTypeOf(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

const PageFile* FindPageFile(std::string_view path) {
  if (!path.starts_with('/')) return nullptr;
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  for (const PageFile& file : PageFiles()) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

bool IsJson(std::string_view content_type) {
  const std::string type(content_type.substr(0, content_type.find_first_of("; ")));
  return absl::AsciiStrToLower(type) == "application/json";
}

Route RouteCall(const RequestHead& head, const Method* method) {
  if (head.verb != "POST") {
    return Refuse(405, Code::kInvalidArgument, "WRONG_HTTP_METHOD", "a call has to be a POST");
  }
  // Also a second guard against other sites: their pages cannot send this type without our leave.
  if (!IsJson(head.content_type)) {
    return Refuse(415, Code::kInvalidArgument, "NOT_JSON",
                  "a call needs the header `Content-Type: application/json`");
  }
  return method;
}

HttpResponse Metrics(const Caller& caller, const Handler& handler) {
  if (!handler.HasFullAccess(caller)) {
    return Refuse(401, Code::kUnauthenticated, "TOKEN_NEEDED",
                  "the metrics need the access token, as `Authorization: Bearer TOKEN`");
  }
  return {200, "text/plain; version=0.0.4; charset=utf-8", handler.MetricsText()};
}

}  // namespace

Route RouteRequest(const RequestHead& head, const HostPolicy& hosts, const Handler& handler) {
  if (const Expected<void> checked = hosts.Check(head.host, head.origin); !checked) {
    return ErrorResponse(checked.error());
  }
  if (const Method* method = FindMethod(head.path)) return RouteCall(head, method);
  if (head.verb == "GET" || head.verb == "HEAD") {
    if (head.path == "/metrics") return Metrics(head.caller, handler);
    if (const PageFile* file = FindPageFile(head.path)) {
      return HttpResponse{200, ContentTypeOf(file->name), std::string(file->content)};
    }
  }
  return Refuse(404, Code::kNotFound, "UNKNOWN_PATH",
                "there is no such path; this port has GET /, GET /metrics and, for each unary "
                "method, POST /emend.v1.RevisionService/METHOD");
}

}  // namespace emend::http
