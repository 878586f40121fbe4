#include "client/cli/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/io/text.h"
#include "client/io/wording.h"

namespace emend::client {
namespace {

constexpr int kFactsQuotedForAnEdit = 1;
constexpr int kOutputsInAFact = 2;
constexpr std::size_t kNamesInAFact = 8;
constexpr std::size_t kLongestEdit = 300;
constexpr int kMostAlternatives = 5;
constexpr int kMostConflictingFacts = 20;

template <typename Range>
std::vector<std::string> Strings(const Range& items) {
  std::vector<std::string> strings;
  for (const auto& item : items) strings.push_back(fmt::format("{}", item));
  return strings;
}

const v1::Fact* Find(const std::vector<v1::Fact>& facts, const std::string& id) {
  const auto found = std::ranges::find(facts, id, &v1::Fact::id);
  return found == facts.end() ? nullptr : &*found;
}

std::string EditInWords(const v1::Edit& edit) {
  std::string text = Ends(edit.text(), kLongestEdit);
  if (edit.line() == 0) return text;
  return fmt::format("{}line {}: {}", edit.kind() == v1::EDIT_KIND_ADD_RULE ? "after " : "",
                     edit.line(), text);
}

// A fact may label dozens of outputs and hold hundreds of inputs. This keeps the outputs that the
// initial rules got wrong, and puts first the inputs that the edit names.
v1::Fact Focused(v1::Fact fact, const v1::Edit& edit, const SessionEditor& editor) {
  if (!fact.has_example()) return fact;
  v1::Example& example = *fact.mutable_example();
  auto& inputs = *example.mutable_case_()->mutable_true_inputs();
  if (std::cmp_greater(inputs.size(), kNamesInAFact)) {
    std::stable_partition(inputs.begin(), inputs.end(), [&](const std::string& name) {
      return edit.text().find(name) != std::string::npos;
    });
  }
  if (example.label().outputs_size() <= kOutputsInAFact) return fact;
  const auto verdict = editor.Evaluate(example.case_());
  if (!verdict) return fact;
  v1::Label corrected;
  for (const auto& [output, said] : verdict->initial().label().outputs()) {
    const auto right = example.label().outputs().find(output);
    if (right == example.label().outputs().end() || right->second == said) continue;
    (*corrected.mutable_outputs())[output] = right->second;
  }
  if (!corrected.outputs().empty()) *example.mutable_label() = std::move(corrected);
  return fact;
}

// The author of a table's fact is its file and line.
std::string Citation(const v1::Fact& fact) {
  if (fact.source() != v1::FACT_SOURCE_TABLE) return fact.id();
  return fmt::format("{} ({})", fact.id(), fact.author());
}

void ShowEdit(Screen& screen, const v1::Edit& edit, const std::vector<v1::Fact>& facts,
              const SessionEditor& editor) {
  screen.Paragraph("  ", EditInWords(edit));
  std::vector<std::string> others;
  for (int i = 0; i < edit.facts_size(); ++i) {
    const v1::Fact* fact = Find(facts, edit.facts(i));
    const std::string name = fact == nullptr ? edit.facts(i) : Citation(*fact);
    if (fact == nullptr || i >= kFactsQuotedForAnEdit) {
      others.push_back(name);
      continue;
    }
    screen.Paragraph(fmt::format("    because of {}: ", name),
                     InWords(Focused(*fact, edit, editor), kNamesInAFact), Style::kFaint);
  }
  if (others.empty()) return;
  const bool alone = std::ssize(others) == edit.facts_size();
  screen.Paragraph(alone ? "    because of " : "    and of ", Listed(others), Style::kFaint);
}

std::string Headline(const v1::Session& session) {
  const int edits = session.result().edits_size();
  if (session.state() != v1::SESSION_STATE_SUCCEEDED) {
    return edits == 0 ? "No edit has been found so far."
                      : fmt::format("The best theory so far, NOT confirmed, has {}:",
                                    Counted(edits, "edit"));
  }
  if (edits == 0) return fmt::format("No edit to {}.", session.title());
  return fmt::format("{} to {}:", Counted(edits, "edit"), session.title());
}

std::string_view BasisInWords(v1::Basis basis) {
  switch (basis) {
    case v1::BASIS_PROVED:
      return "proved. The rules agree with the target on every possible case.";
    case v1::BASIS_ACCEPTED:
      return "accepted. Whoever answered said that these rules are right.";
    case v1::BASIS_PROBED:
      return "probed. The rules passed generated tests, which is evidence but no proof.";
    case v1::BASIS_EXAMPLES:
      return "examples. The rules were fitted to the table, and checked on nothing else.";
    default:
      return "none. The session did not finish, so these rules may still be wrong.";
  }
}

void ShowFit(Screen& screen, const v1::Fit& fit) {
  screen.Paragraph("Table:    ",
                   fmt::format("{} of {} wrong before, and {} after.", fit.errors_before(),
                               Counted(fit.rows(), "row"), fit.errors_after()));
  const auto rows = [&](const char* lead, const auto& lines) {
    constexpr std::size_t kMostRows = 100;
    if (lines.empty()) return;
    screen.Paragraph("          ",
                     fmt::format("{} {} {}.", lead, lines.size() == 1 ? "row" : "rows",
                                 Listed(Strings(lines), kMostRows)));
  };
  rows("Still wrong:", fit.misfit_rows());
  rows("Undecided, for lack of a cell:", fit.undecided_rows());
  if (fit.folds() == 0) return;
  screen.Paragraph("Estimate: ",
                   fmt::format("{} of {} wrong when held out, in {}-fold cross-validation.",
                               fit.held_out_errors(), Counted(fit.rows(), "row"), fit.folds()));
}

void ShowCaveats(Screen& screen, const v1::Result& result) {
  if (!result.assumed_facts().empty()) {
    screen.Paragraph("Assumed:  ", fmt::format("nobody knew {}, so a label was assumed.",
                                               Listed(Strings(result.assumed_facts()))));
  }
  for (const std::string& note : result.notes()) screen.Paragraph("Note:     ", Sentence(note));
  if (result.alternatives().empty()) return;
  screen.Line();
  screen.Line("The facts allow other repairs that are as small:", Style::kStrong);
  for (int i = 0; i < std::min(result.alternatives_size(), kMostAlternatives); ++i) {
    std::string lead = fmt::format("  {}. ", i + 1);
    for (const v1::Edit& edit : result.alternatives(i).edits()) {
      screen.Paragraph(lead, EditInWords(edit));
      lead.assign(lead.size(), ' ');
    }
  }
  if (result.alternatives_size() > kMostAlternatives) {
    screen.Line(fmt::format("  --json lists all {}.", result.alternatives_size()));
  }
}

void ShowTrouble(Screen& screen, const v1::Session& session, const std::vector<v1::Fact>& facts) {
  const v1::Trouble& trouble = session.trouble();
  if (session.state() == v1::SESSION_STATE_CANCELLED) {
    screen.Paragraph("CANCELLED: ", "the facts are kept, and `emend sessions restart` goes on.",
                     Style::kWarning);
    return;
  }
  const char* lead = session.state() == v1::SESSION_STATE_FAILED ? "FAILED: "
                     : trouble.reason() == "OUT_OF_QUESTIONS"    ? "UNFINISHED: "
                                                                 : "STUCK: ";
  screen.Paragraph(lead, Sentence(trouble.message()), Style::kWarning);
  std::vector<std::string> others;
  for (int i = 0; i < trouble.facts_size(); ++i) {
    const v1::Fact* fact = i < kMostConflictingFacts ? Find(facts, trouble.facts(i)) : nullptr;
    if (fact != nullptr) ShowFact(screen, *fact);
    if (fact == nullptr) others.push_back(trouble.facts(i));
  }
  if (!others.empty()) screen.Paragraph("  and ", Listed(others));
}

std::vector<std::string> CitedFacts(const v1::Session& session) {
  std::vector<std::string> ids = Strings(session.trouble().facts());
  for (const v1::Edit& edit : session.result().edits()) {
    for (const std::string& id : edit.facts()) {
      if (id.starts_with('f')) ids.push_back(id);
    }
  }
  return ids;
}

}  // namespace

void ShowReport(Screen& screen, const v1::Session& session, const SessionEditor& editor) {
  const auto facts = editor.Facts(CitedFacts(session)).value_or(std::vector<v1::Fact>());
  const v1::Result& result = session.result();
  if (session.state() != v1::SESSION_STATE_SUCCEEDED) {
    ShowTrouble(screen, session, facts);
    if (!session.has_result()) return;
    screen.Line();
  }
  screen.Line(Headline(session), Style::kStrong);
  if (!result.edits().empty()) {
    ShowDiff(screen, result.diff());
    screen.Line();
    for (const v1::Edit& edit : result.edits()) ShowEdit(screen, edit, facts, editor);
  }
  screen.Line();
  if (result.has_fit()) {
    ShowFit(screen, result.fit());
  } else {
    screen.Paragraph("Asked:    ", InWords(session.questions()) + ".");
  }
  const std::string& why = session.algorithm_reason();
  screen.Paragraph("Learner:  ",
                   Sentence(session.algorithm() + (why.empty() ? "" : ", because " + why)));
  screen.Paragraph("Basis:    ", BasisInWords(result.basis()));
  ShowCaveats(screen, result);
}

}  // namespace emend::client
