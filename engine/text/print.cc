#include "engine/text/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "engine/text/declarations.h"
#include "engine/text/dmn/results.h"
#include "engine/text/draft.h"
#include "engine/text/format.h"
#include "engine/text/formula_printer.h"
#include "engine/text/names.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

bool IsNextState(const Concept& head) {
  return head.role == Role::kDefinition && NodeOfNextState(head.name);
}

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
  const FormulaPrinter printer(theory, PlainStyle());
  return printer.Join(Op::kAnd, body) + " -> " + printer.Join(Op::kOr, conclusions);
}

// The `inputs` lines for what the rules alone would not give in full.
std::vector<std::string> Declarations(const Theory& theory) {
  const Vocabulary& vocabulary = theory.vocabulary();
  BitSet mentioned(vocabulary.size());
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind == Literal::Kind::kAtom) mentioned.Set(node.literal.id);
  }
  BitSet atoms(vocabulary.size());
  BitSet numbers = UncomparedNumbers(vocabulary, mentioned);
  for (InputId id = 0; id < numbers.size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    if (input.range()) numbers.Set(id);
    bool declare = input.declared;
    for (const AtomId atom : input.atoms) declare = declare || !mentioned[atom];
    for (const AtomId atom : input.atoms) atoms.Set(atom, declare);
  }
  return InputsLines(vocabulary, atoms, numbers, PlainStyle());
}

// Whether it is text that fits in quotes on one line, or no text at all.
bool FitsInQuotes(const Value& value) {
  return !value.is_text() ||
         (!IsAllSpace(value.text()) && value.text().find_first_of("\r\n") == std::string::npos);
}

Expected<void> CheckOutcome(const Theory& theory, const Outcome& outcome) {
  const auto refuse = [&](std::string_view what, int line) {
    return CannotExpress(
        RulesFormat(),
        fmt::format("'{}', which {}", Abridge(theory.concepts()[outcome.id].name), what), line);
  };
  const int line = outcome.ranked.empty() ? 0 : theory.rules()[outcome.ranked.front()].line;
  if (outcome.collects()) return refuse("collects the results of several rules", line);
  const auto check = [&](const Value& value, int at) -> Expected<void> {
    if (value.is_object() || value.is_list()) return refuse("has several output columns", at);
    if (!FitsInQuotes(value)) return refuse("can be an empty text or one of several lines", at);
    return {};
  };
  for (const RuleId id : outcome.ranked) {
    if (auto fits = check(theory.rules()[id].value, theory.rules()[id].line); !fits) return fits;
  }
  return check(outcome.fallback, line);
}

Expected<void> CheckLeaf(const Theory& theory, const Node& leaf) {
  const Literal literal = leaf.literal;
  const int line = theory.rules()[leaf.rule].line;
  if (literal.kind == Literal::Kind::kConcept) {
    const Concept& used = theory.concepts()[literal.id];
    if (used.role != Role::kOutcome) return {};
    return CannotExpress(
        RulesFormat(), fmt::format("a test of whether '{}' has a value", Abridge(used.name)), line);
  }
  if (literal.kind == Literal::Kind::kConstant) return {};
  const Input& input = theory.vocabulary().InputOf(literal.id);
  const Value& constant = theory.vocabulary().atom(literal.id).constant;
  const bool suits =
      input.is_attribute() ? constant.is_text() || constant.is_truth() : !constant.is_null();
  if (suits && FitsInQuotes(constant)) return {};
  return CannotExpress(
      RulesFormat(),
      fmt::format("a test of '{}' for '{}'", Abridge(input.name), Abridge(constant.ToString())),
      line);
}

std::string PrintStatement(const Theory& theory, RuleId id) {
  const Rule& rule = theory.rules()[id];
  const Concept& head = theory.concepts()[rule.head];
  if (head.role == Role::kAssumptions) return "assume " + PrintFormula(theory, rule.root);
  const std::string prefix = rule.fixed ? "fixed " : "";
  if (head.role != Role::kConstraints) {
    const FormulaPrinter printer(theory, PlainStyle());
    return fmt::format("{}{} := {}", prefix, printer.Head(rule.head, rule.value),
                       printer.Formula(rule.root));
  }
  const auto implication = AsImplication(theory, rule.root);
  return prefix + (implication ? *implication : PrintFormula(theory, rule.root));
}

}  // namespace

std::string QuoteName(std::string_view name) { return PlainStyle().WriteName(name); }

std::string PrintLiteral(const Theory& theory, Literal literal) {
  return FormulaPrinter(theory, PlainStyle()).Print(literal);
}

std::string PrintFormula(const Theory& theory, NodeId root) {
  return FormulaPrinter(theory, PlainStyle()).Formula(root);
}

std::string HeadInWords(const Theory& theory, ConceptId head, const Value& value) {
  return IsNextState(theory.concepts()[head])
             ? OutputInWords(theory.concepts()[head].name)
             : FormulaPrinter(theory, PlainStyle()).Head(head, value);
}

std::string PrintRule(const Theory& theory, RuleId id) {
  const Rule& rule = theory.rules()[id];
  const Concept& head = theory.concepts()[rule.head];
  if (head.role == Role::kOutcome && IsDecisionTable(theory.OutcomeOf(rule.head)))
    return PrintRow(theory, id);
  if (IsNextState(head)) {
    return fmt::format("{} := {}", OutputInWords(head.name), PrintFormula(theory, rule.root));
  }
  return PrintStatement(theory, id);
}

Expected<void> CheckPrintable(const Theory& theory) {
  for (const Outcome& outcome : theory.outcomes()) {
    if (auto checked = CheckOutcome(theory, outcome); !checked) return checked;
  }
  for (const Node& node : theory.nodes()) {
    if (auto checked = CheckLeaf(theory, node); !checked) return checked;
  }
  return {};
}

std::string PrintTheory(const Theory& theory) {
  std::string text;
  const auto add_line = [&](std::string_view line) { text.append(line).append("\n"); };
  for (const std::string& line : Declarations(theory)) add_line(line);
  if (!theory.Find(Role::kConstraints) && !HasDefaultOutputs(theory)) {
    add_line(OutputsLine(theory, PlainStyle()));
  }
  // The rules of an outcome take each other's places, so that they stand in order of precedence.
  std::vector<std::size_t> printed(theory.outcomes().size());
  for (RuleId id = 0; id < theory.rules().size(); ++id) {
    const Concept& head = theory.concepts()[theory.rules()[id].head];
    const bool is_ranked = head.role == Role::kOutcome;
    add_line(PrintStatement(
        theory, is_ranked ? theory.outcomes()[head.outcome].ranked[printed[head.outcome]++] : id));
  }
  for (const Outcome& outcome : theory.outcomes()) {
    if (outcome.fallback.is_null() && !outcome.ranked.empty()) continue;
    add_line(FormulaPrinter(theory, PlainStyle()).Head(outcome.id, outcome.fallback) + " := true");
  }
  for (const Concept& each : theory.concepts()) {
    if (!each.rules.empty()) continue;
    if (each.role == Role::kDefinition) add_line(QuoteName(each.name) + " := false");
    if (each.role == Role::kConstraints && HasDefinitions(theory)) add_line("true");
  }
  return text;
}

}  // namespace emend
