#include "engine/belief/edited_theory.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/model/number_domain.h"
#include "engine/model/overloaded.h"

namespace emend {
namespace {

// The rule before which an edit puts one, if it does.
std::optional<RuleId> PlaceOf(const Edit& edit) {
  if (const auto* add = std::get_if<AddRule>(&edit)) return add->before;
  if (const auto* move = std::get_if<MoveRule>(&edit)) return move->before;
  return std::nullopt;
}

}  // namespace

EditedTheory::EditedTheory(const EditPrior& prior, Revision edits)
    : prior_(&prior),
      edits_(std::move(edits)),
      nodes_(prior.theory().nodes().size(), kNone),
      marks_(nodes_.size()) {
  Revised revised = ApplyTraced(prior.theory(), edits_);
  theory_ = std::move(revised.theory);
  users_ = UsersOf(theory_);
  for (NodeId id = 0; id < revised.origin.size(); ++id) {
    if (revised.origin[id] != kNone) nodes_[revised.origin[id]] = id;
  }
  for (const Edit& edit : edits_) MarkEdit(edit);
}

void EditedTheory::MarkEdit(const Edit& edit) {
  const Theory& unedited = prior_->theory();
  const auto root = [&](RuleId rule) { return unedited.rules()[rule].root; };
  std::visit(Overloaded{[&](const SetNode& set) { marks_[set.node] |= kRewritten; },
                        [&](const ChangeThreshold& set) { marks_[set.node] |= kRewritten; },
                        [&](const AddValue& add) { marks_[add.node] |= kExtended; },
                        [&](const Join& join) {
                          marks_[join.node] |= kJoined;
                          if (join.op == unedited.node(join.node).op) return;
                          marks_[join.node] |= join.op == Op::kAnd ? kWrappedByAnd : kWrappedByOr;
                        },
                        [&](const ChangeOutcome& set) { marks_[root(set.rule)] |= kRuleChanged; },
                        [&](const MoveRule& move) { marks_[root(move.rule)] |= kRuleMoved; },
                        [](const DeleteRule&) {}, [](const AddRule&) {}},
             Lower(unedited, edit));
  for (NodeId id = NodeOf(edit); id != kNone && unedited.node(id).parent != kNone;) {
    id = unedited.node(id).parent;
    marks_[id] |= kHasEditsBelow;
  }
}

RuleId EditedTheory::RuleFor(RuleId unedited) const {
  const NodeId root = nodes_[prior_->theory().rules()[unedited].root];
  return root == kNone ? kNone : theory_.node(root).rule;
}

RuleId EditedTheory::RuleAfter(ConceptId owner, RuleId unedited, const Value& value) const {
  const std::vector<RuleId>& rules = theory_.concepts()[owner].rules;
  auto next = unedited == kNone ? rules.end() : std::ranges::find(rules, RuleFor(unedited));
  const Disagreements::Position position = prior_->disagreements().PositionOf(owner, value);
  for (const Edit& edit : edits_) {
    if (PlaceOf(edit) == unedited && ConceptOf(prior_->theory(), edit) == owner &&
        prior_->PositionOf(edit) > position)
      --next;
  }
  return next == rules.end() ? kNone : *next;
}

bool EditedTheory::IsOpen(const Site& site) const {
  const Theory& unedited = prior_->theory();
  if (site.before != kNone && (RuleFor(site.before) == kNone ||
                               (marks_[unedited.rules()[site.before].root] & kRuleMoved) != 0)) {
    return false;
  }
  if (site.node == kNone) return true;
  if (nodes_[site.node] == kNone) return false;
  const auto lacks = [&](int marks) { return (marks_[site.node] & marks) == 0; };
  const Op own = unedited.node(site.node).op;
  if (site.kind == EditKind::kDeleteRule) return marks_[site.node] == 0;
  if (site.kind == EditKind::kChangeOutcome) return lacks(kRuleChanged);
  if (site.kind == EditKind::kMoveRule) return lacks(kRuleMoved);
  if (site.kind == EditKind::kAddValue) return lacks(kRewritten);
  switch (site.action) {
    case Site::Action::kSet:
      return lacks(kRewritten | kExtended | kHasEditsBelow | (own == Op::kLeaf ? 0 : kJoined));
    case Site::Action::kThreshold:
      return lacks(own == Op::kAnd ? kRewritten | kJoined : kRewritten);
    case Site::Action::kAnd:
    case Site::Action::kAndNot:
      return own == Op::kAnd ? lacks(kRewritten) : lacks(kWrappedByOr);
    case Site::Action::kOr:
      return own == Op::kOr ? lacks(kRewritten) : lacks(kWrappedByAnd);
    default:
      return true;
  }
}

bool EditedTheory::Admits(const Site& site, const Conjunction& body) const {
  if (!IsOpen(site)) return false;
  if (site.choices == Site::Choices::kFixed) return true;
  const Filter filter(*this, site);
  return std::ranges::all_of(body,
                             [&](const Condition& each) { return filter.Admits(each.literal); });
}

const std::vector<ConceptId>& EditedTheory::Dependents(ConceptId id) const {
  const auto [place, is_new] = dependents_.try_emplace(id);
  if (!is_new || users_[id].empty()) return place->second;
  BitSet reached = BitSet::Of(users_.size(), users_[id]);
  for (const ConceptId each : theory_.order()) {
    if (!reached[each]) continue;
    place->second.push_back(each);
    for (const ConceptId user : users_[each]) reached.Set(user);
  }
  return place->second;
}

EditedTheory::Filter::Filter(const EditedTheory& edited, const Site& site)
    : atoms_(edited.theory().vocabulary().size()), concepts_(edited.theory().concepts().size()) {
  const Theory& theory = edited.theory();
  if (site.choices == Site::Choices::kAny || site.choices == Site::Choices::kConjunction) {
    const auto exclude = [&](ConceptId id) {
      concepts_.Set(id);
      if (theory.concepts()[id].role != Role::kOutcome) return;
      for (const auto& [key, value] : theory.OutcomeOf(id).values) concepts_.Set(value);
    };
    // A use that an edit has removed counts too, since the search may take that edit back.
    std::vector<ConceptId> pending = {site.owner};
    while (!pending.empty()) {
      const ConceptId id = pending.back();
      pending.pop_back();
      if (concepts_[id]) continue;
      exclude(id);
      pending.insert(pending.end(), edited.users_[id].begin(), edited.users_[id].end());
      pending.insert(pending.end(), edited.prior().users()[id].begin(),
                     edited.prior().users()[id].end());
    }
  }
  if (site.node == kNone) return;
  const NodeId at = edited.NodeFor(site.node);
  if (site.choices == Site::Choices::kAny && edited.prior().can().rows) {
    const Rule& row = theory.rules()[theory.node(at).rule];
    for (NodeId id = row.first; id <= row.root; ++id) Exclude(edited, theory.node(id).literal);
    return;
  }
  const auto exclude_leaf = [&](NodeId id) {
    const Literal literal = theory.node(id).literal;
    if (literal.kind == Literal::Kind::kAtom) atoms_.Set(literal.id);
    if (literal.kind == Literal::Kind::kConcept) concepts_.Set(literal.id);
  };
  exclude_leaf(at);
  if (site.action == Site::Action::kSet) return;
  for (const NodeId child : theory.children(at)) exclude_leaf(child);
}

// A cell with one limit can gain the opposite one, and so become a range.
void EditedTheory::Filter::Exclude(const EditedTheory& edited, Literal neighbour) {
  const Theory& theory = edited.theory();
  if (neighbour.kind == Literal::Kind::kConcept &&
      theory.concepts()[neighbour.id].role == Role::kValue) {
    for (const auto& [key, value] : theory.OutcomeOf(neighbour.id).values) concepts_.Set(value);
  }
  if (neighbour.kind != Literal::Kind::kAtom) return;
  const Test old = theory.vocabulary().atom(neighbour.id).test;
  for (const AtomId atom : theory.vocabulary().InputOf(neighbour.id).atoms) {
    const Test test = theory.vocabulary().atom(atom).test;
    if (old == Test::kEquals || test == Test::kEquals || IsLowerLimit(old) == IsLowerLimit(test)) {
      atoms_.Set(atom);
    }
  }
}

}  // namespace emend
