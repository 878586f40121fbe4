#include "engine/learn/search/bisect.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/learn/key_atoms.h"
#include "engine/logic/evaluate.h"

namespace emend {
namespace {

constexpr std::size_t kLongRule = 5;
constexpr std::size_t kCasesOfEachKind = 64;

// A case that needs the rule, one that it must spare, and the inputs in which they differ.
struct Gap {
  const Case* from;
  const Case* to;
  std::vector<InputId> inputs;
};

std::vector<const Case*> LatestMisfits(const Theory& theory, const Evidence& evidence) {
  const std::vector<FactId> wrong = evidence.sample().Misfits(theory);
  std::vector<const Case*> cases;
  for (const FactId id : std::span(wrong).last(std::min(wrong.size(), kCasesOfEachKind))) {
    cases.push_back(&evidence.example(id)->input);
  }
  return cases;
}

// Narrowest first, without those that a single input already explains.
std::vector<Gap> OpenGaps(const Theory& never, const Theory& always, const Evidence& evidence) {
  const Vocabulary& vocabulary = never.vocabulary();
  const std::vector<const Case*> spared = LatestMisfits(always, evidence);
  std::vector<Gap> gaps;
  BitSet matters(vocabulary.inputs().size());
  for (const Case* from : LatestMisfits(never, evidence)) {
    for (const Case* to : spared) {
      BitSet inputs(matters.size());
      (*from ^ *to).ForEach([&](AtomId atom) { inputs.Set(vocabulary.atom(atom).input); });
      if (inputs.Count() == 1) matters |= inputs;
      gaps.push_back({from, to, inputs.Members()});
    }
  }
  std::erase_if(gaps, [&](const Gap& gap) {
    return std::ranges::any_of(gap.inputs, [&](InputId input) { return matters[input]; });
  });
  std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return gap.inputs.size(); });
  return gaps;
}

MembershipQuery Midway(const Gap& gap, std::span<const InputId> inputs,
                       const Vocabulary& vocabulary) {
  Case input = *gap.from;
  for (const InputId id : inputs) {
    for (const AtomId atom : vocabulary.inputs()[id].atoms) input.Set(atom, (*gap.to)[atom]);
  }
  return {.input = input, .key_atoms = KeyAtoms((input ^ *gap.from).Members())};
}

}  // namespace

std::optional<MembershipQuery> BisectNewRule(const EditSpace& space, const Evidence& evidence,
                                             const Revision& repair) {
  const Theory& theory = space.theory();
  for (std::size_t i = 0; i < repair.size(); ++i) {
    if (repair[i].body.size() + repair[i].conclusions.size() < kLongRule) continue;
    const Revision others = Without(repair, i);
    const Theory never = Apply(theory, others);
    const Theory always = Apply(theory, With(others, space.NewRule(repair[i].place, {})));
    for (const Gap& gap : OpenGaps(never, always, evidence)) {
      const std::span inputs = gap.inputs;
      for (const auto half : {inputs.first(inputs.size() / 2), inputs.subspan(inputs.size() / 2)}) {
        MembershipQuery query = Midway(gap, half, theory.vocabulary());
        const Label without = Evaluate(never, query.input);
        const Label with = Evaluate(always, query.input);
        for (std::uint32_t output = 0; output < with.size(); ++output) {
          if (with[output] != without[output]) query.outputs.push_back(output);
        }
        const bool askable = IsPossible(theory, query.input) && !evidence.Find(query.input);
        if (askable && !query.outputs.empty()) return query;
      }
    }
  }
  return std::nullopt;
}

}  // namespace emend
