#pragma once

#include "tests/bench/load/script.h"

namespace emend::bench {

// The longest that one of the script's sessions waits for its first question, in milliseconds,
// while more sessions than the server has workers are fitting a table that no rules fit.
double LongestWaitBesideHeavySessions(const client::Connection& connection, const Script& script);

}  // namespace emend::bench
