#include "server/sessions/request.h"

#include <fmt/core.h>

namespace emend {

Error SessionNotFound(std::string_view id) {
  return {Code::kNotFound, "SESSION_NOT_FOUND",
          fmt::format("there is no session '{:.80}'; check the id, and that this is the server or "
                      "journal that created it",
                      id)};
}

Error ShuttingDown() {
  return {Code::kUnavailable, "SHUTTING_DOWN", "the server is shutting down; try again shortly"};
}

}  // namespace emend
