#include "engine/text/slips.h"

#include <fmt/core.h>

#include <optional>
#include <set>
#include <utility>

#include "engine/text/names.h"
#include "engine/text/print.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

// `cup = light & stable` says that the attribute cup has the value light, and that stable holds.
std::optional<std::string> EqualsForDefines(const Document& document, const Concept& constraints) {
  const Theory& theory = document.theory();
  const std::string_view text = document.file().content;
  Offset at = StartOfText(text);
  int line = 1;
  for (const RuleId id : constraints.rules) {
    const Rule& rule = theory.rules()[id];
    const Literal first = theory.node(rule.first).literal;
    if (first.kind != Literal::Kind::kAtom || theory.node(rule.root).op == Op::kImplies) continue;
    const Input& input = theory.vocabulary().InputOf(first.id);
    if (!input.is_attribute() || input.declared) continue;
    for (; line < rule.line; ++line) at = StartOfNextLine(text, at);
    if (!Trim(Span{at, EndOfLine(text, at)}.In(text)).starts_with(input.name + " =")) continue;
    return fmt::format(
        "line {} of {} is a constraint on an attribute '{}'; to define that name, "
        "write ':=' for '='",
        rule.line, document.file().name, Abridge(input.name));
  }
  return std::nullopt;
}

// A line that was meant to go on with a definition turns the whole file into constraints.
std::optional<std::string> UnusedDefinition(const Document& document, const Concept& constraints) {
  const Theory& theory = document.theory();
  BitSet used(theory.concepts().size());
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind == Literal::Kind::kConcept) used.Set(theory.OwnerOf(node.literal.id));
  }
  for (ConceptId id = 0; id < theory.concepts().size(); ++id) {
    const Role role = theory.concepts()[id].role;
    if (used[id] || (role != Role::kDefinition && role != Role::kOutcome)) continue;
    return fmt::format(
        "line {} of {} is a constraint, so the one output is `valid` and '{}' goes "
        "unused; a definition goes on only after a line that ends in an operator",
        theory.rules()[constraints.rules.front()].line, document.file().name,
        Abridge(theory.concepts()[id].name));
  }
  return std::nullopt;
}

// `age >= 180`, where age is in 18..99.
std::optional<std::string> LimitOutsideRange(const Document& document) {
  const Theory& theory = document.theory();
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind != Literal::Kind::kAtom) continue;
    const Input& input = theory.vocabulary().InputOf(node.literal.id);
    const Predicate& atom = theory.vocabulary().atom(node.literal.id);
    if (!input.range() || !atom.constant.is_number()) continue;
    const auto [low, high, places] = *input.range();
    if (low <= atom.constant.number() && atom.constant.number() <= high) continue;
    return fmt::format(
        "line {} of {} has a limit outside the range {}..{} of '{}', so `{}` {} holds",
        theory.rules()[node.rule].line, document.file().name, low.ToString(places),
        high.ToString(places), Abridge(input.name),
        Abridge(PrintLiteral(theory, Literal::OfAtom(node.literal.id))),
        atom.Holds(Value::Of(low)) ? "always" : "never");
  }
  return std::nullopt;
}

// `perks := tier=glod`
std::optional<std::string> ValueWithoutRule(const Document& document) {
  const Theory& theory = document.theory();
  std::set<std::pair<ConceptId, Value>> given;
  for (const Rule& rule : theory.rules()) given.emplace(rule.head, rule.value);
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind != Literal::Kind::kConcept) continue;
    const Concept& used = theory.concepts()[node.literal.id];
    if (used.role != Role::kValue) continue;
    const Outcome& outcome = theory.OutcomeOf(node.literal.id);
    if (used.value == outcome.fallback || given.contains({outcome.id, used.value})) continue;
    std::vector<std::string> values;
    values.reserve(outcome.ranked.size());
    for (const RuleId id : outcome.ranked) values.push_back(theory.rules()[id].value.ToString());
    const std::string value = used.value.ToString();
    return fmt::format("line {} of {} tests for '{}', which no rule of '{}' gives{}",
                       theory.rules()[node.rule].line, document.file().name, Abridge(value),
                       Abridge(theory.concepts()[outcome.id].name), DidYouMean(value, values));
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> LikelySlips(const Document& document) {
  if (document.format_name() != "rules") return document.notes();
  std::vector<std::string> notes;
  const auto id = document.theory().Find(Role::kConstraints);
  if (id && !document.theory().concepts()[*id].rules.empty()) {
    for (const auto find : {EqualsForDefines, UnusedDefinition}) {
      if (auto note = find(document, document.theory().concepts()[*id])) notes.push_back(*note);
    }
  }
  for (const auto find : {LimitOutsideRange, ValueWithoutRule}) {
    if (auto note = find(document)) notes.push_back(*note);
  }
  return notes;
}

}  // namespace emend
