#pragma once

#include <string>
#include <tl/expected.hpp>

#include "emend/v1/error.pb.h"

namespace emend::client {

// Failures are values. Tell them apart by `reason`, never by `message`.
template <typename T>
using ErrorOr = tl::expected<T, v1::Error>;

// The reasons that the library itself gives. All others come from the server or the oracle.
inline constexpr char kUnreachable[] = "UNREACHABLE";  // No server answered, or it stayed away.
inline constexpr char kCallFailed[] = "CALL_FAILED";   // gRPC or a proxy ended the call.
inline constexpr char kStopped[] = "STOPPED";          // The caller asked to stop.

// An error with the status code UNKNOWN, such as an oracle returns to end a run.
tl::unexpected<v1::Error> Failure(std::string reason, std::string message);

}  // namespace emend::client
