// Propositional Prolog: edits to its clauses, and new files.

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "engine/text/comments.h"
#include "engine/text/edited_rules.h"
#include "engine/text/formats/prolog_parser.h"
#include "engine/text/formula_editor.h"
#include "engine/text/normal_form.h"

namespace emend {
namespace {

constexpr CommentSyntax kComments = {.line = '%', .blocks = true, .quote = '\''};

const Style& PrologStyle() {
  static const Style kStyle = {.and_sign = ", ",
                               .or_sign = " ; ",
                               .not_before = "\\+ ",
                               .false_word = "fail",
                               .quote = kComments.quote,
                               .write_name = WritePrologName};
  return kStyle;
}

// :- public cup/0, mug/0.
std::string Directive(std::string_view directive, const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    list += fmt::format("{}{}/0", list.empty() ? "" : ", ", PrologStyle().WriteName(name));
  }
  return fmt::format(":- {} {}.", directive, list);
}

class PrologReviser {
 public:
  PrologReviser(const Manuscript& manuscript, const Revision& revision)
      : file_(manuscript),
        theory_(manuscript.theory),
        edits_(theory_, revision),
        edited_(manuscript, edits_),
        lines_(manuscript.text, kComments.line) {}

  Patches Run() && {
    for (ConceptId id = 0; id < theory_.concepts().size(); ++id) ReviseClauses(id);
    if (!file_.layout.lists_outputs && !edited_.OutputsGoWithoutSaying(theory_)) {
      edited_.patches.push_back(lines_.Append(Directive("public", theory_.OutputNames())));
    }
    return KeepComments(file_.text, kComments, std::move(edited_.patches));
  }

 private:
  void ReviseClauses(ConceptId id) {
    const std::vector<RuleId>& rules = theory_.concepts()[id].rules;
    const RulePlace& last = file_.layout.rules[rules.back()];
    const std::string_view head = last.head.In(file_.text);
    // Without any clause the name would be an input.
    const bool keeps_one = edited_.LosesAllRules(theory_, edits_, id);
    for (const RuleId rule : rules) {
      if (!edited_.gone[rule]) continue;
      edited_.patches.push_back(keeps_one && rule == rules.back()
                                    ? Patch{last.statement, fmt::format("{} :- fail.", head)}
                                    : lines_.Remove(file_.layout.rules[rule].statement));
    }
    for (const Edit* edit : edits_.NewRulesOf(id)) {
      const std::string body =
          edit->body.empty() ? "" : " :- " + file_.speller.Join(Op::kAnd, edit->body);
      edited_.patches.push_back(
          lines_.InsertAfter(last.statement, fmt::format("{}{}.", head, body)));
    }
  }

  const Manuscript& file_;
  const Theory& theory_;
  SortedEdits edits_;
  EditedRules edited_;
  LinePatcher lines_;
};

Expected<ParsedFile> Parse(const TextFile& file) {
  return ParseProlog(file).map([&](PlacedTheory read) {
    return WithEditor<PrologReviser>(file, std::move(read), PrologStyle());
  });
}

// Declaring the inputs also lets a real Prolog take them as false until they are asserted.
std::string WriteDirectives(const Theory& theory) {
  std::vector<std::string> booleans;
  for (const Input& input : theory.vocabulary().inputs()) {
    if (!input.is_attribute) booleans.push_back(input.name);
  }
  return (booleans.empty() ? "" : Directive("dynamic", booleans) + "\n") +
         Directive("public", theory.OutputNames()) + "\n";
}

// The constraints become one clause for `valid`.
std::string WriteClauses(const Concept& head, const std::vector<std::string>& formulas) {
  const std::string name = PrologStyle().WriteName(head.name);
  std::string text;
  for (const RuleId rule : head.rules) {
    text += head.needs_all_rules()
                ? fmt::format("{}\n    ({})", text.empty() ? " :-" : ",", formulas[rule])
                : fmt::format("{} :- {}.\n", name, formulas[rule]);
  }
  return head.needs_all_rules() ? fmt::format("{}{}.\n", name, text) : text;
}

Expected<std::string> Write(const Theory& theory) {
  if (theory.Find(Role::kConstraints) && theory.vocabulary().FindInput(kValid)) {
    return CannotExpress(PrologFormat(), "an input named like the output 'valid'");
  }
  std::vector<RuleId> rules(theory.rules().size());
  std::iota(rules.begin(), rules.end(), 0);
  return CheckPlainRules(PrologFormat(), theory)
      .and_then([&] { return SpellWithAndOrNot(PrologFormat(), theory, PrologStyle(), rules); })
      .map([&](const std::vector<std::string>& formulas) {
        std::string text = WriteDirectives(theory);
        for (const Concept& head : theory.concepts()) text += WriteClauses(head, formulas);
        return text;
      });
}

}  // namespace

const Format& PrologFormat() {
  static constexpr Format kFormat = {.name = "prolog",
                                     .title = "Prolog",
                                     .extensions = {"pl", "theory"},
                                     .expressiveness = {.thresholds = false, .parity = false},
                                     .parse = Parse,
                                     .write = Write,
                                     .can_name = [](const Vocabulary&, AtomId) { return true; }};
  return kFormat;
}

}  // namespace emend
