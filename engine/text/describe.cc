#include "engine/text/describe.h"

#include <fmt/core.h>

#include "engine/text/print.h"
#include "engine/text/style.h"

namespace emend {
namespace {

// Larger formulas are not quoted: their line says which is meant.
constexpr std::size_t kMostNodesQuoted = 24;

bool IsShort(const Theory& theory, NodeId root) {
  NodeId first = root;
  while (root - first < kMostNodesQuoted && theory.node(first).child_count > 0) {
    first = theory.children(first).front();
  }
  return root - first < kMostNodesQuoted;
}

std::string Quote(const Theory& theory, Literal literal) {
  return "`" + PrintLiteral(theory, literal) + "`";
}

std::string NameRule(const Theory& theory, RuleId id, bool quote_definition = false) {
  const Rule& rule = theory.rules()[id];
  const Concept& head = theory.concepts()[rule.head];
  const bool is_short = IsShort(theory, rule.root);
  if (head.role != Role::kDefinition) {
    // Not PrintRule, which would turn the signs of a clause's conditions to show it with `->`.
    if (!is_short) return "the constraint";
    return fmt::format("the constraint `{}`", PrintFormula(theory, rule.root));
  }
  if (quote_definition && is_short) return fmt::format("the rule `{}`", PrintRule(theory, id));
  return "the rule for " + QuoteName(head.name);
}

// Whether the constant only takes the leaf away, or decides more than that.
bool OnlyRemoves(const Theory& theory, NodeId leaf, bool value) {
  const NodeId parent = theory.node(leaf).parent;
  if (parent == kNone) return false;
  const Op op = theory.node(parent).op;
  return value == (op == Op::kAnd || (op == Op::kImplies && theory.children(parent)[0] == leaf));
}

std::string DescribeDeletion(const Theory& theory, const Edit& edit, const std::string& rule) {
  const bool value = !edit.literal.negated;
  return fmt::format("delete {} from {}{}", Quote(theory, theory.node(edit.place).literal), rule,
                     OnlyRemoves(theory, edit.place, value) ? ""
                     : value                                ? ", taking it as true"
                                                            : ", taking it as false");
}

std::string DescribeAddition(const Theory& theory, const Edit& edit, const std::string& rule) {
  const Node& node = theory.node(edit.place);
  const std::string_view word = edit.op == Op::kOr ? "or " : edit.op == Op::kXor ? "xor " : "";
  std::string part;
  if (node.parent != kNone && theory.node(node.parent).op == Op::kImplies) {
    part = theory.children(node.parent)[0] == edit.place ? "the body of " : "the conclusion of ";
  } else if (node.parent != kNone && IsShort(theory, edit.place)) {
    part = fmt::format("`{}` in ", PrintFormula(theory, edit.place));
  }
  return fmt::format("add `{}{}` to {}{}", word, PrintLiteral(theory, edit.literal), part, rule);
}

std::string DescribeNewRule(const Theory& theory, const Edit& edit) {
  const Speller speller(theory, PlainStyle());
  const Concept& head = theory.concepts()[edit.place];
  const std::string body = speller.Join(Op::kAnd, edit.body);
  if (head.role == Role::kDefinition) {
    return fmt::format("add the rule `{} := {}`", QuoteName(head.name), body);
  }
  return fmt::format("add the constraint `{} -> {}`", body,
                     speller.Join(Op::kOr, edit.conclusions));
}

}  // namespace

std::string DescribeEdit(const Theory& theory, const Edit& edit) {
  if (edit.kind == EditKind::kAddRule) return DescribeNewRule(theory, edit);
  if (edit.kind == EditKind::kDeleteRule) return "delete " + NameRule(theory, edit.place, true);
  const Node& node = theory.node(edit.place);
  const std::string rule = NameRule(theory, node.rule);
  switch (edit.kind) {
    case EditKind::kDeleteCondition:
      return DescribeDeletion(theory, edit, rule);
    case EditKind::kAddCondition:
      return DescribeAddition(theory, edit, rule);
    case EditKind::kNegateCondition:
      return fmt::format("negate {} in {}", Quote(theory, node.literal), rule);
    case EditKind::kReplaceCondition:
      return fmt::format("replace {} with {} in {}", Quote(theory, node.literal),
                         Quote(theory, edit.literal), rule);
    default:
      return fmt::format("change the threshold from {} to {} in {}",
                         node.op == Op::kAnd ? "all" : std::to_string(node.threshold),
                         edit.threshold, rule);
  }
}

}  // namespace emend
