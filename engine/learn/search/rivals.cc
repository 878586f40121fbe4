#include "engine/learn/search/rivals.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/learn/search/neighbourhood.h"
#include "engine/learn/search/new_rules.h"

namespace emend {
namespace {

constexpr int kExtraCost = 1;
constexpr std::size_t kLongestDrawnRule = 8;

// Substitutes for one edit that are alike in cost and kind: a random few, and the weight of all.
struct Stratum {
  std::vector<Edit> edits;
  std::size_t seen = 0;
  double weight = 0;
};

// Keyed by cost first. Negated literals are kept apart, so that the few atoms that hold in a sparse
// case are not drowned by the many that do not.
using Strata = std::map<std::tuple<int, EditKind, bool>, Stratum>;

Strata FindSubstitutes(const EditSpace& space, const Sample& sample, Revision others, int max_cost,
                       std::size_t size, Random& random, const std::stop_token& stop) {
  const Sketch sketch(space, std::move(others));
  Scorecard score(sketch.theory(), {&sample});
  Strata strata;
  const auto keep = [&](const Edit& edit, double copies) {
    const int cost = space.Cost(edit);
    if (cost > max_cost) return;
    const bool negated = edit.literal.kind != Literal::Kind::kConstant && edit.literal.negated;
    Stratum& stratum = strata[{cost, edit.kind, negated}];
    stratum.weight += copies * std::exp2(-space.Bits(edit));
    if (++stratum.seen <= size) {
      stratum.edits.push_back(edit);
    } else if (const std::size_t slot = random.Below(stratum.seen); slot < size) {
      stratum.edits[slot] = edit;
    }
  };
  for (const ConceptId id : score.Suspects()) {
    if (stop.stop_requested()) break;
    const Influence influence = score.InfluenceOf(id);
    if (!influence.can_cure_all) continue;
    Neighbourhood(sketch, score, id, influence).ForEachFitting([&](const Edit& edit) {
      keep(edit, 1);
      return !stop.stop_requested();
    });
    NewRules rules(sketch, score, id, influence);
    for (std::size_t length = 1; length <= kLongestDrawnRule && !stop.stop_requested() &&
                                 space.NewRuleCost(id, length) <= max_cost;
         ++length) {
      const NewRules::Draw draw = rules.DrawFitting(length, size, random);
      for (const Edit& rule : draw.rules) keep(rule, draw.population / draw.rules.size());
      if (!draw.rules.empty())
        max_cost = std::min(max_cost, space.NewRuleCost(id, length) + kExtraCost);
    }
  }
  return strata;
}

// The repair without an edit that it does not need, or with a cheaper one in its place.
std::optional<Revision> Improve(const EditSpace& space, const Revision& repair, std::size_t index,
                                const Strata& strata) {
  if (strata.empty() || std::get<0>(strata.begin()->first) >= space.Cost(repair[index])) {
    return std::nullopt;
  }
  return With(Without(repair, index), strata.begin()->second.edits.front());
}

void AddSwaps(const EditSpace& space, const Revision& repair, std::size_t index,
              const Strata& strata, std::vector<Rival>& rivals) {
  const int own_cost = space.Cost(repair[index]);
  double total = 0;
  std::size_t ties = 0;
  for (const auto& [key, stratum] : strata) {
    total += stratum.weight;
    if (std::get<0>(key) == own_cost) ties += stratum.seen;
  }
  if (ties <= 1 && repair[index].kind != EditKind::kAddRule) return;  // The edit is settled.
  const Revision others = Without(repair, index);
  for (const auto& [key, stratum] : strata) {
    for (const Edit& edit : stratum.edits) {
      rivals.push_back({With(others, edit), stratum.weight / total / stratum.edits.size(),
                        std::get<0>(key) == own_cost});
    }
  }
}

// Light rivals are dropped at random, and those that stay carry their weight.
void Thin(std::vector<Rival>& rivals, std::size_t size, Random& random) {
  if (rivals.size() <= size) return;
  const std::size_t cheapest = std::ranges::count(rivals, true, &Rival::cheapest);
  double total = 0;
  for (const Rival& rival : rivals) total += rival.weight;
  std::vector<Rival> kept;
  for (Rival& rival : rivals) {
    // A quarter of the places go to the cheapest whatever their weight, since they decide whether
    // there is a question to ask at all.
    const double chance = std::min(
        1.0, 0.75 * size * rival.weight / total + (rival.cheapest ? 0.25 * size / cheapest : 0));
    constexpr std::size_t kGrain = 1 << 20;
    if (!kept.empty() && random.Below(kGrain) >= chance * kGrain) continue;
    if (!kept.empty()) rival.weight /= chance;
    kept.push_back(std::move(rival));
  }
  rivals = std::move(kept);
}

}  // namespace

std::size_t PoolSize(const Theory& theory) {
  constexpr std::size_t kNodesPerPool = 2'000'000;
  return std::clamp<std::size_t>(kNodesPerPool / (theory.nodes().size() + 1), 8, 384);
}

std::vector<Rival> FindRivals(const EditSpace& space, const Sample& sample,
                              std::vector<Revision> repairs, Random& random,
                              const std::stop_token& stop) {
  const std::size_t size = PoolSize(space.theory());
  std::vector<Rival> swaps;
  for (std::size_t index = 0; index < repairs.front().size() && !stop.stop_requested();) {
    const Revision& repair = repairs.front();
    std::optional<Revision> better = Without(repair, index);
    Strata strata;
    if (!sample.Misfits(Apply(space.theory(), *better), 1).empty()) {
      strata = FindSubstitutes(space, sample, std::move(*better),
                               space.Cost(repair[index]) + kExtraCost, size, random, stop);
      better = Improve(space, repair, index, strata);
    }
    if (better) {
      repairs = {std::move(*better)};
      swaps.clear();
      index = 0;
    } else {
      AddSwaps(space, repair, index++, strata, swaps);
    }
  }
  // A repair that no single swap reaches weighs as much as an average one.
  std::vector<Rival> rivals;
  const double average =
      1.0 / std::max<std::size_t>(std::ranges::count(swaps, true, &Rival::cheapest), 1);
  for (Revision& repair : repairs) {
    const auto twin = std::ranges::find(swaps, repair, &Rival::revision);
    rivals.push_back({std::move(repair), twin == swaps.end() ? average : twin->weight});
    if (twin != swaps.end()) swaps.erase(twin);
  }
  rivals.insert(rivals.end(), std::move_iterator(swaps.begin()), std::move_iterator(swaps.end()));
  Thin(rivals, size, random);
  return rivals;
}

}  // namespace emend
