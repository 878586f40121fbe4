#include "engine/learn/search/rivals.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/learn/search/neighbourhood.h"
#include "engine/learn/search/new_rules.h"

namespace emend {
namespace {

constexpr int kExtraCost = 2;
constexpr std::size_t kMostEditsToPair = 6;
constexpr std::size_t kLongestDrawnRule = 8;

// Substitutes for one edit that are alike in cost, kind and length: a random few, and the weight of
// all.
struct Stratum {
  std::vector<Edit> edits;
  std::size_t seen = 0;
  double weight = 0;
};

// Keyed by cost first. Negated literals are kept apart, so that the few atoms that hold in a sparse
// case are not drowned by the many that do not.
using Strata = std::map<std::tuple<int, EditKind, std::size_t, bool>, Stratum>;

Strata FindSubstitutes(const EditSpace& space, const Sample& sample, Revision others, int max_cost,
                       std::size_t size, Random& random, const std::stop_token& stop) {
  const Sketch sketch(space, std::move(others));
  Scorecard score(sketch.theory(), sample);
  Strata strata;
  const auto keep = [&](const Edit& edit, double copies) {
    const int cost = space.Cost(edit);
    if (cost > max_cost) return;
    const bool negated = edit.literal.kind != Literal::Kind::kConstant && edit.literal.negated;
    Stratum& stratum =
        strata[{cost, edit.kind, edit.body.size() + edit.conclusions.size(), negated}];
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
    Neighbourhood(sketch, score, id, influence).ForEachFitting([&](const Edit& edit, NodeId) {
      keep(edit, 1);
      return !stop.stop_requested();
    });
    NewRules rules(sketch, score, id, influence);
    for (std::size_t length = 1; length <= kLongestDrawnRule && !stop.stop_requested() &&
                                 space.NewRuleCost(id, length) <= max_cost;
         ++length) {
      const NewRules::Draw draw = rules.DrawFitting(length, size, random);
      for (const Edit& rule : draw.rules) keep(rule, draw.population / draw.rules.size());
      if (!draw.rules.empty()) max_cost = std::min(max_cost, space.NewRuleCost(id, length) + 1);
    }
  }
  return strata;
}

double TotalWeight(const Strata& strata) {
  double total = 0;
  for (const auto& [key, stratum] : strata) total += stratum.weight;
  return total;
}

// Collects the rivals of one repair that have a single edit in place of one or two of its own.
class Swaps {
 public:
  Swaps(const EditSpace& space, const Sample& sample, const Revision& repair, Random& random,
        const std::stop_token& stop)
      : space_(space), sample_(sample), repair_(repair), random_(random), stop_(stop) {}

  // Ends early with a cheaper repair, if it comes upon one.
  std::optional<Revision> Collect() {
    std::vector<double> weights;  // Of each edit with its substitutes.
    for (std::size_t i = 0; i < repair_.size(); ++i) {
      Revision others = Without(repair_, i);
      if (sample_.Misfits(Apply(space_.theory(), others), 1).empty()) return others;
      const Strata strata = Substitutes(others, kExtraCost);
      if (auto cheaper = Cheaper(others, strata)) return cheaper;
      weights.push_back(std::max(TotalWeight(strata), std::exp2(-space_.Bits(repair_[i]))));
      if (!IsSettled(repair_[i], strata)) Enter(others, strata, i + 1, weights.back());
    }
    for (std::size_t j = 0; j < repair_.size() && repair_.size() <= kMostEditsToPair; ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const Revision others = Without(Without(repair_, j), i);
        const Strata strata = Substitutes(others, 1);
        if (auto cheaper = Cheaper(others, strata)) return cheaper;
        Enter(others, strata, 0, weights[i] * weights[j]);
      }
    }
    return std::nullopt;
  }

  std::vector<Rival> rivals;

 private:
  int Room(const Revision& others) const { return space_.Cost(repair_) - space_.Cost(others); }

  Strata Substitutes(const Revision& others, int extra_cost) {
    if (stop_.stop_requested()) return {};
    return FindSubstitutes(space_, sample_, others, Room(others) + extra_cost,
                           PoolSize(space_.theory()), random_, stop_);
  }

  std::optional<Revision> Cheaper(const Revision& others, const Strata& strata) const {
    if (strata.empty() || std::get<0>(strata.begin()->first) >= Room(others)) return std::nullopt;
    return With(others, strata.begin()->second.edits.front());
  }

  bool IsSettled(const Edit& edit, const Strata& strata) const {
    std::size_t ties = 0;
    for (const auto& [key, stratum] : strata) {
      if (std::get<0>(key) == space_.Cost(edit)) ties += stratum.seen;
    }
    return ties <= 1;
  }

  void Enter(const Revision& others, const Strata& strata, std::size_t contest, double scale) {
    for (const auto& [key, stratum] : strata) {
      for (const Edit& edit : stratum.edits) {
        rivals.push_back({With(others, edit), contest,
                          stratum.weight / scale / stratum.edits.size(),
                          std::get<0>(key) == Room(others)});
      }
    }
  }

  const EditSpace& space_;
  const Sample& sample_;
  const Revision& repair_;
  Random& random_;
  const std::stop_token& stop_;
};

// Makes the weights of each contest sum to 1.
void Normalise(std::vector<Rival>& rivals) {
  std::map<std::size_t, double> totals;
  for (const Rival& rival : rivals) totals[rival.contest] += rival.weight;
  for (Rival& rival : rivals) rival.weight /= totals[rival.contest];
}

bool IsOneSwapApart(const Revision& a, const Revision& b) {
  Revision differences;
  std::ranges::set_symmetric_difference(a, b, std::back_inserter(differences));
  return a.size() == b.size() && differences.size() == 2;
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
  std::vector<Rival> swaps;
  while (true) {
    Swaps collector(space, sample, repairs.front(), random, stop);
    std::optional<Revision> cheaper = collector.Collect();
    swaps = std::move(collector.rivals);
    if (!cheaper) break;
    repairs = {std::move(*cheaper)};
  }
  // The repairs that no single swap reaches have a contest of their own with the first.
  std::vector<Rival> rivals;
  for (const Revision& repair : repairs) {
    if (IsOneSwapApart(repair, repairs.front())) continue;
    const double odds = std::exp2(space.Bits(repairs.front()) - space.Bits(repair));
    rivals.push_back({repair, 0, rivals.empty() ? 1 : std::min(odds, 1.0) / repairs.size()});
  }
  rivals.insert(rivals.end(), std::move_iterator(swaps.begin()), std::move_iterator(swaps.end()));
  Normalise(rivals);
  Thin(rivals, PoolSize(space.theory()), random);
  return rivals;
}

}  // namespace emend
