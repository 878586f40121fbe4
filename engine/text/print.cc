#include "engine/text/print.h"

#include <fmt/core.h>

#include <optional>
#include <vector>

#include "engine/text/declarations.h"
#include "engine/text/draft.h"
#include "engine/text/style.h"

namespace emend {
namespace {

// `!a | !b | c` reads better as `a & b -> c`.
std::optional<std::string> AsImplication(const Theory& theory, NodeId root) {
  if (theory.node(root).op != Op::kOr) return std::nullopt;
  std::vector<Literal> body;
  std::vector<Literal> conclusions;
  for (const NodeId child : theory.children(root)) {
    const Literal literal = theory.node(child).literal;
    if (literal.kind == Literal::Kind::kConstant) return std::nullopt;  // Or no leaf at all.
    literal.negated ? body.push_back(!literal) : conclusions.push_back(literal);
  }
  if (body.empty()) return std::nullopt;
  const Speller speller(theory, PlainStyle());
  return speller.Join(Op::kAnd, body) + " -> " + speller.Join(Op::kOr, conclusions);
}

// The inputs that the rules alone would not give in full.
BitSet AtomsToDeclare(const Theory& theory) {
  const Vocabulary& vocabulary = theory.vocabulary();
  BitSet mentioned(vocabulary.size());
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind == Literal::Kind::kAtom) mentioned.Set(node.literal.id);
  }
  BitSet atoms(vocabulary.size());
  for (const Input& input : vocabulary.inputs()) {
    bool declare = input.declared;
    for (const AtomId atom : input.atoms) declare = declare || !mentioned[atom];
    for (const AtomId atom : input.atoms) atoms.Set(atom, declare);
  }
  return atoms;
}

}  // namespace

std::string QuoteName(std::string_view name) { return PlainStyle().WriteName(name); }

std::string PrintLiteral(const Theory& theory, Literal literal) {
  return Speller(theory, PlainStyle()).Spell(literal);
}

std::string PrintFormula(const Theory& theory, NodeId root) {
  return Speller(theory, PlainStyle()).Formula(root);
}

std::string PrintRule(const Theory& theory, RuleId id) {
  const Rule& rule = theory.rules()[id];
  const Concept& head = theory.concepts()[rule.head];
  if (head.role == Role::kAssumptions) return "assume " + PrintFormula(theory, rule.root);
  const std::string prefix = rule.fixed ? "fixed " : "";
  if (head.role == Role::kDefinition) {
    return fmt::format("{}{} := {}", prefix, QuoteName(head.name), PrintFormula(theory, rule.root));
  }
  const auto implication = AsImplication(theory, rule.root);
  return prefix + (implication ? *implication : PrintFormula(theory, rule.root));
}

std::string PrintTheory(const Theory& theory) {
  std::string text;
  const auto add_line = [&](std::string_view line) { text.append(line).append("\n"); };
  for (const auto& line : InputsLines(theory.vocabulary(), AtomsToDeclare(theory), PlainStyle())) {
    add_line(line);
  }
  if (!theory.Find(Role::kConstraints) && !HasDefaultOutputs(theory)) {
    add_line(OutputsLine(theory, PlainStyle()));
  }
  for (RuleId id = 0; id < theory.rules().size(); ++id) add_line(PrintRule(theory, id));
  for (const Concept& each : theory.concepts()) {
    if (!each.rules.empty()) continue;
    if (each.role == Role::kDefinition) add_line(QuoteName(each.name) + " := false");
    if (each.role == Role::kConstraints && theory.Find(Role::kDefinition)) add_line("true");
  }
  return text;
}

}  // namespace emend
