#include "engine/learn/search/doubt.h"

#include <algorithm>

#include "engine/learn/search/edit_space.h"
#include "engine/logic/evaluate.h"

namespace emend {
namespace {

constexpr std::size_t kManyOutputs = 5;
constexpr std::size_t kPatienceWithAnswers = 4;
// A counterexample is chosen with care, and is often all that a deletion needs.
constexpr std::size_t kPatienceWithOthers = 10;

template <typename Wanted>
std::vector<FactId> FindLoneWitnesses(const Theory& theory, const Evidence& evidence,
                                      const Revision& repair, Wanted wanted) {
  std::vector<FactId> facts;
  for (std::size_t i = 0; i < repair.size(); ++i) {
    const std::vector<FactId> witnesses =
        evidence.sample().Misfits(Apply(theory, Without(repair, i)), 2);
    if (witnesses.size() == 1 && wanted(repair[i], witnesses[0])) facts.push_back(witnesses[0]);
  }
  std::ranges::sort(facts);
  return facts;
}

}  // namespace

std::vector<FactId> OutlandishFacts(const Theory& theory, const Evidence& evidence) {
  std::vector<FactId> facts;
  if (theory.outputs().size() < kManyOutputs) return facts;
  for (const FactId id : evidence.sample().Misfits(theory)) {
    if (evidence[id].source != Source::kAnswer) continue;
    const Example& example = *evidence.example(id);
    const Label own = Evaluate(theory, example.input);
    std::size_t against = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      against += example.label[i] != Truth::kUnknown && example.label[i] != own[i] ? 1 : 0;
    }
    if (against >= kManyOutputs && 2 * against > own.size()) facts.push_back(id);
  }
  return facts;
}

std::vector<FactId> LoneWitnesses(const Theory& theory, const Evidence& evidence,
                                  const Revision& repair) {
  return FindLoneWitnesses(theory, evidence, repair, [](const Edit&, FactId) { return true; });
}

std::vector<FactId> OverdueWitnesses(const Theory& theory, const Evidence& evidence,
                                     const Revision& repair) {
  return FindLoneWitnesses(theory, evidence, repair, [&](const Edit& edit, FactId id) {
    const std::size_t age = evidence.facts().size() - 1 - id;
    if (evidence[id].source == Source::kAnswer) return age >= kPatienceWithAnswers;
    return age >= kPatienceWithOthers && edit.kind != EditKind::kDeleteCondition &&
           edit.kind != EditKind::kDeleteRule;
  });
}

}  // namespace emend
