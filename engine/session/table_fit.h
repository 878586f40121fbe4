#pragma once

#include <optional>
#include <stop_token>

#include "engine/session/ledger.h"

namespace emend {

// The whole of a session that asks nobody: fits the rules to its table. Nothing if it was stopped.
std::optional<Status> FitSession(const Ledger& ledger, const std::stop_token& stop);

}  // namespace emend
