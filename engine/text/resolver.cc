// Draft::Finish, which gives the names of a draft their meaning.

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/model/domain.h"
#include "engine/text/constants.h"
#include "engine/text/draft.h"
#include "engine/text/names.h"
#include "engine/text/unicode.h"

namespace emend {

class Draft::Resolver {
 public:
  Resolver(Draft& draft, Naming naming) : draft_(draft), naming_(naming) {}

  Expected<PlacedTheory> Run() && {
    FindBareNames();
    return AddConcepts()
        .and_then([&] { return FindNumbers(); })
        .and_then([&] { return DeclareInputs(); })
        .and_then([&] { return AddRules(); })
        .and_then([&] { return constraints_ == kNone ? DefinedOutputs() : ValidAlone(); })
        .and_then([&](std::vector<ConceptId> outputs) { return Build(std::move(outputs)); });
  }

 private:
  std::string_view Written(Span span) const { return span.In(draft_.file_.content); }
  std::string Name(Span span) const { return naming_.unquote(Written(span)); }
  int LineOf(Span span) const { return LineCounter(draft_.file_.content).LineAt(span.begin); }

  tl::unexpected<Error> Refuse(Span span, std::string reason, std::string message) const {
    return Fail(ErrorAt(draft_.file_, span.begin, std::move(reason), std::move(message)));
  }

  tl::unexpected<Error> Refuse(Span span, const Error& cause) const {
    return Refuse(span, cause.reason, cause.message);
  }

  Expected<void> CheckNotBlank(Span span, std::string_view name) const {
    if (IsAllSpace(name)) return Refuse(span, "SYNTAX_ERROR", "a name cannot be empty");
    return {};
  }

  ConceptId AddConcept(std::string name, Role role) {
    names_.push_back(name);
    is_outcome_.push_back(role == Role::kOutcome);
    return role == Role::kOutcome ? builder_.AddOutcome(std::move(name))
                                  : builder_.AddConcept(std::move(name), role);
  }

  Expected<ConceptId> Define(const RulePlace& place) {
    const std::string name = Name(place.head).append(naming_.head_suffix);
    if (auto named = CheckNotBlank(place.head, name); !named) return Fail(named.error());
    const bool has_value = !place.value.empty();
    const auto [entry, is_new] = definitions_.try_emplace(name);
    if (is_new) entry->second = AddConcept(name, has_value ? Role::kOutcome : Role::kDefinition);
    if (is_outcome_[entry->second] == has_value) return entry->second;
    return Refuse(place.head, "NAME_CONFLICT",
                  fmt::format("the rule for '{}' on line {} gives it {} value, so all of its rules "
                              "must do likewise",
                              Abridge(name), LineOf(FirstStatementOf(entry->second)),
                              has_value ? "no" : "a"));
  }

  Expected<void> AddConcepts() {
    ConceptId assumptions = kNone;
    for (RuleId id = 0; id < draft_.rules_.size(); ++id) {
      const Role role = draft_.rules_[id].role;
      if (role == Role::kDefinition) {
        const auto head = Define(draft_.layout_.rules[id]);
        if (!head) return Fail(head.error());
        heads_.push_back(*head);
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

  // A word such as `True` is a name if the file declares or defines it. So are `0` and `1` in a
  // file that has other numbers for names.
  void FindBareNames() {
    if (!naming_.foreign_truths) return;
    const auto see = [&](Span name, bool introduces) {
      const std::string_view word = Written(name);
      if (ForeignTruth(word)) {
        if (introduces) bare_names_.insert(word);
      } else if (ParseCount(word)) {
        bare_names_.insert({"0", "1"});
      }
    };
    for (const Declaration& input : draft_.inputs_) see(input.mention.name, true);
    for (const RulePlace& rule : draft_.layout_.rules) see(rule.head, true);
    for (const NodePlace& node : draft_.layout_.nodes) see(node.mention.name, false);
  }

  std::optional<bool> TruthOf(const Mention& mention) {
    const std::string_view word = Written(mention.name);
    if (!naming_.foreign_truths || !mention.value.empty() || bare_names_.contains(word)) {
      return std::nullopt;
    }
    if (word == "0" || word == "1") draft_.layout_.has_digit_constants = true;
    return ForeignTruth(word);
  }

  Test TestOf(const Mention& mention) const {
    for (const Test test : {Test::kLess, Test::kAtMost, Test::kAbove, Test::kAtLeast}) {
      if (Written(mention.sign) == Symbol(test)) return mention.is_mirrored() ? Mirror(test) : test;
    }
    return Test::kEquals;
  }

  // An input is a number if it is declared as one, or is compared anywhere in the file.
  Expected<void> FindNumbers() {
    for (const auto& [mention, is_number] : draft_.inputs_) {
      if (is_number) numbers_.try_emplace(Name(mention.name), mention);
    }
    for (const NodePlace& node : draft_.layout_.nodes) {
      if (node.mention.sign.empty() || TestOf(node.mention) == Test::kEquals) continue;
      const std::string name = Name(node.mention.name);
      if (definitions_.contains(name)) {
        return Refuse(node.mention.name, "NAME_CONFLICT",
                      fmt::format("'{}' is defined by a rule, and only an input can be compared "
                                  "with a number",
                                  Abridge(name)));
      }
      numbers_.try_emplace(name, node.mention);
    }
    return {};
  }

  // For a number that is also used in the way that `how` says.
  tl::unexpected<Error> RefuseNumber(const std::string& name, Span use,
                                     std::string_view how) const {
    const Mention& number = numbers_.at(name);
    if (number.sign.empty()) {
      return Refuse(use, "INPUT_KIND_CONFLICT",
                    fmt::format("'{}' is declared as a number on line {}, but {} here",
                                Abridge(name), LineOf(number.name), how));
    }
    return Refuse(number.name, "INPUT_KIND_CONFLICT",
                  fmt::format("'{}' {} on line {}, so it cannot be compared with a number",
                              Abridge(name), how, LineOf(use)));
  }

  Expected<InputId> AddInput(Span span, const std::string& name, InputKind kind) {
    if (auto named = CheckNotBlank(span, name); !named) return Fail(named.error());
    if (definitions_.contains(name)) {
      return Refuse(
          span, "NAME_CONFLICT",
          fmt::format("'{}' is defined by a rule, so it cannot also be an {}", Abridge(name),
                      kind == InputKind::kAttribute ? "attribute" : "input"));
    }
    auto input = vocabulary_.AddInput(name, kind);
    if (!input) return Refuse(span, input.error());
    return input;
  }

  Expected<AtomId> AddComparison(const Mention& mention, const std::string& name) {
    if (mention.value.empty()) return RefuseNumber(name, mention.name, "is used as true or false");
    const auto input = AddInput(mention.name, name, InputKind::kNumber);
    if (!input) return Fail(input.error());
    auto constant = Decimal::Parse(Name(mention.value));
    if (!constant) {
      if (constant.error().reason == "NOT_A_NUMBER") {
        constant.error().message += fmt::format(
            "; '{}' can only be compared with a constant such as 18 or -0.5", Abridge(name));
      }
      return Refuse(mention.value, constant.error());
    }
    const Predicate predicate = {*input, TestOf(mention), Value::Of(*constant)};
    if (predicate.test == Test::kEquals) {
      const Domain& domain = Domain::Of(vocabulary_.inputs()[*input]);
      if (auto objection = domain.Objection(vocabulary_, *input, predicate.constant)) {
        return Refuse(mention.value, "OUT_OF_RANGE", std::move(*objection));
      }
    }
    return vocabulary_.Add(predicate);
  }

  // Of a flag or an attribute.
  Expected<AtomId> AddAtom(const Mention& mention, const std::string& name) {
    if (mention.value.empty()) {
      return AddInput(mention.name, name, InputKind::kFlag).and_then([&](InputId) {
        return vocabulary_.AddBoolean(name);
      });
    }
    const std::string value = Name(mention.value);
    return AddInput(mention.name, name, InputKind::kAttribute)
        .and_then([&](InputId) { return CheckNotBlank(mention.value, value); })
        .and_then([&] { return vocabulary_.AddValue(name, value); });
  }

  Expected<void> DeclareNumber(const Declaration& declaration, const std::string& name) {
    const Mention& mention = declaration.mention;
    if (!declaration.is_number && !mention.value.empty()) {
      return RefuseNumber(name, mention.name, "has a list of values");
    }
    const auto input = AddInput(mention.name, name, InputKind::kNumber);
    if (!input) return Fail(input.error());
    if (declaration.is_number) declared_numbers_.push_back(*input);
    if (mention.value.empty()) return {};
    const auto range = ParseRange(Written(mention.value));
    if (!range) return Refuse(mention.value, range.error());
    if (vocabulary_.inputs()[*input].range().value_or(*range) != *range) {
      return Refuse(mention.value, "RANGE_CONFLICT",
                    fmt::format("'{}' has another range already", Abridge(name)));
    }
    vocabulary_.SetRange(*input, *range);
    return {};
  }

  Expected<void> DeclareInputs() {
    for (const Declaration& declaration : draft_.inputs_) {
      const Mention& mention = declaration.mention;
      const std::string name = Name(mention.name);
      if (numbers_.contains(name)) {
        if (auto declared = DeclareNumber(declaration, name); !declared) return declared;
        continue;
      }
      const auto atom = AddAtom(mention, name);
      if (!atom) return Fail(atom.error());
      if (!mention.value.empty()) vocabulary_.MarkDeclared(vocabulary_.atom(*atom).input);
    }
    declared_count_ = vocabulary_.size();
    return {};
  }

  tl::unexpected<Error> RefuseValue(Span span, AtomId stranger) const {
    const Input& attribute = vocabulary_.InputOf(stranger);
    const std::string& value = vocabulary_.atom(stranger).constant.text();
    std::vector<std::string> listed;
    for (const AtomId atom : attribute.atoms) {
      if (atom != stranger) listed.push_back(vocabulary_.atom(atom).constant.text());
    }
    return Refuse(span, "UNKNOWN_VALUE",
                  fmt::format("'{}' is not among the values listed for '{}'{}", Abridge(value),
                              Abridge(attribute.name), DidYouMean(value, listed)));
  }

  Expected<Value> OutcomeValue(Span span) const {
    const std::string text = Name(span);
    return CheckNotBlank(span, text).map([&] {
      return TypedValue(Written(span)).value_or(Value::Text(text));
    });
  }

  Expected<ConceptId> ValueOf(ConceptId outcome, const Mention& mention) {
    if (mention.value.empty()) {
      return Refuse(mention.name, "NAME_CONFLICT",
                    fmt::format("'{0}' is an outcome with values; write {0}=VALUE",
                                Abridge(names_[outcome])));
    }
    return OutcomeValue(mention.value).map([&](const Value& value) {
      return builder_.AddValue(outcome, value);
    });
  }

  Expected<Literal> LiteralOf(const Mention& mention, bool negated, bool counts_as_use) {
    if (mention.name.empty()) return Literal::Constant(!negated);
    if (const auto truth = TruthOf(mention)) return Literal::Constant(*truth != negated);
    const std::string name = Name(mention.name);
    if (const auto defined = definitions_.find(name); defined != definitions_.end()) {
      const ConceptId id = defined->second;
      if (counts_as_use) used_.Set(id);
      if (is_outcome_[id]) {
        return ValueOf(id, mention).map([&](ConceptId value) {
          return Literal::OfConcept(value, negated);
        });
      }
      if (mention.value.empty()) return Literal::OfConcept(id, negated);
    }
    const auto atom =
        numbers_.contains(name) ? AddComparison(mention, name) : AddAtom(mention, name);
    if (!atom) return Fail(atom.error());
    if (*atom >= declared_count_ && vocabulary_.InputOf(*atom).declared) {
      return RefuseValue(mention.value, *atom);
    }
    return Literal::OfAtom(*atom, negated);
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
        const auto literal = LiteralOf(draft_.layout_.nodes[next].mention, node.negated,
                                       /*counts_as_use=*/rule.role != Role::kAssumptions);
        if (!literal) return Fail(literal.error());
        builder_.AddLeaf(*literal);
      }
      const RulePlace& place = draft_.layout_.rules[id];
      auto value = place.value.empty() ? Value() : OutcomeValue(place.value);
      if (!value) return Fail(value.error());
      builder_.EndRule(heads_[id], lines.LineAt(place.statement.begin), rule.fixed,
                       std::move(*value));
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
    layout.declared_numbers = BitSet::Of(vocabulary_.inputs().size(), declared_numbers_);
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
    const Offset at = rule == draft_.layout_.rules.end() ? 0 : rule->statement.begin;
    return ErrorAt(draft_.file_, at, cycle.reason, Abridge(cycle.message, kLongestMessage));
  }

  Draft& draft_;
  Naming naming_;
  TheoryBuilder builder_;
  Vocabulary vocabulary_;
  std::size_t declared_count_ = 0;
  std::unordered_map<std::string, ConceptId> definitions_;
  std::unordered_map<std::string, Mention> numbers_;  // With what first shows them to be numbers.
  std::vector<InputId> declared_numbers_;
  std::unordered_set<std::string_view> bare_names_;
  std::vector<std::string> names_;  // Of each concept but the outcomes' values.
  std::vector<bool> is_outcome_;    // Likewise.
  std::vector<ConceptId> heads_;    // Of each rule.
  ConceptId constraints_ = kNone;
  BitSet used_;
};

Expected<PlacedTheory> Draft::Finish(Naming naming) && { return Resolver(*this, naming).Run(); }

}  // namespace emend
