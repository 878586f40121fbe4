#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/model/edit.h"
#include "engine/model/random.h"

namespace emend {

// Draws revisions of a theory that keep the promises in edit.h and that a format can say. They use
// only the theory's own atoms, so give it some spare ones.
class RandomEdits {
 public:
  RandomEdits(const Theory& theory, Expressiveness can, Random& random)
      : theory_(theory), can_(can), random_(random) {}

  // Each rule and node is edited with a chance of about one in `rarity`.
  Revision Draw(std::size_t rarity) {
    Revision revision;
    for (RuleId id = 0; id < theory_.rules().size(); ++id) {
      const Rule& rule = theory_.rules()[id];
      if (rule.fixed) continue;
      if (random_.OneIn(2 * rarity)) {
        revision.emplace_back(DeleteRule{id});
        continue;
      }
      if (IsOutcome(rule.head) && random_.OneIn(rarity)) {
        revision.emplace_back(ChangeOutcome{id, ValueFor(rule.head)});
      }
      if (IsOutcome(rule.head) && random_.OneIn(rarity)) {
        if (const RuleId before = PlaceIn(rule.head); before != id) {
          revision.emplace_back(MoveRule{id, before});
        }
      }
      for (NodeId node = rule.first; node <= rule.root; ++node) {
        const NodeId parent = theory_.node(node).parent;
        if (parent != kNone && theory_.node(parent).op == Op::kList) continue;
        if (random_.OneIn(rarity)) Rewrite(node, rule.head, revision);
        if (random_.OneIn(rarity)) AddConditions(node, rule, revision);
      }
    }
    for (ConceptId head = 0; head < theory_.concepts().size(); ++head) {
      for (int i = 0; i < 2 && theory_.TakesNewRules(head) && random_.OneIn(rarity); ++i) {
        revision.emplace_back(NewRule(head));
      }
    }
    random_.Shuffle(revision);
    return revision;
  }

 private:
  template <typename T>
  T Pick(const std::vector<T>& choices) {
    return choices[random_.Below(choices.size())];
  }

  bool IsOutcome(ConceptId id) const { return theory_.concepts()[id].role == Role::kOutcome; }

  Value ValueFor(ConceptId outcome) {
    if (random_.OneIn(4)) return Value::Text("new value");
    return theory_.concepts()[Pick(theory_.OutcomeOf(outcome).ranked_values)].value;
  }

  RuleId PlaceIn(ConceptId outcome) {
    return random_.OneIn(4) ? kNone : Pick(theory_.concepts()[outcome].rules);
  }

  // An atom, or a name that is evaluated before the head and so makes no cycle.
  Literal LiteralFor(ConceptId head) {
    const bool negated = random_.OneIn(3);
    const auto& order = theory_.order();
    const std::size_t earlier = std::ranges::find(order, head) - order.begin();
    if (can_.references && earlier > 0 && random_.OneIn(4)) {
      const ConceptId used = order[random_.Below(earlier)];
      const Role role = theory_.concepts()[used].role;
      if (role == Role::kDefinition || role == Role::kValue)
        return Literal::OfConcept(used, negated);
    }
    return Literal::OfAtom(random_.Below(theory_.vocabulary().size()), negated);
  }

  // Another atom on the literal's input, for which `suits(old, new)` holds.
  template <typename Suits>
  std::optional<AtomId> Sibling(Literal literal, Suits suits) {
    if (literal.kind != Literal::Kind::kAtom) return std::nullopt;
    const Vocabulary& vocabulary = theory_.vocabulary();
    const auto& own = vocabulary.InputOf(literal.id).atoms;
    std::vector<AtomId> atoms(own.begin(), own.end());
    std::erase_if(atoms, [&](AtomId atom) {
      return atom == literal.id || !suits(vocabulary.atom(literal.id), vocabulary.atom(atom));
    });
    return atoms.empty() ? std::nullopt : std::optional(Pick(atoms));
  }

  std::optional<AtomId> AnotherValue(Literal literal) {
    return Sibling(literal, [&](const Predicate& a, const Predicate& b) {
      return can_.lists && a.test == Test::kEquals && b.test == Test::kEquals;
    });
  }

  Condition ConditionFor(ConceptId head) {
    Condition condition = LiteralFor(head);
    const auto value = AnotherValue(condition.literal);
    if (value && random_.OneIn(3)) condition.more_values = {*value};
    return condition;
  }

  Conjunction Conditions(ConceptId head, std::size_t at_least) {
    Conjunction conditions(at_least + random_.Below(3));
    for (Condition& condition : conditions) condition = ConditionFor(head);
    return conditions;
  }

  AddRule NewRule(ConceptId head) {
    AddRule rule = {.head = head, .body = Conditions(head, 0)};
    if (theory_.concepts()[head].role == Role::kConstraints) {
      rule.conclusions.resize(random_.Below(3));
      for (Literal& literal : rule.conclusions) literal = LiteralFor(head);
    } else if (IsOutcome(head)) {
      rule.value = ValueFor(head);
      rule.before = PlaceIn(head);
    }
    return rule;
  }

  void Rewrite(NodeId id, ConceptId head, Revision& revision) {
    const Node& node = theory_.node(id);
    if (node.op == Op::kLeaf) {
      revision.push_back(LeafEdit(id, head));
    } else if (node.op == Op::kList) {
      RewriteList(id, head, revision);
    } else if (can_.thresholds && (node.op == Op::kAnd || node.op == Op::kAtLeast)) {
      const std::uint32_t threshold = random_.Below(node.child_count + 2);
      revision.emplace_back(ChangeThreshold{id, threshold});
    }
  }

  Edit LeafEdit(NodeId id, ConceptId head) {
    const Literal literal = theory_.node(id).literal;
    std::vector<Edit> edits = {NegateCondition{id}, ReplaceCondition{id, ConditionFor(head)},
                               DeleteCondition{id, true}, DeleteCondition{id, false}};
    const auto constant = Sibling(literal, [](const Predicate& a, const Predicate& b) {
      return a.constant.is_number() && a.test == b.test;
    });
    const auto comparison = Sibling(
        literal, [](const Predicate& a, const Predicate& b) { return a.constant == b.constant; });
    if (constant) edits.emplace_back(ChangeConstant{id, *constant});
    if (comparison) edits.emplace_back(ChangeComparison{id, *comparison});
    if (const auto value = AnotherValue(literal)) edits.emplace_back(AddValue{id, *value});
    return Pick(edits);
  }

  void RewriteList(NodeId id, ConceptId head, Revision& revision) {
    if (random_.OneIn(4)) {
      revision.push_back(Pick<Edit>(
          {DeleteCondition{id, random_.OneIn(2)}, ReplaceCondition{id, ConditionFor(head)}}));
      return;
    }
    for (const NodeId child : theory_.children(id)) {
      if (random_.OneIn(2)) revision.emplace_back(DeleteValue{child});
      const auto value = AnotherValue(theory_.node(child).literal);
      if (value && random_.OneIn(3)) revision.emplace_back(AddValue{id, *value});
    }
  }

  void AddConditions(NodeId id, const Rule& rule, Revision& revision) {
    const Op own = theory_.node(id).op;
    if (!can_.nesting && id != rule.root) return;
    std::vector<Op> ops = {Op::kOr};
    if (can_.nesting) ops.push_back(Op::kAnd);
    if (can_.parity) ops.push_back(Op::kXor);
    if (own == Op::kAtLeast) ops.push_back(own);
    const Op op = Pick(ops);
    do {
      if (op == Op::kAnd && random_.OneIn(3)) {
        revision.emplace_back(AddException{id, Conditions(rule.head, 1)});
      } else {
        revision.emplace_back(AddCondition{id, op, ConditionFor(rule.head)});
      }
    } while (random_.OneIn(4));
  }

  const Theory& theory_;
  Expressiveness can_;
  Random& random_;
};

}  // namespace emend
