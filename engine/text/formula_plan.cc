#include "engine/text/formula_plan.h"

#include <algorithm>
#include <utility>

namespace emend {
namespace {

class Planner {
 public:
  Planner(const Theory& theory, const Layout& layout, const Rule& rule)
      : theory_(theory), layout_(layout), rule_(rule), plans_(rule.root - rule.first + 1) {}

  std::vector<NodePlan> Run(std::span<const Edit* const> edits) && {
    auto edit = edits.begin();
    for (NodeId id = rule_.first; id <= rule_.root; ++id) {
      const Node& node = theory_.node(id);
      NodePlan& plan = PlanOf(id);
      plan.op = node.op;
      plan.threshold = node.threshold;
      if (node.op == Op::kLeaf) plan.lone = node.literal;
      for (; edit != edits.end() && (*edit)->place == id; ++edit) Record(**edit, node, plan);
      PlanNode(id, plan);
    }
    return std::move(plans_);
  }

 private:
  NodePlan& PlanOf(NodeId id) { return plans_[id - rule_.first]; }

  static void Record(const Edit& edit, const Node& node, NodePlan& plan) {
    plan.changed = true;
    if (edit.kind == EditKind::kChangeThreshold) {
      plan.op = Op::kAtLeast;
      plan.threshold = edit.threshold;
    } else if (edit.kind != EditKind::kAddCondition) {
      plan.lone = edit.kind == EditKind::kNegateCondition ? !node.literal : edit.literal;
    } else if (edit.op == node.op) {
      plan.added.push_back(edit.literal);
    } else {
      plan.joint = edit.op;
      plan.joined.push_back(edit.literal);
    }
  }

  void PlanNode(NodeId id, NodePlan& plan) {
    bool folds = plan.changed;
    for (const NodeId child : theory_.children(id)) {
      const NodePlan& below = PlanOf(child);
      plan.changed = plan.changed || below.changed;
      folds = folds || (below.changed && (plan.op == Op::kNot ? below.AsLiteral().has_value()
                                                              : below.AsConstant().has_value()));
    }
    plan.precedence = PrecedenceOf(plan.op);
    if (folds && plan.op != Op::kLeaf) Fold(id, plan);
    const NodePlace& place = layout_.nodes[id];
    if (plan.lone || (place.outer != place.inner && !plan.loses_brackets)) {
      plan.precedence = Precedence::kPrimary;
    }
    if (plan.negated) Surround(plan, Precedence::kNot);
    Join(plan);
  }

  void Fold(NodeId id, NodePlan& plan) {
    const auto children = theory_.children(id);
    if (plan.op == Op::kNot) {
      if (const auto literal = PlanOf(children[0]).AsLiteral()) plan.lone = !*literal;
    } else if (plan.op == Op::kImplies) {
      const auto body = PlanOf(children[0]).AsConstant();
      const auto head = PlanOf(children[1]).AsConstant();
      if (body == false || head == true) plan.lone = Literal::Constant(true);
    } else {
      FoldList(id, plan);
    }
  }

  void FoldList(NodeId id, NodePlan& plan) {
    std::size_t trues = 0;
    std::size_t falses = 0;
    const NodePlan* survivor = nullptr;
    for (const NodeId child : theory_.children(id)) {
      NodePlan& below = PlanOf(child);
      const auto constant = below.AsConstant();
      below.dropped = constant.has_value();
      if (constant) ++(*constant ? trues : falses);
      if (!constant) survivor = &below;
    }
    const std::size_t left = theory_.node(id).child_count + plan.added.size() - trues - falses;
    if (const auto value = Decide(plan, trues, falses, left)) {
      plan.lone = Literal::Constant(*value);
      return;
    }
    if (plan.op == Op::kAtLeast) {
      plan.threshold -= trues;
      if (theory_.node(id).op == Op::kAnd) {
        plan.loses_brackets = plan.threshold < left;
        if (plan.threshold == left) plan.op = Op::kAnd;
        plan.precedence = PrecedenceOf(plan.op);
      }
    }
    plan.negated = plan.op == Op::kXor && trues % 2 == 1;
    if (left == 1) Collapse(plan, survivor);
  }

  // The value of a gate that its constants decide.
  static std::optional<bool> Decide(const NodePlan& plan, std::size_t trues, std::size_t falses,
                                    std::size_t left) {
    if (plan.op == Op::kXor) return left == 0 ? std::optional(trues % 2 == 1) : std::nullopt;
    const std::size_t needed = plan.op == Op::kAnd  ? trues + falses + left
                               : plan.op == Op::kOr ? 1
                                                    : plan.threshold;
    if (trues >= needed) return true;
    if (trues + left < needed) return false;
    return std::nullopt;
  }

  // A gate with one operand left is that operand: a child, or else the one that was added.
  static void Collapse(NodePlan& plan, const NodePlan* survivor) {
    if (const auto literal = survivor ? survivor->AsLiteral() : plan.added.front()) {
      plan.lone = std::exchange(plan.negated, false) ? !*literal : *literal;
    } else if (plan.op != Op::kAtLeast) {
      // The child gets brackets if it would have needed them under this gate.
      const bool bracketed = survivor->precedence < NeededUnder(plan.op);
      plan.precedence = bracketed ? Precedence::kPrimary : survivor->precedence;
      plan.loses_brackets = plan.precedence == Precedence::kPrimary;
    }
  }

  // Makes what there is so far an operand of an operator with this precedence.
  static void Surround(NodePlan& plan, Precedence precedence) {
    if (plan.precedence < precedence) plan.gains_brackets = true;
    plan.precedence = precedence;
  }

  static void Join(NodePlan& plan) {
    if (plan.joined.empty()) return;
    if (plan.lone && plan.lone->kind == Literal::Kind::kConstant) {
      const bool value = !plan.lone->negated;
      if (plan.joint != Op::kXor && value == (plan.joint == Op::kOr)) {
        plan.joined.clear();
        return;
      }
      plan.lone = plan.joint == Op::kXor && value ? !plan.joined.front() : plan.joined.front();
      plan.joined.erase(plan.joined.begin());
      if (plan.joined.empty()) return;
    }
    // `a -> b | c` says the same as `(a -> b) | c`.
    if (plan.op == Op::kImplies && plan.joint == Op::kOr) return;
    Surround(plan, PrecedenceOf(plan.joint));
  }

  const Theory& theory_;
  const Layout& layout_;
  const Rule& rule_;
  std::vector<NodePlan> plans_;
};

}  // namespace

std::optional<bool> NodePlan::AsConstant() const {
  const auto literal = AsLiteral();
  if (!literal || literal->kind != Literal::Kind::kConstant) return std::nullopt;
  return !literal->negated;
}

std::vector<NodePlan> PlanRule(const Theory& theory, const Layout& layout, const Rule& rule,
                               std::span<const Edit* const> edits) {
  return Planner(theory, layout, rule).Run(edits);
}

}  // namespace emend
