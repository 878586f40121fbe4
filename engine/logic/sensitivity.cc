#include "engine/logic/sensitivity.h"

#include <algorithm>

namespace emend {
namespace {

// In an OR (an AND), a part is pivotal where no other part is true (false).
class Deciders {
 public:
  void Add(Word deciding) {
    several_ |= some_ & deciding;
    some_ |= deciding;
  }
  Word NoOtherThan(Word deciding) const { return ~some_ | (deciding & ~several_); }

 private:
  Word some_ = 0;
  Word several_ = 0;
};

void PassDown(const Theory& theory, NodeId gate, std::span<const Word> values,
              std::span<Word> pivotal) {
  const Node& node = theory.node(gate);
  const std::span<const NodeId> children = theory.children(gate);
  if (node.op == Op::kNot || node.op == Op::kXor) {
    for (const NodeId child : children) pivotal[child] = pivotal[gate];
  } else if (node.op == Op::kAtLeast) {
    const Word just_enough = values[gate] & ~AtLeast(node.threshold + 1, children, values);
    const Word one_short =
        node.threshold == 0 ? 0 : ~values[gate] & AtLeast(node.threshold - 1, children, values);
    for (const NodeId child : children) {
      pivotal[child] =
          pivotal[gate] & ((values[child] & just_enough) | (~values[child] & one_short));
    }
  } else {
    const auto deciding = [&](NodeId child) {
      const bool when_false =
          node.op == Op::kAnd || (node.op == Op::kImplies && child == children[0]);
      return when_false ? ~values[child] : values[child];
    };
    Deciders deciders;
    for (const NodeId child : children) deciders.Add(deciding(child));
    for (const NodeId child : children) {
      pivotal[child] = pivotal[gate] & deciders.NoOtherThan(deciding(child));
    }
  }
}

}  // namespace

void FindPivotalNodes(const Theory& theory, ConceptId id, const Values& values,
                      std::span<Word> pivotal) {
  const Concept& owner = theory.concepts()[id];
  const auto deciding = [&](RuleId rule) {
    const Word value = values.nodes[theory.rules()[rule].root];
    return owner.needs_all_rules() ? ~value : value;
  };
  Deciders deciders;
  for (const RuleId rule : owner.rules) deciders.Add(deciding(rule));
  for (const RuleId rule_id : owner.rules) {
    const Rule& rule = theory.rules()[rule_id];
    pivotal[rule.root] = deciders.NoOtherThan(deciding(rule_id));
    for (NodeId n = rule.root; n > rule.first; --n) {
      if (theory.node(n).op != Op::kLeaf) PassDown(theory, n, values.nodes, pivotal);
    }
  }
}

std::vector<AtomId> PivotalAtoms(const Theory& theory, const Case& input, std::size_t at_most) {
  const Values values = EvaluateAll(theory, input);
  std::vector<Word> pivotal(theory.nodes().size());
  BitSet concepts = BitSet::Of(theory.concepts().size(), theory.outputs());
  BitSet atoms(input.size());
  for (auto id = theory.order().rbegin(); id != theory.order().rend(); ++id) {
    if (!concepts[*id]) continue;
    FindPivotalNodes(theory, *id, values, pivotal);
    for (const RuleId rule : theory.concepts()[*id].rules) {
      for (NodeId n = theory.rules()[rule].first; n <= theory.rules()[rule].root; ++n) {
        const Literal literal = theory.node(n).literal;
        if (pivotal[n] == 0 || literal.kind == Literal::Kind::kConstant) continue;
        (literal.kind == Literal::Kind::kAtom ? atoms : concepts).Set(literal.id);
      }
    }
  }
  std::vector<AtomId> found = atoms.Members();
  std::ranges::stable_partition(found, [&](AtomId atom) { return input[atom]; });
  found.resize(std::min(found.size(), at_most));
  return found;
}

}  // namespace emend
