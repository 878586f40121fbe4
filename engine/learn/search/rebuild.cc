#include "engine/learn/search/rebuild.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/learn/search/scorecard.h"

namespace emend {
namespace {

constexpr std::size_t kMaxEdits = 40;

using Lanes = std::vector<Word>;  // By block.

bool Any(const Lanes& lanes) {
  return std::ranges::any_of(lanes, [](Word word) { return word != 0; });
}

Lanes Where(Lanes lanes, Literal literal, const Scorecard& score) {
  for (std::size_t block = 0; block < lanes.size(); ++block) {
    lanes[block] &= score.Value(literal, block);
  }
  return lanes;
}

double Count(const Lanes& lanes) {
  int count = 0;
  for (const Word word : lanes) count += std::popcount(word);
  return count;
}

// Conditions that hold in the first wanted case and as many others as may be, and in no spared one.
// Takes the cases that they cover out of `wanted`.
std::optional<std::vector<Literal>> Cover(Lanes& wanted, Lanes spared, const Sample& sample,
                                          const Scorecard& score, const std::stop_token& stop) {
  const auto block = std::ranges::find_if(wanted, [](Word word) { return word != 0; });
  const Case seed = sample.input((block - wanted.begin()) * kWordBits + std::countr_zero(*block));
  Lanes covered = wanted;
  std::vector<Literal> body;
  while (Any(spared)) {
    std::pair<double, Literal> best;
    for (AtomId atom = 0; atom < seed.size() && !stop.stop_requested(); ++atom) {
      const Literal literal = Literal::OfAtom(atom, !seed[atom]);
      const double merit =
          Count(Where(spared, !literal, score)) * Count(Where(covered, literal, score));
      if (merit > best.first) best = {merit, literal};
    }
    if (best.first == 0) return std::nullopt;
    body.push_back(best.second);
    spared = Where(std::move(spared), best.second, score);
    covered = Where(std::move(covered), best.second, score);
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] &= ~covered[i];
  return body;
}

bool RebuildOutput(const EditSpace& space, std::size_t output, const Sample& sample,
                   Revision& revision, const std::stop_token& stop) {
  const Revised revised = ApplyTraced(space.theory(), revision);
  const Scorecard score(revised.theory, sample);
  const ConceptId id = revised.theory.outputs()[output];
  const Concept& owner = revised.theory.concepts()[id];
  // The value that one rule is enough to give: a definition holds, or a constraint is violated.
  const Word decided = owner.needs_all_rules() ? 0 : kAllOnes;
  Lanes spared;
  Lanes wanted;
  for (std::size_t block = 0; block < sample.block_count(); ++block) {
    spared.push_back(sample.Wrong(block, output, decided));
    wanted.push_back(sample.Wrong(block, output, ~decided));
  }
  for (const RuleId rule : owner.rules) {
    const NodeId root = revised.theory.rules()[rule].root;
    Lanes left = wanted;
    bool wrong = false;
    for (std::size_t block = 0; block < sample.block_count(); ++block) {
      const Word idle = score.values(block).nodes[root] ^ decided;
      left[block] &= idle;
      wrong |= (spared[block] & ~idle) != 0;
    }
    if (wrong && revised.theory.rules()[rule].fixed) return false;
    if (wrong) {
      revision.push_back(Edit::DeleteRule(space.theory().node(revised.origin[root]).rule));
    } else {
      wanted = std::move(left);
    }
  }
  while (Any(wanted) && revision.size() <= kMaxEdits) {
    auto body = Cover(wanted, spared, sample, score, stop);
    if (!body) return false;
    revision.push_back(space.NewRule(id, std::move(*body)));
  }
  return revision.size() <= kMaxEdits;
}

}  // namespace

// An output may use another, so each is rebuilt after those that it uses.
std::optional<Revision> Rebuild(const EditSpace& space, const Sample& sample,
                                const std::stop_token& stop) {
  const std::vector<ConceptId>& outputs = space.theory().outputs();
  Revision revision;
  for (const ConceptId id : space.theory().order()) {
    const auto output = std::ranges::find(outputs, id);
    if (output == outputs.end()) continue;
    if (stop.stop_requested() ||
        !RebuildOutput(space, output - outputs.begin(), sample, revision, stop)) {
      return std::nullopt;
    }
  }
  std::ranges::sort(revision);
  return revision;
}

}  // namespace emend
