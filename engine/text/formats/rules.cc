// The rule language: edits to its statements. rules_parser.cc reads it, and print.cc writes it.

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/text/comments.h"
#include "engine/text/declarations.h"
#include "engine/text/edited_rules.h"
#include "engine/text/format.h"
#include "engine/text/formats/rules_parser.h"
#include "engine/text/formula_editor.h"
#include "engine/text/old_meanings.h"
#include "engine/text/outcome_patcher.h"
#include "engine/text/print.h"

namespace emend {
namespace {

constexpr CommentSyntax kComments = {.line = '#', .quote = '"'};

class RulesReviser {
 public:
  RulesReviser(const SourceFile& source, const Revision& revision)
      : file_(source),
        theory_(source.theory),
        edits_(theory_, revision),
        edited_(source, edits_),
        old_meanings_(source, revision),
        lines_(source.text, kComments.line) {}

  Patches Run() && {
    for (ConceptId id = 0; id < theory_.concepts().size(); ++id) {
      RemoveRules(id);
      // OutcomePatcher adds those that have to stand in a certain place.
      if (theory_.concepts()[id].role == Role::kOutcome) continue;
      for (const AddRule& added : edits_.NewRulesOf(id)) Add(added);
    }
    KeepAssumptions();
    const Style& style = file_.printer.style();
    for (const auto& line :
         InputsLines(theory_.vocabulary(), AtomsToDeclare(), NumbersToDeclare(), style)) {
      Declare(line);
    }
    if (NeedsOutputsLine()) Declare(OutputsLine(theory_, style));
    return OutcomePatcher(file_, kComments).Run(edits_, edited_.gone, std::move(edited_.patches));
  }

 private:
  // A defined name must stay defined, and definitions alone would no longer be constraints.
  void RemoveRules(ConceptId id) {
    const Concept& head = theory_.concepts()[id];
    const bool keeps_one = !head.rules.empty() && edited_.LosesAllRules(theory_, edits_, id) &&
                           HasDefinitions(theory_);
    for (const RuleId rule : head.rules) {
      if (!edited_.gone[rule]) continue;
      if (keeps_one && rule == head.rules.back()) {
        const Span formula = file_.layout.nodes[theory_.rules()[rule].root].outer;
        edited_.patches.push_back({formula, head.needs_all_rules() ? "true" : "false"});
      } else {
        edited_.patches.push_back(lines_.Remove(file_.layout.rules[rule].statement));
      }
    }
  }

  void Add(const AddRule& edit) {
    const Concept& head = theory_.concepts()[edit.head];
    const std::string body = file_.printer.Join(Op::kAnd, edit.body);
    const std::string line =
        head.needs_all_rules()
            ? fmt::format("{} -> {}", body, file_.printer.Join(Op::kOr, edit.conclusions))
            : fmt::format("{} := {}", file_.layout.rules[head.rules.back()].head.In(file_.text),
                          body);
    edited_.patches.push_back(
        head.rules.empty()
            ? lines_.Append(line)
            : lines_.InsertAfter(file_.layout.rules[head.rules.back()].statement, line));
  }

  void KeepAssumptions() {
    std::ranges::move(old_meanings_.patches, std::back_inserter(edited_.patches));
    for (const std::string& line : old_meanings_.copies) {
      const Span assumption = file_.layout.rules[old_meanings_.first_assumption].statement;
      edited_.patches.push_back(lines_.InsertAfter(assumption, line));
    }
    edited_.mentioned_atoms |= old_meanings_.mentioned_atoms;
  }

  bool NeedsOutputsLine() const {
    if (file_.layout.lists_outputs || theory_.Find(Role::kConstraints)) return false;
    return !old_meanings_.copies.empty() || !edited_.OutputsGoWithoutSaying(theory_);
  }

  // The file's numbers that it would no longer show to be numbers, and the new ones that it
  // mentions, if they have a range or are not compared.
  BitSet NumbersToDeclare() const {
    const Vocabulary& vocabulary = theory_.vocabulary();
    const BitSet& declared = file_.layout.declared_numbers;
    const auto is_mentioned = [&](AtomId atom) { return edited_.mentioned_atoms[atom]; };
    BitSet numbers = UncomparedNumbers(vocabulary, edited_.mentioned_atoms);
    for (InputId id = 0; id < numbers.size(); ++id) {
      const Input& input = vocabulary.inputs()[id];
      numbers.Set(id, id < declared.size() ? numbers[id] && !declared[id]
                                           : (numbers[id] || input.range()) &&
                                                 std::ranges::any_of(input.atoms, is_mentioned));
    }
    return numbers;
  }

  // The file's Boolean inputs that no rule mentions any more, and the new values of attributes that
  // list theirs. No attribute gains a list, which would make its other values errors.
  BitSet AtomsToDeclare() const {
    const BitSet& own = file_.layout.declared_atoms;
    const auto is_declared = [&](AtomId atom) { return atom < own.size() && own[atom]; };
    const auto is_lost = [&](AtomId atom) {
      return atom < own.size() && !own[atom] && !edited_.mentioned_atoms[atom];
    };
    BitSet atoms(theory_.vocabulary().size());
    for (const Input& input : theory_.vocabulary().inputs()) {
      const bool has_list = std::ranges::any_of(input.atoms, is_declared);
      if (!input.is_flag() && !has_list) continue;
      for (const AtomId atom : input.atoms) {
        atoms.Set(atom,
                  has_list ? edited_.mentioned_atoms[atom] && !is_declared(atom) : is_lost(atom));
      }
    }
    return atoms;
  }

  // With the other declarations, or else at the end, where it parts no comment from its rule.
  void Declare(std::string_view line) {
    const Offset end = file_.layout.declarations_end;
    edited_.patches.push_back(end == 0 ? lines_.Append(line)
                                       : lines_.InsertAt(StartOfNextLine(file_.text, end), line));
  }

  const SourceFile& file_;
  const Theory& theory_;
  SortedChanges edits_;
  EditedRules edited_;
  OldMeanings old_meanings_;
  LinePatcher lines_;
};

Expected<ParsedFile> Parse(const TextFile& file) {
  return ParseRuleLanguage(file).map([&](PlacedTheory read) {
    return WithEditor<RulesReviser>(file, std::move(read), PlainStyle());
  });
}

}  // namespace

const Format& RulesFormat() {
  static constexpr Format kFormat = {
      .name = "rules",
      .title = "the rule language",
      .parse = Parse,
      .write =
          [](const Theory& theory) {
            return CheckPrintable(theory).map([&] { return PrintTheory(theory); });
          },
      .can_name = [](const Vocabulary&, AtomId) { return true; }};
  return kFormat;
}

}  // namespace emend
