#pragma once

#include <vector>

#include "engine/learn/search/beam.h"

namespace emend {

// The moves that turn "all of these conditions" into "all but k of them", for one rule or for all
// the rules of a name at once. Each costs 1. A theory with very many rules has none.
std::vector<Bundle> Loosenings(const EditSpace& space, const Revision& revision);

}  // namespace emend
