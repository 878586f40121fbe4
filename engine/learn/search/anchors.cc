#include "engine/learn/search/anchors.h"

#include <algorithm>

#include "engine/learn/search/edit_space.h"

namespace emend {

std::vector<Case> ChooseAnchors(const Theory& theory, const Evidence& evidence,
                                const Revision& repair) {
  constexpr std::size_t kAnchors = 4;
  std::vector<std::pair<FactId, FactId>> witnesses;  // The newest and the oldest, for each edit.
  for (std::size_t i = 0; i < repair.size(); ++i) {
    const std::vector<FactId> wrong = evidence.sample().Misfits(Apply(theory, Without(repair, i)));
    if (!wrong.empty()) witnesses.emplace_back(wrong.back(), wrong.front());
  }
  std::ranges::sort(witnesses, std::greater());
  std::vector<Case> anchors;
  for (const auto& [newest, oldest] : witnesses) {
    for (const FactId id : {newest, oldest}) {
      const Case& input = evidence.example(id)->input;
      if (anchors.size() < kAnchors && std::ranges::find(anchors, input) == anchors.end()) {
        anchors.push_back(input);
      }
    }
  }
  for (FactId id = evidence.facts().size(); id > 0 && anchors.empty(); --id) {
    if (const Example* example = evidence.example(id - 1)) anchors.push_back(example->input);
  }
  if (anchors.empty()) anchors.emplace_back(theory.vocabulary().size());
  return anchors;
}

}  // namespace emend
