#include "engine/learn/search/polish.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/learn/search/beam.h"
#include "engine/learn/search/cheapest.h"
#include "engine/logic/compare.h"

namespace emend {
namespace {

constexpr int kRounds = 40;
constexpr int kThoroughRounds = 4;
constexpr int kConflicts = 20'000;
constexpr std::size_t kMaxEdits = 20;

// Tests candidates against the accepted theory. One that differs leaves a case in the sample.
class Examiner {
 public:
  Examiner(const Theory& theory, const Revision& accepted, Sample sample, std::stop_token stop)
      : theory_(theory),
        accepted_(Apply(theory, accepted)),
        sample_(std::move(sample)),
        stop_(std::move(stop)) {}

  const Sample& sample() const { return sample_; }

  // The first of a series of proposals that is equivalent.
  template <typename Propose>
  std::optional<Revision> FindEquivalent(int rounds, Propose propose) {
    for (int round = 0; round < rounds; ++round) {
      std::optional<Revision> candidate = propose();
      if (!candidate) break;
      const Comparison comparison =
          CompareWithin(theory_, accepted_, Apply(theory_, *candidate), stop_, kConflicts);
      if (comparison.verdict == Comparison::Verdict::kEquivalent) return candidate;
      if (comparison.verdict == Comparison::Verdict::kUndecided) break;
      sample_.Add(comparison.witness, Evaluate(accepted_, comparison.witness));
    }
    return std::nullopt;
  }

 private:
  const Theory& theory_;
  Theory accepted_;
  Sample sample_;
  std::stop_token stop_;
};

// Writing a rule anew counts as few edits, but is no kindness to the reader. So new rules are tried
// only where the repair has some already.
std::optional<Revision> Shorter(const EditSpace& space, const Sample& sample,
                                const Revision& repair, const std::stop_token& stop) {
  BeamOptions options;
  options.unit_costs = true;
  options.max_cost = repair.size() - 1;
  options.new_rules = std::ranges::count(repair, EditKind::kAddRule, &Edit::kind) > 0;
  for (Attempt& attempt : BeamSearch(space, sample, options, stop).attempts) {
    if (attempt.error == 0) return std::move(attempt.revision);
  }
  return std::nullopt;
}

}  // namespace

Repair Polish(const EditSpace& space, Sample sample, std::span<const Rival> rivals, bool proved,
              const std::stop_token& stop) {
  Repair repair{rivals.front().revision};
  Examiner examiner(space.theory(), repair.edits, std::move(sample), stop);
  if (!proved && repair.edits.size() <= kMaxEdits) {
    const auto cheaper = examiner.FindEquivalent(kThoroughRounds, [&]() -> std::optional<Revision> {
      Cheapest found = FindCheapest(space, examiner.sample(), Rigour::kThorough, stop);
      proved = found.proved;
      if (found.repairs.empty() || space.Cost(found.best) >= space.Cost(repair.edits)) return {};
      return std::move(found.best);
    });
    if (cheaper && cheaper->size() <= repair.edits.size()) repair.edits = *cheaper;
  }
  while (repair.edits.size() > 1 && repair.edits.size() <= kMaxEdits) {
    const auto shorter = examiner.FindEquivalent(
        kRounds, [&] { return Shorter(space, examiner.sample(), repair.edits, stop); });
    if (!shorter) break;
    repair.edits = *shorter;
  }
  for (const Rival& rival : rivals) {
    if (repair.alternatives.size() == Repair::kMaxAlternatives) break;
    if (rival.revision.size() != repair.edits.size() || rival.revision == repair.edits) continue;
    if (examiner.FindEquivalent(1, [&] { return rival.revision; })) {
      repair.alternatives.push_back(rival.revision);
    }
  }
  if (!proved) {
    repair.notes.emplace_back(
        "The search for a smaller repair with the same meaning ended at its limit of effort, so "
        "one may exist.");
  }
  return repair;
}

}  // namespace emend
