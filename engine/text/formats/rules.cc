// The rule language: edits to its statements. rules_parser.cc reads it, and print.cc writes it.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/text/comments.h"
#include "engine/text/declarations.h"
#include "engine/text/edited_rules.h"
#include "engine/text/format.h"
#include "engine/text/formats/rules_parser.h"
#include "engine/text/formula_editor.h"
#include "engine/text/print.h"

namespace emend {
namespace {

constexpr CommentSyntax kComments = {.line = '#', .quote = '"'};

class RulesReviser {
 public:
  RulesReviser(const Manuscript& manuscript, const Revision& revision)
      : file_(manuscript),
        theory_(manuscript.theory),
        edits_(theory_, revision),
        edited_(manuscript, edits_),
        lines_(manuscript.text, kComments.line) {}

  Patches Run() && {
    for (ConceptId id = 0; id < theory_.concepts().size(); ++id) {
      RemoveRules(id);
      for (const Edit* edit : edits_.NewRulesOf(id)) AddRule(*edit);
    }
    const Style& style = file_.speller.style();
    for (const auto& line : InputsLines(theory_.vocabulary(), AtomsToDeclare(), style)) {
      Declare(line);
    }
    if (!file_.layout.lists_outputs && !edited_.OutputsGoWithoutSaying(theory_)) {
      Declare(OutputsLine(theory_, style));
    }
    return KeepComments(file_.text, kComments, std::move(edited_.patches));
  }

 private:
  // A defined name must stay defined, and definitions alone would no longer be constraints.
  void RemoveRules(ConceptId id) {
    const Concept& head = theory_.concepts()[id];
    const bool keeps_one = edited_.LosesAllRules(theory_, edits_, id) &&
                           (head.role == Role::kDefinition || theory_.Find(Role::kDefinition));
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

  void AddRule(const Edit& edit) {
    const Concept& head = theory_.concepts()[edit.place];
    const std::string body = file_.speller.Join(Op::kAnd, edit.body);
    const std::string line =
        head.needs_all_rules()
            ? fmt::format("{} -> {}", body, file_.speller.Join(Op::kOr, edit.conclusions))
            : fmt::format("{} := {}", file_.layout.rules[head.rules.back()].head.In(file_.text),
                          body);
    edited_.patches.push_back(
        head.rules.empty()
            ? lines_.Append(line)
            : lines_.InsertAfter(file_.layout.rules[head.rules.back()].statement, line));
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
      if (input.is_attribute && !has_list) continue;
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

  const Manuscript& file_;
  const Theory& theory_;
  SortedEdits edits_;
  EditedRules edited_;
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
      .write = [](const Theory& theory) -> Expected<std::string> { return PrintTheory(theory); },
      .can_name = [](const Vocabulary&, AtomId) { return true; }};
  return kFormat;
}

}  // namespace emend
