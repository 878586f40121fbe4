#include "engine/model/number_domain.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

namespace emend {
namespace {

// How many of the values in the labelled cases and in the sample Propose puts constants between.
constexpr std::size_t kLabelledPoints = 48;
constexpr std::size_t kSamplePoints = 32;

// Without a declared range, a proof covers every number that can be written.
Range ExactRange(const Input& input) {
  const int places = input.whole ? 0 : Decimal::kMaxDigits;
  const Decimal most = Decimal::Unit(Decimal::kMaxDigits) - Decimal::Unit(-places);
  return input.range().value_or(Range{-most, most, places});
}

// The least value that reaches the constant, and the least that exceeds it.
std::array<Decimal, 2> CutsOf(Decimal constant, Decimal step) {
  return {constant.Ceil(step), constant.Floor(step) + step};
}

Partition::Region RegionOf(Decimal low, Decimal high, const Range& likely) {
  Decimal near_low = std::max(low, likely.low).Ceil(likely.step());
  Decimal near_high = std::min(high, likely.high).Floor(likely.step());
  // Beyond the last limit, a value within a factor of two of it is more plausible than an extreme.
  if (low > likely.low && high >= likely.high && near_low > Decimal()) {
    near_high = std::min(near_high, near_low * 2);
  } else if (low <= likely.low && high < likely.high && near_high > Decimal()) {
    near_low = std::max(near_low, Decimal().Towards(near_high, 0.5).Floor(likely.step()));
  }
  if (near_low <= near_high) return {Value::Of(Roundest(near_low, near_high)), low, high};
  return {Value::Of(Roundest(low, high)), low, high, true};
}

// At most `count` of the distinct numbers, evenly spread by rank, in ascending order.
std::vector<Decimal> Quantiles(std::span<const Value* const> values, std::size_t count) {
  std::vector<Decimal> all;
  for (const Value* value : values) {
    if (value->is_number()) all.push_back(value->number());
  }
  std::ranges::sort(all);
  std::vector<Decimal> distinct;
  std::ranges::unique_copy(all, std::back_inserter(distinct));
  if (distinct.size() <= count) return distinct;
  distinct.clear();
  for (std::size_t i = 0; i < count; ++i)
    distinct.push_back(all[i * (all.size() - 1) / (count - 1)]);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  return distinct;
}

// For each gap between neighbouring points, adds the roundest constant at which the test tells its
// ends apart. With `halves`, it adds the roundest on either side of that too.
void AddConstantsBetween(std::span<const Decimal> points, Test test, Decimal step, bool halves,
                         std::set<Decimal>& constants) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Decimal shift = StartsAtConstant(test) ? step : Decimal();
    const Decimal low = points[i - 1] + shift;
    const Decimal high = points[i] - step + shift;
    if (low > high) continue;
    const Decimal middle = Roundest(low, high);
    constants.insert(middle);
    if (halves && low < middle) constants.insert(Roundest(low, middle - step));
    if (halves && middle < high) constants.insert(Roundest(middle + step, high));
  }
}

}  // namespace

Decimal Roundest(Decimal low, Decimal high) {
  if (low <= Decimal() && Decimal() <= high) return {};
  const Decimal middle = low.Towards(high, 0.5);
  for (int exponent = Decimal::kMaxDigits - 1; exponent >= -Decimal::kMaxDigits; --exponent) {
    if (Decimal::Unit(exponent) > std::max(high, -low)) continue;
    for (const Decimal unit : {Decimal::Unit(exponent) * 5, Decimal::Unit(exponent)}) {
      const Decimal below = middle.Floor(unit);
      const Decimal above = below + unit;
      if (below >= low && (above > high || middle - below <= above - middle)) return below;
      if (above <= high) return above;
    }
  }
  return low;
}

Range LikelyRange(const Vocabulary& vocabulary, InputId number) {
  const Input& input = vocabulary.inputs()[number];
  if (input.range()) return *input.range();
  Range range;
  for (const AtomId atom : input.atoms) {
    const Value& constant = vocabulary.atom(atom).constant;
    if (!constant.is_number()) continue;
    range.low = std::min(range.low, constant.number() * 2);
    range.high = std::max(range.high, constant.number() * 2);
    if (!input.whole) range.places = std::max(range.places, constant.number().places());
  }
  range.high = std::max(range.high, range.step() * 10);
  const Range exact = ExactRange(input);
  return {std::max(range.low, exact.low).Ceil(range.step()),
          std::min(range.high, exact.high).Floor(range.step()), range.places};
}

Test UsualTest(const Vocabulary& vocabulary, InputId number, bool lower) {
  // A use on the input itself outweighs all those on others.
  std::array<std::size_t, 5> weights{};
  for (AtomId id = 0; id < vocabulary.size(); ++id) {
    const Predicate& atom = vocabulary.atom(id);
    weights[static_cast<std::size_t>(atom.test)] += atom.input == number ? vocabulary.size() : 1;
  }
  const Test usual = lower ? Test::kAtLeast : Test::kLess;
  const Test other = lower ? Test::kAbove : Test::kAtMost;
  return weights[static_cast<std::size_t>(other)] > weights[static_cast<std::size_t>(usual)]
             ? other
             : usual;
}

std::optional<std::string> NumberDomain::Objection(const Vocabulary& vocabulary, InputId id,
                                                   const Value& value) const {
  const Input& input = vocabulary.inputs()[id];
  if (value.is_missing() || (value.is_null() && input.nullable)) return std::nullopt;
  if (!value.is_number()) {
    return fmt::format("'{}' is a number, not '{}'", input.name, value.ToString());
  }
  if (input.whole && value.number().places() > 0) {
    return fmt::format("'{}' is a whole number, not {}", input.name, value.ToString());
  }
  if (!input.range()) return std::nullopt;
  const Range range = *input.range();
  const bool inside = range.low <= value.number() && value.number() <= range.high;
  if (inside && value.number().places() <= range.places) return std::nullopt;
  return fmt::format("{} {} the range {}..{} of '{}'", value.ToString(),
                     inside ? "has more decimal places than" : "is outside",
                     range.low.ToString(range.places), range.high.ToString(range.places),
                     input.name);
}

Partition NumberDomain::Divide(const Vocabulary& vocabulary, InputId id) const {
  const Input& input = vocabulary.inputs()[id];
  const Range range = ExactRange(input);
  std::vector<Decimal> starts = {range.low};
  for (const AtomId atom_id : input.atoms) {
    const Predicate& atom = vocabulary.atom(atom_id);
    if (!atom.constant.is_number()) continue;
    const auto [reaching, exceeding] = CutsOf(atom.constant.number(), range.step());
    if (atom.test == Test::kEquals || StartsAtConstant(atom.test)) starts.push_back(reaching);
    if (!StartsAtConstant(atom.test)) starts.push_back(exceeding);
  }
  std::erase_if(starts, [&](Decimal start) { return start < range.low || start > range.high; });
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());

  Partition partition{.ordered = true};
  if (input.nullable) partition.regions.push_back({Value::Null()});
  const std::size_t first = partition.regions.size();
  const Range likely = LikelyRange(vocabulary, id);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Decimal high = i + 1 < starts.size() ? starts[i + 1] - range.step() : range.high;
    partition.regions.push_back(RegionOf(starts[i], high, likely));
  }
  const auto region_at = [&](Decimal cut) -> std::size_t {
    return first + (std::ranges::lower_bound(starts, cut) - starts.begin());
  };
  for (const AtomId atom_id : input.atoms) {
    const Predicate& atom = vocabulary.atom(atom_id);
    if (!atom.constant.is_number()) {
      partition.runs.push_back({0, atom.constant.is_null() ? first : 0});
      continue;
    }
    const auto [reaching, exceeding] = CutsOf(atom.constant.number(), range.step());
    const std::size_t cut = region_at(StartsAtConstant(atom.test) ? reaching : exceeding);
    if (atom.test == Test::kEquals) {
      partition.runs.push_back({region_at(reaching), cut});
    } else if (IsLowerLimit(atom.test)) {
      partition.runs.push_back({cut, partition.regions.size()});
    } else {
      partition.runs.push_back({first, cut});
    }
  }
  return partition;
}

std::vector<Predicate> NumberDomain::Propose(const Vocabulary& vocabulary, InputId id,
                                             std::span<const Value* const> labelled,
                                             std::span<const Value* const> sample) const {
  const Input& input = vocabulary.inputs()[id];
  std::set<Test> tests = {UsualTest(vocabulary, id, true), UsualTest(vocabulary, id, false)};
  std::set<Decimal> written;
  for (const AtomId atom : input.atoms) {
    if (!vocabulary.atom(atom).constant.is_number()) continue;
    tests.insert(vocabulary.atom(atom).test);
    written.insert(vocabulary.atom(atom).constant.number());
  }
  const std::vector<Decimal> spread = Quantiles(sample, kSamplePoints);
  std::vector<Decimal> points = Quantiles(labelled, kLabelledPoints);
  int places = LikelyRange(vocabulary, id).places;
  for (const Decimal point : points) places = std::max(places, point.places());
  for (const Decimal point : spread) places = std::max(places, point.places());
  const Decimal step = Decimal::Unit(-places);

  std::vector<Predicate> predicates;
  if (input.nullable && std::ranges::any_of(labelled, &Value::is_null))
    predicates.push_back({id, Test::kEquals, Value::Null()});
  for (const Test test : tests) {
    std::set<Decimal> constants = written;
    for (const Decimal constant : written) constants.insert({constant - step, constant + step});
    if (test == Test::kEquals) {
      constants.insert(points.begin(), points.end());
    } else {
      AddConstantsBetween(spread, test, step, false, constants);
      AddConstantsBetween(points, test, step, true, constants);
    }
    for (const Decimal constant : constants) predicates.push_back({id, test, Value::Of(constant)});
  }
  // A decision table's numbers have no last place, so no `>=` can stand in for a `>`.
  std::set<Decimal> edges = written;
  if (input.nullable && !input.whole) edges.insert(points.begin(), points.end());
  for (const Decimal constant : edges) {
    for (const Test test : {Test::kLess, Test::kAtMost, Test::kAbove, Test::kAtLeast}) {
      predicates.push_back({id, test, Value::Of(constant)});
    }
  }
  // A file may not mention a number that its input cannot have.
  std::erase_if(predicates, [&](const Predicate& each) {
    return input.range() && Objection(vocabulary, id, each.constant).has_value();
  });
  return predicates;
}

}  // namespace emend
