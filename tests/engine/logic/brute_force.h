#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/model/edit.h"
#include "engine/model/label.h"
#include "engine/model/overloaded.h"

namespace emend {

// What an input of a file from RandomRules can be: all of its range, or for a number without one,
// a value on each side of every limit.
inline std::vector<Value> AllValues(const Input& input) {
  if (input.is_flag()) return {Value::Of(false), Value::Of(true)};
  if (input.is_attribute()) return {Value::Null(), Value::Text("x"), Value::Text("y")};
  const Range range = input.range().value_or(Range{Decimal(), Decimal::Of(3)});
  std::vector<Value> values;
  for (Decimal x = range.low; x <= range.high; x = x + range.step()) values.push_back(Value::Of(x));
  return values;
}

inline std::vector<Record> AllRecords(const Vocabulary& vocabulary) {
  std::vector<Record> records = {vocabulary.EmptyRecord()};
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const std::vector<Value> values = AllValues(vocabulary.inputs()[id]);
    std::vector<Record> longer;
    for (Record& record : records) {
      for (const Value& value : values) {
        record.Set(id, value);
        longer.push_back(record);
      }
    }
    records = std::move(longer);
  }
  return records;
}

// What a theory with some edits says of one case, by plain recursion from the definitions. It
// shares no code with the evaluator or with Apply.
class Interpreter {
 public:
  Interpreter(const Theory& theory, const Record& record, Revision revision = {})
      : theory_(theory), record_(record), revision_(std::move(revision)) {}

  Label Outputs() const {
    Label label;
    for (const ConceptId id : theory_.outputs()) label.push_back(ValueOf(id));
    return label;
  }

  bool IsAllowed() const {
    const auto assumed = theory_.Find(Role::kAssumptions);
    return !assumed || ValueOf(*assumed).truth();
  }

 private:
  struct EvaluatedRule {
    bool holds = false;
    Value value;
  };

  Value ValueOf(ConceptId id) const {
    const Concept& head = theory_.concepts()[id];
    if (head.role == Role::kValue) return Value::Of(ValueOf(theory_.OwnerOf(id)) == head.value);
    const bool needs_all = head.needs_all_rules();
    for (const EvaluatedRule& rule : RulesOf(id)) {
      if (rule.holds == needs_all) continue;
      return head.role == Role::kOutcome ? rule.value : Value::Of(!needs_all);
    }
    return head.role == Role::kOutcome ? Value::Null() : Value::Of(needs_all);
  }

  template <typename Kind>
  std::vector<Kind> EditsOfRule(RuleId rule) const {
    std::vector<Kind> edits;
    for (const Edit& edit : revision_) {
      const auto* each = std::get_if<Kind>(&edit);
      if (each != nullptr && each->rule == rule) edits.push_back(*each);
    }
    return edits;
  }

  // In their order after the edits.
  std::vector<EvaluatedRule> RulesOf(ConceptId head) const {
    std::vector<EvaluatedRule> rules;
    std::vector<RuleId> places = theory_.concepts()[head].rules;
    places.push_back(kNone);
    for (const RuleId place : places) {
      for (const Edit& edit : revision_) {
        const auto* added = std::get_if<AddRule>(&edit);
        if (added != nullptr && added->head == head && added->before == place) {
          rules.push_back(OfNewRule(*added));
        }
        const auto* moved = std::get_if<MoveRule>(&edit);
        if (moved != nullptr && theory_.rules()[moved->rule].head == head &&
            moved->before == place) {
          rules.push_back(OfRule(moved->rule));
        }
      }
      if (place != kNone && EditsOfRule<DeleteRule>(place).empty() &&
          EditsOfRule<MoveRule>(place).empty()) {
        rules.push_back(OfRule(place));
      }
    }
    return rules;
  }

  EvaluatedRule OfRule(RuleId id) const {
    const Rule& rule = theory_.rules()[id];
    const std::vector<ChangeOutcome> changes = EditsOfRule<ChangeOutcome>(id);
    return {OfNode(rule.root), changes.empty() ? rule.value : changes.front().value};
  }

  EvaluatedRule OfNewRule(const AddRule& rule) const {
    if (!theory_.concepts()[rule.head].needs_all_rules()) return {AllHold(rule.body), rule.value};
    const auto holds = [&](Literal literal) { return Holds(literal); };
    return {!AllHold(rule.body) || std::ranges::any_of(rule.conclusions, holds)};
  }

  bool OfNode(NodeId id) const {
    Node node = theory_.node(id);
    const Op own = node.op;
    Condition leaf = node.literal;
    std::vector<bool> operands;
    for (const NodeId child : theory_.children(id)) operands.push_back(OfNode(child));
    std::vector<bool> joined;  // By a new gate above the node.
    Op joint = Op::kAnd;
    const auto replace = [&](const Condition& condition) {
      node.op = Op::kLeaf;
      leaf = condition;
    };
    const auto join = [&](Op op, bool holds) {
      (op == own ? operands : joined).push_back(holds);
      if (op != own) joint = op;
    };
    for (const Edit& edit : revision_) {
      if (NodeOf(edit) != id) continue;
      std::visit(Overloaded{[&](const DeleteCondition& e) { replace(Literal::Constant(e.value)); },
                            [&](const DeleteValue&) { replace(Literal::Constant(false)); },
                            [&](const NegateCondition&) { replace(!node.literal); },
                            [&](const ReplaceCondition& e) { replace(e.condition); },
                            [&](const ChangeConstant& e) { leaf.literal.id = e.atom; },
                            [&](const ChangeComparison& e) { leaf.literal.id = e.atom; },
                            [&](const AddValue& e) {
                              leaf.more_values.push_back(e.atom);
                              operands.push_back(Holds(Literal::OfAtom(e.atom)));
                            },
                            [&](const ChangeThreshold& e) {
                              node.op = Op::kAtLeast;
                              node.threshold = e.threshold;
                            },
                            [&](const AddCondition& e) { join(e.op, Holds(e.condition)); },
                            [&](const AddException& e) { join(Op::kAnd, !AllHold(e.body)); },
                            [](const auto& /*of a whole rule*/) {}},
                 edit);
    }
    const bool holds =
        node.op == Op::kLeaf ? Holds(leaf) : OfGate(node.op, node.threshold, operands);
    joined.push_back(holds);
    return OfGate(joint, 0, joined);
  }

  bool AllHold(const Conjunction& conditions) const {
    return std::ranges::all_of(conditions, [&](const Condition& each) { return Holds(each); });
  }

  bool Holds(const Condition& condition) const {
    const Literal first = condition.literal;
    const bool is_listed = Holds(first.negated ? !first : first) ||
                           std::ranges::any_of(condition.more_values, [&](AtomId atom) {
                             return Holds(Literal::OfAtom(atom));
                           });
    return is_listed != first.negated;
  }

  bool Holds(Literal literal) const {
    if (literal.negated) return !Holds(!literal);
    if (literal.kind == Literal::Kind::kConstant) return true;
    if (literal.kind == Literal::Kind::kConcept) return ValueOf(literal.id).truth();
    const Predicate& atom = theory_.vocabulary().atom(literal.id);
    const auto order = record_[atom.input] <=> atom.constant;
    return Symbol(atom.test).find(order < 0 ? '<' : order > 0 ? '>' : '=') != std::string::npos;
  }

  static bool OfGate(Op op, std::size_t threshold, const std::vector<bool>& operands) {
    if (op == Op::kImplies) return !operands[0] || operands[1];
    const std::size_t count = std::count(operands.begin(), operands.end(), true);
    if (op == Op::kNot) return count == 0;
    if (op == Op::kXor) return count % 2 == 1;
    return count >= (op == Op::kAnd ? operands.size() : op == Op::kAtLeast ? threshold : 1);
  }

  const Theory& theory_;
  const Record& record_;
  Revision revision_;
};

}  // namespace emend
