#include "engine/text/formula_printer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/constants.h"

namespace emend {

Test Opposite(Test test) {
  switch (test) {
    case Test::kLess:
      return Test::kAtLeast;
    case Test::kAtMost:
      return Test::kAbove;
    case Test::kAbove:
      return Test::kAtMost;
    default:
      return Test::kLess;
  }
}

FormulaPrinter::FormulaPrinter(const Theory& theory, const Style& style, std::string_view text,
                               const Layout& layout)
    : theory_(theory),
      style_(style),
      inputs_(theory.vocabulary().inputs().size()),
      concepts_(theory.concepts().size()) {
  for (NodeId id = 0; id < theory.nodes().size(); ++id) {
    const Literal literal = theory.node(id).literal;
    const std::string_view name = layout.nodes[id].mention.name.In(text);
    const std::string_view value = layout.nodes[id].mention.value.In(text);
    if (literal.kind == Literal::Kind::kAtom) {
      const Predicate& atom = theory.vocabulary().atom(literal.id);
      See(inputs_[atom.input], name, atom.constant, value);
    } else if (literal.kind == Literal::Kind::kConcept) {
      See(concepts_[theory.OwnerOf(literal.id)], name, theory.concepts()[literal.id].value, value);
    }
  }
  for (RuleId id = 0; id < theory.rules().size(); ++id) {
    const Rule& rule = theory.rules()[id];
    const RulePlace& place = layout.rules[id];
    See(concepts_[rule.head], place.head.In(text), rule.value, place.value.In(text));
  }
}

void FormulaPrinter::See(Usage& usage, std::string_view name, const Value& value,
                         std::string_view written) {
  if (usage.name.empty()) usage.name = name;
  if (written.empty()) return;
  usage.values.try_emplace(value, written);
  if (!value.is_number()) return;
  usage.places = std::min(usage.places.value_or(Decimal::kMaxDigits), WrittenPlaces(written));
}

const FormulaPrinter::Usage& FormulaPrinter::UsageOf(const std::vector<Usage>& usages,
                                                     std::uint32_t id) {
  static const Usage kUnused;
  return usages.empty() ? kUnused : usages[id];
}

std::string FormulaPrinter::Name(std::string_view name, const Usage& usage) const {
  if (usage.name.empty()) return style_.WriteName(name);
  return style_.write_name(name, usage.name.front() == style_.quote);
}

std::string FormulaPrinter::NameOf(Literal literal) const {
  if (literal.kind == Literal::Kind::kAtom) {
    const InputId input = theory_.vocabulary().atom(literal.id).input;
    return Name(theory_.vocabulary().inputs()[input].name, UsageOf(inputs_, input));
  }
  const ConceptId id = theory_.OwnerOf(literal.id);
  const auto renamed = new_names_.find(id);
  return Name(renamed == new_names_.end() ? theory_.concepts()[id].name : renamed->second,
              UsageOf(concepts_, id));
}

std::string FormulaPrinter::ValueOf(Literal literal) const {
  if (literal.kind == Literal::Kind::kConcept) {
    return OutcomeValue(theory_.OwnerOf(literal.id), theory_.concepts()[literal.id].value);
  }
  const Predicate& atom = theory_.vocabulary().atom(literal.id);
  const Usage& usage = UsageOf(inputs_, atom.input);
  const auto seen = usage.values.find(atom.constant);
  if (seen != usage.values.end()) return std::string(seen->second);
  if (atom.constant.is_number()) {
    const auto& range = theory_.vocabulary().InputOf(literal.id).range();
    return atom.constant.number().ToString(usage.places.value_or(range ? range->places : 0));
  }
  return atom.constant.is_text() ? style_.WriteValue(atom.constant.text())
                                 : atom.constant.ToString();
}

std::string FormulaPrinter::OutcomeValue(ConceptId outcome, const Value& value) const {
  const Usage& usage = UsageOf(concepts_, outcome);
  const auto seen = usage.values.find(value);
  if (seen != usage.values.end()) return std::string(seen->second);
  if (value.is_number()) return value.number().ToString(usage.places.value_or(0));
  if (value.is_null()) return "null";
  if (!value.is_text()) return value.ToString();
  return style_.write_name(value.text(), style_.quotes_every_name || TypedValue(value.text()));
}

std::string FormulaPrinter::Head(ConceptId head, const Value& value) const {
  std::string name = NameOf(Literal::OfConcept(head));
  if (theory_.concepts()[head].role != Role::kOutcome) return name;
  return name + style_.equals_sign + OutcomeValue(head, value);
}

std::string FormulaPrinter::Negate(std::string_view formula) const {
  return fmt::format("{}{}{}", style_.not_before, formula, style_.not_after);
}

std::string FormulaPrinter::Print(Literal literal) const {
  if (literal.kind == Literal::Kind::kConstant) {
    return std::string(literal.negated ? style_.false_word : style_.true_word);
  }
  bool has_value = false;
  if (literal.kind == Literal::Kind::kAtom) {
    const Input& input = theory_.vocabulary().InputOf(literal.id);
    if (input.is_number()) return PrintComparison(literal);
    has_value = input.is_attribute();
  } else {
    has_value = theory_.concepts()[literal.id].role == Role::kValue;
  }
  std::string text = NameOf(literal);
  if (has_value && literal.negated && !style_.differs_sign.empty()) {
    return text + style_.differs_sign + ValueOf(literal);
  }
  if (has_value) text += style_.equals_sign + ValueOf(literal);
  return literal.negated ? Negate(text) : text;
}

std::string FormulaPrinter::PrintComparison(Literal literal) const {
  const Test test = theory_.vocabulary().atom(literal.id).test;
  std::string_view sign = Symbol(test);
  if (literal.negated && test == Test::kEquals) {
    sign = "!=";
  } else if (literal.negated) {
    // Null is neither below 18 nor at least 18.
    if (theory_.vocabulary().InputOf(literal.id).nullable) {
      return Negate("(" + PrintComparison(!literal) + ")");
    }
    sign = Symbol(Opposite(test));
  }
  const std::string name = NameOf(literal);
  const std::string_view space = style_.spaces_comparisons || name.ends_with('-') ? " " : "";
  return fmt::format("{}{}{}{}{}", name, space, sign, space, ValueOf(literal));
}

std::string FormulaPrinter::PrintList(std::span<const Literal> values) const {
  if (!style_.has_lists) return "(" + Join(Op::kOr, values) + ")";
  std::string list;
  for (const Literal value : values) {
    list.append(list.empty() ? "" : style_.Separator(Op::kList)).append(ValueOf(value));
  }
  return fmt::format("{} in {{{}}}", NameOf(values.front()), list);
}

std::string FormulaPrinter::Print(const Condition& condition) const {
  if (condition.more_values.empty()) return Print(condition.literal);
  std::vector<Literal> values = {Literal::OfAtom(condition.literal.id)};
  for (const AtomId atom : condition.more_values) values.push_back(Literal::OfAtom(atom));
  std::string list = PrintList(values);
  if (!condition.literal.negated) return list;
  return Negate(style_.has_lists ? "(" + list + ")" : list);
}

std::string FormulaPrinter::Print(const Term& term) const {
  if (term.conditions().size() == 1) return Print(term.conditions().front());
  const std::string all = "(" + Join(Op::kAnd, term.conditions()) + ")";
  return term.negated() ? Negate(all) : all;
}

std::string FormulaPrinter::PrintLeaf(Literal literal, Precedence needed) const {
  if (literal.kind != Literal::Kind::kConcept || !inlined_.contains(literal.id)) {
    return Print(literal);
  }
  if (literal.negated) return Negate(PrintLeaf(!literal, Precedence::kNot));
  const std::vector<RuleId>& rules = theory_.concepts()[literal.id].rules;
  if (rules.size() == 1) return Formula(theory_.rules()[rules[0]].root, needed);
  std::string any;
  for (const RuleId rule : rules) {
    any.append(any.empty() ? "" : style_.or_sign).append(Formula(theory_.rules()[rule].root));
  }
  return needed > Precedence::kOr ? "(" + any + ")" : any;
}

bool FormulaPrinter::IsPlainList(NodeId id) const {
  const auto is_value = [&](NodeId child) {
    const Literal literal = theory_.node(child).literal;
    if (literal.negated || literal.kind == Literal::Kind::kConstant) return false;
    if (literal.kind == Literal::Kind::kConcept) {
      return theory_.concepts()[literal.id].role == Role::kValue;
    }
    return theory_.vocabulary().atom(literal.id).test == Test::kEquals &&
           !theory_.vocabulary().InputOf(literal.id).is_flag();
  };
  return style_.has_lists && theory_.node(id).child_count > 0 &&
         std::ranges::all_of(theory_.children(id), is_value);
}

std::string FormulaPrinter::Formula(NodeId root, Precedence needed) const {
  struct Visit {
    NodeId id;
    Op op;
    bool bracketed;
    std::size_t next = 0;
  };
  std::string text;
  std::vector<Visit> path;
  // Writes a node that has no parts, or else opens it.
  const auto enter = [&](NodeId id, Op parent, Precedence least) {
    const auto is_junction = [](Op op) { return op == Op::kAnd || op == Op::kOr; };
    while (is_junction(theory_.node(id).op) && theory_.node(id).child_count == 1) {
      id = theory_.children(id).front();
    }
    const Node& node = theory_.node(id);
    std::string whole;
    if (node.op == Op::kLeaf) {
      whole = PrintLeaf(node.literal, least);
    } else if (node.child_count == 0) {
      whole = Print(Literal::Constant(node.op == Op::kAnd));
    } else if (node.op == Op::kList && IsPlainList(id)) {
      std::vector<Literal> values;
      for (const NodeId child : theory_.children(id)) values.push_back(theory_.node(child).literal);
      whole = PrintList(values);
    }
    if (!whole.empty()) {
      // `!age >= 18` is legal, but hard to read.
      const bool has_parts = whole.find_first_of(" <>") != std::string::npos && whole[0] != '(';
      text += least == Precedence::kNot && has_parts ? "(" + whole + ")" : whole;
      return;
    }
    const Op op = node.op == Op::kList ? Op::kOr : node.op;
    const bool is_chain = op == parent && op != Op::kNot && op != Op::kAtLeast;
    path.push_back({id, op, is_chain || PrecedenceOf(op) < least});
    if (path.back().bracketed) text += '(';
    if (op == Op::kNot) text += style_.not_before;
    if (op == Op::kAtLeast) text += fmt::format("atleast({}, ", node.threshold);
  };
  enter(root, Op::kLeaf, needed);
  while (!path.empty()) {
    Visit& top = path.back();
    const auto children = theory_.children(top.id);
    if (top.next < children.size()) {
      if (top.next > 0) text += style_.Separator(top.op);
      enter(children[top.next++], top.op, NeededUnder(top.op));
      continue;
    }
    if (top.op == Op::kNot) text += style_.not_after;
    if (top.op == Op::kAtLeast) text += ')';
    if (top.bracketed) text += ')';
    path.pop_back();
  }
  return text;
}

}  // namespace emend
