#include "engine/learn/search/loosenings.h"

#include <utility>

namespace emend {
namespace {

constexpr std::uint32_t kMaxSlack = 4;
constexpr std::size_t kMaxRules = 200;

}  // namespace

std::vector<Bundle> Loosenings(const EditSpace& space, const Revision& revision) {
  const Theory& theory = space.theory();
  if (!space.expressiveness().thresholds || theory.rules().size() > kMaxRules) return {};
  BitSet edited(theory.rules().size());
  for (const Edit& edit : revision) {
    if (edit.kind != EditKind::kAddRule) edited.Set(edit.RuleIn(theory));
  }
  std::vector<Bundle> bundles;
  for (const Concept& owner : theory.concepts()) {
    for (std::uint32_t slack = 1; slack <= kMaxSlack; ++slack) {
      Bundle together{.cost = 1};
      for (const RuleId id : owner.rules) {
        const Rule& rule = theory.rules()[id];
        const Node& root = theory.node(rule.root);
        if (rule.fixed || edited[id] || root.op != Op::kAnd || root.child_count <= slack) continue;
        const Edit edit = Edit::ChangeThreshold(rule.root, root.child_count - slack);
        together.edits.push_back(edit);
        together.bits = space.Bits(edit);
        bundles.push_back({{edit}, 1, together.bits});
      }
      if (together.edits.size() > 1) bundles.push_back(std::move(together));
    }
  }
  return bundles;
}

}  // namespace emend
