#pragma once

#include <stop_token>
#include <vector>

#include "engine/learn/search/exact.h"
#include "engine/logic/sample.h"

namespace emend {

struct Cheapest {
  // Repairs of the lowest cost found that fit every case, fewest edits first. There may be none.
  std::vector<Revision> repairs;
  // The first repair, or failing that the revision that comes nearest.
  Revision best;
  bool proved = false;         // No repair is cheaper.
  bool out_of_effort = false;  // With more, there might have been a repair.
  // If the repair is a last resort: the few cases without which a small one would have done.
  std::vector<std::uint32_t> obstacles;
};

// The beam proposes, and the solver looks for anything cheaper that the beam has missed. If quick,
// it does so only where that is cheap or the beam's answer is suspect.
Cheapest FindCheapest(const EditSpace& space, const Sample& sample, Rigour rigour,
                      const std::stop_token& stop);

}  // namespace emend
