#pragma once

#include <functional>
#include <limits>
#include <stop_token>
#include <vector>

#include "engine/learn/search/edit_space.h"
#include "engine/learn/search/scorecard.h"

namespace emend {

// A revision, and how it does on a sample.
struct Attempt {
  Revision revision;
  int cost = 0;
  double bits = 0;
  int misfits = 0;
  int error = 0;
};

// Edits that are made together and charged as one.
struct Bundle {
  Revision edits;
  int cost = 0;
  double bits = 0;
};

struct BeamOptions {
  std::size_t width = 10;
  int max_cost = std::numeric_limits<int>::max();
  // It gives up after this much more cost without a new lowest error.
  int patience = 12;
  std::size_t max_work = 1'500'000'000;  // In words looked at.
  bool unit_costs = false;               // Every edit costs 1.
  bool new_rules = true;
  bool edits_to_rules = true;
  // More moves from a revision. They are priced by making them, so they should be few.
  std::function<std::vector<Bundle>(const Revision&)> bundles;
  // Given each attempt that is kept; it returns whether that is worth extending.
  std::function<bool(const Attempt&)> promising;
};

struct BeamResult {
  std::vector<Attempt> attempts;  // All that were kept, by cost and then by error.
  bool out_of_work = false;
};

// For each cost in turn, keeps the few revisions of that cost with the lowest error, and extends
// them by every edit that puts something right. It stops at the first cost at which one fits.
//
// It is quick and usually finds a cheapest repair, but it misses edits that help only together.
BeamResult BeamSearch(const EditSpace& space, const Sample& sample, const BeamOptions& options,
                      const std::stop_token& stop);

}  // namespace emend
