#include "engine/text/wording.h"

#include <fmt/core.h>

#include <vector>

#include "engine/text/formula_printer.h"

namespace emend {
namespace {

std::string_view TestInWords(Test test) {
  switch (test) {
    case Test::kLess:
      return "below ";
    case Test::kAtMost:
      return "at most ";
    case Test::kAbove:
      return "above ";
    case Test::kAtLeast:
      return "at least ";
    default:
      return "";
  }
}

// The "age" of "age is at least 18".
const std::string& Subject(const Theory& theory, Literal literal) {
  if (literal.kind == Literal::Kind::kAtom) return theory.vocabulary().InputOf(literal.id).name;
  return theory.concepts()[theory.OwnerOf(literal.id)].name;
}

// The "at least 18".
std::string Complement(const Theory& theory, Literal literal) {
  std::string truth = literal.negated ? "false" : "true";
  const std::string negation = literal.negated ? "not " : "";
  if (literal.kind == Literal::Kind::kConcept) {
    const Concept& used = theory.concepts()[literal.id];
    return used.role == Role::kValue ? negation + ValueInWords(used.value) : truth;
  }
  const Input& input = theory.vocabulary().InputOf(literal.id);
  const Predicate& atom = theory.vocabulary().atom(literal.id);
  if (input.is_flag()) return truth;
  if (!atom.constant.is_number()) return negation + ValueInWords(atom.constant);
  const std::string number =
      atom.constant.number().ToString(input.range() ? input.range()->places : 0);
  if (literal.negated && atom.test != Test::kEquals && !input.nullable) {
    return fmt::format("{}{}", TestInWords(Opposite(atom.test)), number);
  }
  return fmt::format("{}{}{}", negation, TestInWords(atom.test), number);
}

std::string ListInWords(const Theory& theory, std::span<const Literal> values, bool holds) {
  const Literal first = holds ? values[0] : !values[0];
  if (first.kind == Literal::Kind::kConstant) return first.negated ? "never" : "always";
  if (values.size() == 1) return Subject(theory, first) + " is " + Complement(theory, first);
  std::vector<std::string> words;
  words.reserve(values.size());
  for (const Literal value : values) words.push_back(Complement(theory, value));
  return fmt::format("{} is {}{}", Subject(theory, first), holds ? "" : "neither ",
                     Enumerate(words, holds ? "or" : "nor"));
}

// "a and b" is bracketed so that it can stand beside other clauses.
std::string Group(std::span<const std::string> parts, bool all) {
  if (parts.empty()) return all ? "always" : "never";
  return parts.size() == 1 ? parts[0] : "(" + Enumerate(parts, all ? "and" : "or") + ")";
}

}  // namespace

std::string Enumerate(std::span<const std::string> items, std::string_view word) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? fmt::format(" {} ", word) : ", ";
    text += items[i];
  }
  return text;
}

std::string ValueInWords(const Value& value) { return value.is_null() ? "null" : value.ToString(); }

std::string InWords(const Theory& theory, const Condition& condition, bool holds) {
  const Literal first = condition.literal;
  std::vector<Literal> values = {first.negated ? !first : first};
  for (const AtomId atom : condition.more_values) values.push_back(Literal::OfAtom(atom));
  return ListInWords(theory, values, holds != first.negated);
}

std::string InWords(const Theory& theory, const Conjunction& conditions, bool holds) {
  std::vector<std::string> parts;
  parts.reserve(conditions.size());
  for (const Condition& condition : conditions) parts.push_back(InWords(theory, condition, holds));
  return holds && !parts.empty() ? Enumerate(parts, "and") : Group(parts, holds);
}

std::string FormulaInWords(const Theory& theory, NodeId root, bool holds) {
  const Node& node = theory.node(root);
  const auto children = theory.children(root);
  if (node.op == Op::kLeaf) return InWords(theory, Condition(node.literal), holds);
  if (node.op == Op::kNot) return FormulaInWords(theory, children[0], !holds);
  if (node.op == Op::kList && !children.empty()) {
    std::vector<Literal> values;
    for (const NodeId child : children) values.push_back(theory.node(child).literal);
    return ListInWords(theory, values, holds);
  }
  const bool counts = node.op == Op::kAtLeast || node.op == Op::kXor;
  std::vector<std::string> parts;
  for (const NodeId child : children) {
    const bool is_body = node.op == Op::kImplies && child == children[0];
    parts.push_back(FormulaInWords(theory, child, counts || holds != is_body));
  }
  if (!counts) return Group(parts, (node.op == Op::kAnd) == holds);
  const std::string amount =
      node.op == Op::kXor ? fmt::format("an {} number", holds ? "odd" : "even")
                          : fmt::format("{} {}", holds ? "at least" : "fewer than", node.threshold);
  return fmt::format("({} of these hold: {})", amount, Enumerate(parts, "and"));
}

}  // namespace emend
