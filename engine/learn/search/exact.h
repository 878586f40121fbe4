#pragma once

#include <optional>
#include <stop_token>

#include "engine/learn/search/edit_space.h"
#include "engine/logic/sample.h"

namespace emend {

// How hard the solver tries: briefly at every question, or thoroughly once at the end.
enum class Rigour { kQuick, kThorough };

struct Completion {
  std::optional<Revision> revision;
  // Nothing cheaper exists; with no revision, nothing within the cost that was allowed.
  bool proved = false;
};

// Finds, by SAT, the cheapest edits that make a sketch fit the sample, for at most `max_cost`. In a
// large theory only the rules nearest to a wrong case may change. The effort is bounded.
Completion CompleteExactly(const Sketch& sketch, const Sample& sample, int max_cost, Rigour rigour,
                           const std::stop_token& stop);

}  // namespace emend
