#include "engine/learn/search/edit_space.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emend {
namespace {

int LeastRuleCost(const Theory& theory, const Concept& owner) {
  constexpr int kLongRule = 4;
  constexpr int kFixedNameSurcharge = 2;
  if (owner.rules.empty()) return EditSpace::kLiteralCost;
  std::vector<int> lengths;
  bool all_fixed = owner.role == Role::kDefinition;
  for (const RuleId id : owner.rules) {
    const Rule& rule = theory.rules()[id];
    const auto nodes = std::span(theory.nodes()).subspan(rule.first, rule.root - rule.first + 1);
    lengths.push_back(std::ranges::count_if(
        nodes, [](const Node& node) { return node.literal.kind != Literal::Kind::kConstant; }));
    all_fixed &= rule.fixed;
  }
  const auto median = lengths.begin() + lengths.size() / 2;
  std::ranges::nth_element(lengths, median);
  return std::clamp(*median, EditSpace::kLiteralCost, kLongRule) +
         (all_fixed ? kFixedNameSurcharge : 0);
}

Op ParentOp(const Theory& theory, NodeId node) {
  const NodeId parent = theory.node(node).parent;
  return parent == kNone ? Op::kLeaf : theory.node(parent).op;
}

bool IsFirstChild(const Theory& theory, NodeId node) {
  return theory.children(theory.node(node).parent).front() == node;
}

bool IsFirstLeafChild(const Theory& theory, NodeId leaf) {
  const auto is_leaf = [&](NodeId node) { return theory.node(node).op == Op::kLeaf; };
  return *std::ranges::find_if(theory.children(theory.node(leaf).parent), is_leaf) == leaf;
}

double Log2(std::size_t count) { return std::log2(std::max<std::size_t>(count, 1)); }

}  // namespace

EditSpace::EditSpace(const Theory& theory, Expressiveness expressiveness)
    : theory_(theory),
      expressiveness_(expressiveness),
      literals_{Literal::Constant(true)},
      users_(theory.concepts().size()),
      least_rule_costs_(theory.concepts().size()) {
  for (AtomId atom = 0; atom < theory.vocabulary().size(); ++atom) {
    literals_.insert(literals_.end(), {Literal::OfAtom(atom), !Literal::OfAtom(atom)});
  }
  for (const ConceptId id : theory.order()) {
    const Concept& owner = theory.concepts()[id];
    least_rule_costs_[id] = LeastRuleCost(theory, owner);
    const bool sole_output = theory.outputs() == std::vector{id};
    if (owner.role != Role::kDefinition || sole_output || !expressiveness.references) continue;
    literals_.insert(literals_.end(), {Literal::OfConcept(id), !Literal::OfConcept(id)});
  }
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind != Literal::Kind::kConcept) continue;
    users_[node.literal.id].push_back(theory.rules()[node.rule].head);
  }
  leaf_bits_ = Log2(std::ranges::count(theory.nodes(), Op::kLeaf, &Node::op));
  rule_bits_ = Log2(theory.rules().size());
  literal_bits_ = Log2(literals_.size());
}

bool EditSpace::IsConstraint(NodeId node) const {
  return theory_.concepts()[theory_.rules()[theory_.node(node).rule].head].needs_all_rules();
}

// A constant that decides the whole gate deletes that gate. It is offered once for each gate, and
// not where that comes to deleting the rule.
void EditSpace::AddDeletions(NodeId leaf, std::vector<Edit>& edits) const {
  const auto offer = [&](bool value) { edits.push_back(Edit::DeleteCondition(leaf, value)); };
  const Op parent = ParentOp(theory_, leaf);
  if (parent == Op::kLeaf) return offer(!IsConstraint(leaf));
  if (parent == Op::kImplies) return offer(IsFirstChild(theory_, leaf));
  if (parent != Op::kAnd && parent != Op::kOr) {
    offer(false);
    return offer(true);
  }
  const bool neutral = parent == Op::kAnd;
  offer(neutral);
  const NodeId gate = theory_.node(leaf).parent;
  const Op above = ParentOp(theory_, gate);
  const bool deletes_rule = (above == Op::kLeaf && neutral != IsConstraint(leaf)) ||
                            (above == Op::kImplies && neutral == IsFirstChild(theory_, gate));
  if (!deletes_rule && above != parent && IsFirstLeafChild(theory_, leaf)) offer(!neutral);
}

void EditSpace::AddPlainEdits(NodeId id, std::vector<Edit>& edits) const {
  const Node& node = theory_.node(id);
  if (theory_.rules()[node.rule].fixed) return;
  if (node.parent == kNone) edits.push_back(Edit::DeleteRule(node.rule));
  if (node.op == Op::kLeaf) {
    if (node.literal.kind != Literal::Kind::kConstant) AddDeletions(id, edits);
    edits.push_back(Edit::NegateCondition(id));
  } else if (node.op == Op::kAtLeast) {
    for (std::uint32_t threshold = 1; threshold <= node.child_count; ++threshold) {
      if (threshold != node.threshold) edits.push_back(Edit::ChangeThreshold(id, threshold));
    }
  }
}

void EditSpace::AddSockets(NodeId id, std::vector<Socket>& sockets) const {
  const Node& node = theory_.node(id);
  if (theory_.rules()[node.rule].fixed || node.op == Op::kImplies) return;
  if (node.op == Op::kLeaf) sockets.push_back({id, Op::kLeaf});
  const Op parent = ParentOp(theory_, id);
  if (!expressiveness_.nesting) {
    // A clause is one disjunction, or if it was added, a body and its conclusions.
    if (parent == Op::kLeaf) sockets.push_back({id, Op::kOr});
    if (parent == Op::kImplies) {
      sockets.push_back({id, IsFirstChild(theory_, id) ? Op::kAnd : Op::kOr});
    }
    return;
  }
  if (node.op == Op::kAtLeast || (node.op == Op::kXor && parent != Op::kXor)) {
    sockets.push_back({id, node.op});
  }
  // Rules are joined by a connective too, and joining by that one is adding a rule.
  const Op between_rules = IsConstraint(id) ? Op::kAnd : Op::kOr;
  for (const Op op : {Op::kAnd, Op::kOr}) {
    const bool adds_rule = parent == Op::kLeaf && op == between_rules && op != node.op;
    if (op != parent && !adds_rule) sockets.push_back({id, op});
  }
}

Edit EditSpace::NewRule(ConceptId id, std::vector<Literal> literals) const {
  std::erase(literals, Literal::Constant(true));
  std::ranges::sort(literals, {},
                    [](Literal literal) { return std::pair(literal.kind, literal.id); });
  if (!theory_.concepts()[id].needs_all_rules()) return Edit::AddRule(id, std::move(literals));
  std::vector<Literal> conclusions;
  for (const Literal literal : literals) {
    if (literal.negated) conclusions.push_back(!literal);
  }
  std::erase_if(literals, [](Literal literal) { return literal.negated; });
  return Edit::AddRule(id, std::move(literals), std::move(conclusions));
}

int EditSpace::Cost(const Socket& socket) const {
  const Op own = theory_.node(socket.node).op;
  const Op parent = ParentOp(theory_, socket.node);
  const bool extends =
      socket.op == Op::kLeaf || socket.op == own || parent == Op::kLeaf ||
      (parent == Op::kImplies && (socket.op == Op::kAnd) == IsFirstChild(theory_, socket.node)) ||
      (parent == Op::kOr && own == Op::kLeaf && !IsConstraint(socket.node));
  return extends ? kLiteralCost : kLiteralCost + 1;
}

int EditSpace::NewRuleCost(ConceptId id, std::size_t length) const {
  return std::max<int>(length, least_rule_costs_[id]);
}

int EditSpace::Cost(const Edit& edit) const {
  switch (edit.kind) {
    case EditKind::kAddRule:
      return NewRuleCost(edit.place, edit.body.size() + edit.conclusions.size());
    case EditKind::kAddCondition:
      return Cost(Socket{edit.place, edit.op});
    case EditKind::kNegateCondition:
    case EditKind::kReplaceCondition:
      return kLiteralCost;
    case EditKind::kChangeThreshold:
      return theory_.node(edit.place).op == Op::kAnd ? kLooseningCost : 1;
    default:
      return 1;
  }
}

int EditSpace::Cost(const Revision& revision) const {
  int cost = 0;
  for (const Edit& edit : revision) cost += Cost(edit);
  return cost;
}

// The bits for the kind, then for the place, then for what goes there.
double EditSpace::Bits(const Edit& edit) const {
  switch (edit.kind) {
    case EditKind::kDeleteCondition:
      return 2 + leaf_bits_;
    case EditKind::kDeleteRule:
      return 3 + rule_bits_;
    case EditKind::kChangeThreshold:
      return 3 + rule_bits_ + 1;
    case EditKind::kNegateCondition:
      return 4 + leaf_bits_;
    case EditKind::kReplaceCondition:
      return 4 + leaf_bits_ + literal_bits_;
    case EditKind::kAddCondition:
      return (Cost(edit) == kLiteralCost ? 2 + rule_bits_ : 5 + leaf_bits_) + literal_bits_;
    default:
      double bits = 3 + Log2(theory_.concepts().size());
      for (std::size_t i = 1; i <= edit.body.size() + edit.conclusions.size(); ++i) {
        bits += std::max(1.0, 1 + literal_bits_ - Log2(i));  // Their order does not matter.
      }
      return bits;
  }
}

double EditSpace::Bits(const Revision& revision) const {
  double bits = 0;
  for (const Edit& edit : revision) bits += Bits(edit);
  return bits;
}

Sketch::Sketch(const EditSpace& space, Revision revision)
    : space_(space),
      revision_(std::move(revision)),
      revised_(ApplyTraced(space.theory(), revision_)),
      edited_rules_(space.theory().rules().size()) {
  for (const Edit& edit : revision_) {
    const RuleId rule = edit.RuleIn(space.theory());
    if (rule != kNone) edited_rules_.Set(rule);
    const ConceptId head = rule == kNone ? edit.place : space.theory().rules()[rule].head;
    const auto note_use = [&](Literal literal) {
      if (literal.kind == Literal::Kind::kConcept) new_users_.emplace(literal.id, head);
    };
    note_use(edit.literal);
    std::ranges::for_each(edit.body, note_use);
    std::ranges::for_each(edit.conclusions, note_use);
  }
}

BitSet Sketch::Dependents(ConceptId id) const {
  BitSet reached(theory().concepts().size());
  for (std::vector<ConceptId> pending = {id}; !pending.empty();) {
    const ConceptId next = pending.back();
    pending.pop_back();
    if (reached[next]) continue;
    reached.Set(next);
    pending.insert(pending.end(), space_.UsersOf(next).begin(), space_.UsersOf(next).end());
    for (auto [use, end] = new_users_.equal_range(next); use != end; ++use) {
      pending.push_back(use->second);
    }
  }
  return reached;
}

std::vector<Literal> Sketch::LiteralsFor(ConceptId id) const {
  const BitSet dependents = Dependents(id);
  std::vector<Literal> literals = space_.literals();
  std::erase_if(literals, [&](Literal literal) {
    return literal.kind == Literal::Kind::kConcept && dependents[literal.id];
  });
  return literals;
}

bool Sketch::Clashes(const Edit& edit) const {
  if (!edited_rules_[edit.RuleIn(space_.theory())]) return false;
  if (edit.kind == EditKind::kDeleteRule) return true;
  const bool joins = edit.kind == EditKind::kAddCondition;
  return std::ranges::any_of(revision_, [&](const Edit& made) {
    if (made.kind == EditKind::kAddRule || made.kind == EditKind::kDeleteRule) return false;
    if (made.place != edit.place) return false;
    if (made.kind == EditKind::kAddCondition) return joins && made.op != edit.op;
    // A conjunction that has become a threshold takes no more conditions.
    const bool converted = space_.theory().node(made.place).op == Op::kAnd;
    return !joins || converted;
  });
}

std::vector<Edit> Sketch::PlainEditsAt(NodeId node) const {
  std::vector<Edit> edits;
  if (revised_.origin[node] != kNone) space_.AddPlainEdits(revised_.origin[node], edits);
  std::erase_if(edits, [&](const Edit& edit) { return Clashes(edit); });
  return edits;
}

std::vector<Socket> Sketch::SocketsAt(NodeId node) const {
  std::vector<Socket> sockets;
  if (revised_.origin[node] != kNone) space_.AddSockets(revised_.origin[node], sockets);
  std::erase_if(sockets, [&](const Socket& socket) { return Clashes(socket.With({})); });
  return sockets;
}

Revision With(Revision revision, Edit edit) {
  revision.insert(std::ranges::upper_bound(revision, edit), std::move(edit));
  return revision;
}

Revision Without(Revision revision, std::size_t index) {
  revision.erase(revision.begin() + index);
  return revision;
}

}  // namespace emend
