#include "server/sessions/request.h"

#include <fmt/core.h>

#include <new>

namespace emend {

Error SessionNotFound(std::string_view id) {
  return {Code::kNotFound, "SESSION_NOT_FOUND",
          fmt::format("there is no session '{:.80}'; check the id, and that this is the server or "
                      "journal that created it",
                      id)};
}

Error BadLink() {
  return {Code::kUnauthenticated, "BAD_LINK",
          "this link was revoked, or its session is gone or is another one; ask for a new link"};
}

Error ErrorOf(const std::exception& exception) {
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return {Code::kResourceExhausted, "OUT_OF_MEMORY",
            "the server ran out of memory; give it more, or send it smaller files"};
  }
  return {Code::kInternal, "INTERNAL",
          std::string("emend has a fault, please report it: ") + exception.what()};
}

Error ShuttingDown() {
  return {Code::kUnavailable, "SHUTTING_DOWN", "the server is shutting down; try again shortly"};
}

}  // namespace emend
