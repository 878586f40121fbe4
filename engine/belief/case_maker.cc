#include "engine/belief/case_maker.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "engine/belief/bits.h"

namespace emend {

CaseMaker::CaseMaker(const Vocabulary& vocabulary, Numbers numbers)
    : vocabulary_(vocabulary),
      numbers_(numbers),
      partitions_(vocabulary.inputs().size()),
      usual_(partitions_.size()),
      ranges_(partitions_.size()) {
  for (InputId id = 0; id < partitions_.size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    if (input.is_flag()) continue;
    if (input.is_number()) ranges_[id] = LikelyRange(vocabulary, id);
    partitions_[id] = Domain::Of(input).Divide(vocabulary, id);
    const std::vector<Partition::Region>& regions = partitions_[id].regions;
    for (std::size_t region = 0; region < regions.size(); ++region) {
      if (!regions[region].unusual) usual_[id].push_back(region);
    }
    if (usual_[id].empty()) usual_[id].push_back(0);
  }
}

Value CaseMaker::ValueIn(InputId input, const Partition::Region& region, Random& random) const {
  if (numbers_ == Numbers::kRound || !region.low || region.unusual) return region.value;
  const Range& range = ranges_[input];
  const Decimal low = std::max(*region.low, range.low).Ceil(range.step());
  const Decimal high = std::min(*region.high, range.high).Floor(range.step());
  const Decimal between = low.Towards(high, Uniform(random)).Floor(range.step());
  const std::array choices = {low, high, between, between};
  return Value::Of(std::clamp(choices[random.Below(choices.size())], low, high));
}

Value CaseMaker::AnyValue(InputId input, Random& random) const {
  if (vocabulary_.inputs()[input].is_flag()) return Value::Of(random.OneIn(2));
  const std::size_t region = usual_[input][random.Below(usual_[input].size())];
  return ValueIn(input, partitions_[input].regions[region], random);
}

Record CaseMaker::Make(Random& random) const {
  constexpr std::array kDensities = {0.5, 0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98};
  const double density = kDensities[random.Below(kDensities.size())];
  Record record(partitions_.size());
  for (InputId id = 0; id < record.size(); ++id) {
    if (vocabulary_.inputs()[id].is_flag()) {
      record.SetTruth(id, Uniform(random) < density);
    } else {
      record.Set(id, AnyValue(id, random));
    }
  }
  return record;
}

void CaseMaker::Change(Record& record, InputId input, Random& random) const {
  const bool is_flag = vocabulary_.inputs()[input].is_flag();
  record.Set(input, is_flag ? Value::Of(!record.true_inputs()[input]) : AnyValue(input, random));
}

Record CaseMaker::Near(Record record, std::size_t changes, Random& random) const {
  for (; changes > 0 && !partitions_.empty(); --changes) {
    Change(record, random.Below(partitions_.size()), random);
  }
  return record;
}

Record CaseMaker::Complete(Record record, Random& random) const {
  for (InputId id = 0; id < partitions_.size() && record.has_missing(); ++id) {
    if (record[id].is_missing()) record.Set(id, AnyValue(id, random));
  }
  return record;
}

Record CaseMaker::Meeting(std::span<const Literal> literals, Record near, Random& random) const {
  for (const Literal literal : literals) {
    const InputId id = vocabulary_.atom(literal.id).input;
    if (vocabulary_.inputs()[id].is_flag()) {
      near.SetTruth(id, !literal.negated);
      continue;
    }
    const auto fits = [&](const Value& value) {
      return std::ranges::all_of(literals, [&](Literal each) {
        const Predicate& atom = vocabulary_.atom(each.id);
        return atom.input != id || atom.Holds(value) != each.negated;
      });
    };
    if (fits(near[id])) continue;
    const std::vector<Partition::Region>& regions = partitions_[id].regions;
    std::vector<std::size_t> fitting;
    std::ranges::copy_if(usual_[id], std::back_inserter(fitting),
                         [&](std::size_t region) { return fits(regions[region].value); });
    if (fitting.empty()) continue;
    const auto above = std::ranges::find_if(
        fitting, [&](std::size_t region) { return regions[region].value > near[id]; });
    const std::size_t region = !partitions_[id].ordered ? fitting[random.Below(fitting.size())]
                               : above == fitting.end() ? fitting.back()
                                                        : *above;
    near.Set(id, ValueIn(id, regions[region], random));
  }
  return near;
}

Record CaseMaker::Decode(const Case& atoms, Record near, Random& random) const {
  for (InputId id = 0; id < partitions_.size(); ++id) {
    const Input& input = vocabulary_.inputs()[id];
    if (input.is_flag()) {
      near.SetTruth(id, atoms[input.atoms.front()]);
      continue;
    }
    const auto fits = [&](const Value& value) {
      return !value.is_missing() && std::ranges::all_of(input.atoms, [&](AtomId atom) {
        return vocabulary_.atom(atom).Holds(value) == atoms[atom];
      });
    };
    if (fits(near[id])) continue;
    const Partition& partition = partitions_[id];
    for (std::size_t region = 0; region < partition.regions.size(); ++region) {
      std::size_t i = 0;
      const auto inside = [&](Partition::Run run) {
        return run.begin <= region && region < run.end;
      };
      while (i < input.atoms.size() && inside(partition.runs[i]) == atoms[input.atoms[i]]) ++i;
      if (i < input.atoms.size()) continue;
      near.Set(id, ValueIn(id, partition.regions[region], random));
      break;
    }
  }
  return near;
}

}  // namespace emend
