#include "engine/text/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>

#include "engine/text/limits.h"
#include "engine/text/names.h"
#include "engine/text/unicode.h"

namespace emend {

NodeId Draft::Add(const DraftNode& node, Span span) {
  if (node.op == Op::kLeaf) ++leaf_count_;
  nodes_.push_back(node);
  layout_.nodes.push_back({span, span, span});
  return nodes_.size() - 1;
}

NodeId Draft::AddLeaf(Mention mention) {
  return Add({.mention = mention},
             {mention.name.begin, std::max(mention.name.end, mention.value.end)});
}

NodeId Draft::AddConstant(bool value, Span span) { return Add({.negated = !value}, span); }

NodeId Draft::AddGate(Op op, std::span<const NodeId> children, std::uint32_t threshold) {
  const DraftNode gate = {.op = op,
                          .threshold = threshold,
                          .first_child = static_cast<std::uint32_t>(children_.size()),
                          .child_count = static_cast<std::uint32_t>(children.size())};
  children_.insert(children_.end(), children.begin(), children.end());
  return Add(gate, {place(children.front()).outer.begin, place(children.back()).outer.end});
}

NodeId Draft::Negate(NodeId node, Span span) {
  if (nodes_[node].op == Op::kLeaf && !nodes_[node].negated) {
    nodes_[node].negated = true;
  } else {
    node = AddGate(Op::kNot, {&node, 1});
  }
  place(node).inner = place(node).outer = span;
  return node;
}

void Draft::EndRule(Role role, RulePlace place, bool fixed) {
  rules_.push_back({role, fixed, static_cast<NodeId>(nodes_.size() - 1)});
  layout_.rules.push_back(place);
}

Expected<void> Draft::CheckLimits(Offset at) const {
  if (leaf_count_ > kMaxLiterals) return Fail(LimitErrorAt(file_, at, kMaxLiterals, "literals"));
  if (nodes_.size() - leaf_count_ > kMaxGates) {
    return Fail(LimitErrorAt(file_, at, kMaxGates, "operators"));
  }
  if (inputs_.size() + outputs_.size() > kMaxLiterals) {
    return Fail(LimitErrorAt(file_, at, kMaxLiterals, "declared names"));
  }
  return {};
}

// Gives the names of a finished draft their meaning.
class Draft::Resolver {
 public:
  Resolver(Draft& draft, Naming naming) : draft_(draft), naming_(naming) {}

  Expected<PlacedTheory> Run() && {
    return AddConcepts()
        .and_then([&] { return DeclareInputs(); })
        .and_then([&] { return AddRules(); })
        .and_then([&] { return constraints_ == kNone ? DefinedOutputs() : ValidAlone(); })
        .and_then([&](std::vector<ConceptId> outputs) { return Build(std::move(outputs)); });
  }

 private:
  std::string Name(Span span) const { return naming_.unquote(span.In(draft_.file_.content)); }

  tl::unexpected<Error> Refuse(Span span, std::string reason, std::string message) const {
    return Fail(ErrorAt(draft_.file_, span.begin, std::move(reason), std::move(message)));
  }

  Expected<void> CheckNotBlank(Span span, std::string_view name) const {
    if (IsAllSpace(name)) return Refuse(span, "SYNTAX_ERROR", "a name cannot be empty");
    return {};
  }

  ConceptId AddConcept(std::string name, Role role) {
    names_.push_back(name);
    return builder_.AddConcept(std::move(name), role);
  }

  Expected<void> AddConcepts() {
    ConceptId assumptions = kNone;
    for (RuleId id = 0; id < draft_.rules_.size(); ++id) {
      const Role role = draft_.rules_[id].role;
      if (role == Role::kDefinition) {
        const Span head = draft_.layout_.rules[id].head;
        const std::string name = Name(head).append(naming_.head_suffix);
        if (auto named = CheckNotBlank(head, name); !named) return named;
        const auto [entry, is_new] = definitions_.try_emplace(name);
        if (is_new) entry->second = AddConcept(name, role);
        heads_.push_back(entry->second);
      } else {
        const bool assumed = role == Role::kAssumptions;
        ConceptId& shared = assumed ? assumptions : constraints_;
        if (shared == kNone) shared = AddConcept(assumed ? "assume" : kValid, role);
        heads_.push_back(shared);
      }
    }
    if (definitions_.empty() && constraints_ == kNone) {
      constraints_ = AddConcept(kValid, Role::kConstraints);
    }
    used_ = BitSet(names_.size());
    return {};
  }

  Expected<AtomId> AddAtom(Mention mention, const std::string& name) {
    if (auto named = CheckNotBlank(mention.name, name); !named) return Fail(named.error());
    if (definitions_.contains(name)) {
      return Refuse(mention.name, "NAME_CONFLICT",
                    fmt::format("'{}' is defined by a rule, so it cannot also be an {}",
                                Abridge(name), mention.value.empty() ? "input" : "attribute"));
    }
    const std::string value = mention.value.empty() ? "" : Name(mention.value);
    if (!mention.value.empty()) {
      if (auto named = CheckNotBlank(mention.value, value); !named) return Fail(named.error());
    }
    auto atom = value.empty() ? vocabulary_.AddBoolean(name) : vocabulary_.AddValue(name, value);
    if (!atom) return Refuse(mention.name, atom.error().reason, atom.error().message);
    return atom;
  }

  Expected<void> DeclareInputs() {
    for (const Mention mention : draft_.inputs_) {
      const auto atom = AddAtom(mention, Name(mention.name));
      if (!atom) return Fail(atom.error());
      if (!mention.value.empty()) vocabulary_.MarkDeclared(vocabulary_.atom(*atom).input);
    }
    declared_count_ = vocabulary_.size();
    return {};
  }

  tl::unexpected<Error> RefuseValue(Span span, AtomId stranger) const {
    const Input& attribute = vocabulary_.InputOf(stranger);
    const std::string& value = vocabulary_.atom(stranger).value;
    std::vector<std::string> listed;
    for (const AtomId atom : attribute.atoms) {
      if (atom != stranger) listed.push_back(vocabulary_.atom(atom).value);
    }
    return Refuse(span, "UNKNOWN_VALUE",
                  fmt::format("'{}' is not among the values listed for '{}'{}", Abridge(value),
                              Abridge(attribute.name), DidYouMean(value, listed)));
  }

  Expected<Literal> LiteralOf(const DraftNode& leaf) {
    if (leaf.mention.name.empty()) return Literal::Constant(!leaf.negated);
    const std::string name = Name(leaf.mention.name);
    const auto defined = definitions_.find(name);
    if (defined != definitions_.end() && leaf.mention.value.empty()) {
      return Literal::OfConcept(defined->second, leaf.negated);
    }
    const auto atom = AddAtom(leaf.mention, name);
    if (!atom) return Fail(atom.error());
    if (*atom >= declared_count_ && vocabulary_.InputOf(*atom).declared) {
      return RefuseValue(leaf.mention.value, *atom);
    }
    return Literal::OfAtom(*atom, leaf.negated);
  }

  Expected<void> AddRules() {
    LineCounter lines(draft_.file_.content);
    NodeId next = 0;
    for (RuleId id = 0; id < draft_.rules_.size(); ++id) {
      const DraftRule& rule = draft_.rules_[id];
      for (; next <= rule.root; ++next) {
        const DraftNode& node = draft_.nodes_[next];
        if (node.op != Op::kLeaf) {
          const auto children = std::span(draft_.children_);
          builder_.AddGate(node.op, children.subspan(node.first_child, node.child_count),
                           node.threshold);
          continue;
        }
        const auto literal = LiteralOf(node);
        if (!literal) return Fail(literal.error());
        if (literal->kind == Literal::Kind::kConcept && rule.role != Role::kAssumptions) {
          used_.Set(literal->id);
        }
        builder_.AddLeaf(*literal);
      }
      builder_.EndRule(heads_[id], lines.LineAt(draft_.layout_.rules[id].statement.begin),
                       rule.fixed);
    }
    return {};
  }

  Span FirstStatementOf(ConceptId head) const {
    return draft_.layout_.rules[std::ranges::find(heads_, head) - heads_.begin()].statement;
  }

  Expected<std::vector<ConceptId>> ValidAlone() const {
    if (!draft_.outputs_.empty()) {
      return Refuse(draft_.outputs_.front(), "OUTPUTS_WITH_CONSTRAINTS",
                    definitions_.empty()
                        ? "an output must be defined by a rule, and this file defines nothing"
                        : "a file with constraints has the one output 'valid'; remove either the "
                          "list of outputs or the lines that define no name");
    }
    if (const auto clash = definitions_.find(kValid); clash != definitions_.end()) {
      return Refuse(FirstStatementOf(clash->second), "NAME_CONFLICT",
                    "'valid' is the output of this file's constraints; define another name");
    }
    return std::vector{constraints_};
  }

  Expected<std::vector<ConceptId>> DefinedOutputs() const {
    std::vector<ConceptId> outputs;
    BitSet listed(names_.size());
    for (const Span span : draft_.outputs_) {
      const std::string name = Name(span);
      const auto defined = definitions_.find(name);
      if (defined == definitions_.end()) {
        return Refuse(span, "UNKNOWN_NAME",
                      fmt::format("no rule defines the output '{}'{}", Abridge(name),
                                  DidYouMean(name, names_)));
      }
      if (!listed[defined->second]) outputs.push_back(defined->second);
      listed.Set(defined->second);
    }
    if (!outputs.empty()) return outputs;
    for (const auto& [name, id] : definitions_) {
      if (!used_[id]) outputs.push_back(id);
    }
    std::ranges::sort(outputs);
    return outputs;
  }

  Expected<PlacedTheory> Build(std::vector<ConceptId> outputs) {
    Layout& layout = draft_.layout_;
    layout.lists_outputs = !draft_.outputs_.empty();
    layout.declared_atoms = BitSet(vocabulary_.size());
    for (AtomId atom = 0; atom < declared_count_; ++atom) layout.declared_atoms.Set(atom);
    auto theory = std::move(builder_).Build(std::make_shared<Vocabulary>(std::move(vocabulary_)),
                                            std::move(outputs));
    if (!theory) return Fail(Locate(theory.error()));
    return PlacedTheory{std::move(*theory), std::move(layout)};
  }

  // Gives a cycle's error, which knows only its line, the rest of its position.
  Error Locate(const Error& cycle) const {
    constexpr std::size_t kLongestMessage = 1000;
    LineCounter lines(draft_.file_.content);
    const auto rule = std::ranges::find_if(draft_.layout_.rules, [&](const RulePlace& each) {
      return lines.LineAt(each.statement.begin) == cycle.position.line;
    });
    return ErrorAt(draft_.file_, rule->statement.begin, cycle.reason,
                   Abridge(cycle.message, kLongestMessage));
  }

  Draft& draft_;
  Naming naming_;
  TheoryBuilder builder_;
  Vocabulary vocabulary_;
  std::size_t declared_count_ = 0;
  std::unordered_map<std::string, ConceptId> definitions_;
  std::vector<std::string> names_;  // Of each concept.
  std::vector<ConceptId> heads_;    // Of each rule.
  ConceptId constraints_ = kNone;
  BitSet used_;
};

Expected<PlacedTheory> Draft::Finish(Naming naming) && { return Resolver(*this, naming).Run(); }

bool HasDefaultOutputs(const Theory& theory, const BitSet& used_concepts) {
  const BitSet outputs = BitSet::Of(theory.concepts().size(), theory.outputs());
  for (ConceptId id = 0; id < theory.concepts().size(); ++id) {
    if (theory.concepts()[id].role == Role::kDefinition && outputs[id] == used_concepts[id]) {
      return false;
    }
  }
  return true;
}

bool HasDefaultOutputs(const Theory& theory) {
  BitSet used(theory.concepts().size());
  for (const Node& node : theory.nodes()) {
    const Role role = theory.concepts()[theory.rules()[node.rule].head].role;
    if (node.literal.kind == Literal::Kind::kConcept && role != Role::kAssumptions) {
      used.Set(node.literal.id);
    }
  }
  return std::ranges::is_sorted(theory.outputs()) && HasDefaultOutputs(theory, used);
}

}  // namespace emend
