#include "engine/learn/search/cheapest.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/learn/search/beam.h"
#include "engine/learn/search/exact.h"
#include "engine/learn/search/loosenings.h"
#include "engine/learn/search/rebuild.h"

namespace emend {
namespace {

constexpr std::size_t kSmallTheoryNodes = 80;
constexpr std::size_t kFewObstacles = 4;

bool IsNewRule(const Edit& edit) { return edit.kind == EditKind::kAddRule; }

Cheapest FromBeam(const EditSpace& space, const Sample& sample, const BeamOptions& options,
                  const std::stop_token& stop) {
  const auto [attempts, out_of_work] = BeamSearch(space, sample, options, stop);
  Cheapest cheapest{.out_of_effort = out_of_work};
  if (attempts.empty()) return cheapest;
  cheapest.best = std::ranges::min_element(attempts, {}, &Attempt::error)->revision;
  for (const Attempt& attempt : attempts) {
    if (attempt.error == 0) cheapest.repairs.push_back(attempt.revision);
  }
  return cheapest;
}

// Has the solver finish a part of the best revision for less than the whole costs.
bool Undercut(const EditSpace& space, const Sample& sample, Revision part, Rigour rigour,
              Cheapest& cheapest, const std::stop_token& stop) {
  const int max_cost = cheapest.repairs.empty() ? std::numeric_limits<int>::max()
                                                : space.Cost(cheapest.best) - space.Cost(part) - 1;
  Completion completion =
      CompleteExactly(Sketch(space, std::move(part)), sample, max_cost, rigour, stop);
  if (completion.revision) {
    cheapest.best = std::move(*completion.revision);
    cheapest.repairs = {cheapest.best};
  }
  return completion.proved;
}

// Several new rules may be one threshold spelled out.
void TryThresholds(const EditSpace& space, const Sample& sample, Cheapest& cheapest,
                   const std::stop_token& stop) {
  const bool found = !cheapest.repairs.empty();
  if (found && std::ranges::count_if(cheapest.best, IsNewRule) < 2) return;
  BeamOptions options{.new_rules = false};
  if (found) options.max_cost = space.Cost(cheapest.best);
  options.bundles = [&](const Revision& revision) {
    std::vector<Bundle> bundles = Loosenings(space, revision);
    for (Bundle& bundle : bundles) bundle.cost = space.Cost(bundle.edits);
    return bundles;
  };
  Cheapest loosened = FromBeam(space, sample, options, stop);
  if (!loosened.repairs.empty()) cheapest = std::move(loosened);
}

// In a large theory, small edits that help by chance crowd a new rule out of the beam. So new rules
// get a beam of their own. At the same cost, the repair with the shorter description leads.
void TryNewRules(const EditSpace& space, const Sample& sample, Cheapest& cheapest,
                 const std::stop_token& stop) {
  if (cheapest.repairs.empty()) return;
  const BeamOptions options{.max_cost = space.Cost(cheapest.best), .edits_to_rules = false};
  std::vector<Revision> repairs = FromBeam(space, sample, options, stop).repairs;
  if (repairs.empty()) return;
  if (space.Cost(repairs.front()) == options.max_cost) {
    for (Revision& repair : cheapest.repairs) {
      if (std::ranges::find(repairs, repair) == repairs.end()) repairs.push_back(std::move(repair));
    }
  }
  std::ranges::stable_sort(repairs, {}, [&](const Revision& each) { return space.Bits(each); });
  cheapest.best = repairs.front();
  cheapest.repairs = std::move(repairs);
}

}  // namespace

Cheapest FindCheapest(const EditSpace& space, const Sample& sample, Rigour rigour,
                      const std::stop_token& stop) {
  Cheapest cheapest = FromBeam(space, sample, {}, stop);
  // The beam tries every single edit, so it cannot miss a repair that costs 1.
  cheapest.proved =
      !cheapest.repairs.empty() && space.Cost(cheapest.best) <= 2 && !cheapest.out_of_effort;
  if (cheapest.proved || stop.stop_requested()) return cheapest;
  TryNewRules(space, sample, cheapest, stop);
  if (!cheapest.out_of_effort) TryThresholds(space, sample, cheapest, stop);

  if (cheapest.repairs.empty()) rigour = Rigour::kThorough;
  // A new rule can explain anything, so it is what the beam falls back on when it is lost.
  Revision trusted = cheapest.best;
  const bool suspect = std::erase_if(trusted, IsNewRule) > 0 || cheapest.repairs.empty();
  const bool whole =
      rigour == Rigour::kThorough || space.theory().nodes().size() <= kSmallTheoryNodes;
  if (whole) cheapest.proved = Undercut(space, sample, {}, rigour, cheapest, stop);
  if (suspect && !cheapest.proved && !(whole && trusted.empty())) {
    Undercut(space, sample, std::move(trusted), rigour, cheapest, stop);
  }
  if (!cheapest.repairs.empty() || cheapest.out_of_effort) return cheapest;
  const std::optional<Revision> rebuilt = Rebuild(space, sample, stop);
  if (!rebuilt) return cheapest;
  auto obstacles = sample.Misfits(Apply(space.theory(), cheapest.best), kFewObstacles + 1);
  if (obstacles.size() > kFewObstacles) obstacles.clear();
  return {.repairs = {*rebuilt}, .best = *rebuilt, .obstacles = std::move(obstacles)};
}

}  // namespace emend
