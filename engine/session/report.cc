#include "engine/session/report.h"

#include <algorithm>
#include <utility>

#include "engine/session/refute.h"

namespace emend {
namespace {

// Naming an edit's facts takes a pass over the theory. Past this many nodes in all, it is left out.
constexpr std::size_t kMaxNodeVisits = 200'000'000;

std::vector<ReportedEdit> DescribeEach(const Document& document, const Revision& revision) {
  std::vector<ReportedEdit> edits;
  edits.reserve(revision.size());
  for (const Edit& edit : revision) {
    EditDescription description = document.Describe(edit);
    edits.push_back({edit.kind, description.line, std::move(description.text)});
  }
  return edits;
}

std::vector<std::string> FactsBehind(const Theory& theory, Revision revision, std::size_t edit,
                                     const NameWrongFacts& name_wrong_facts) {
  const RuleId rule = revision[edit].RuleIn(theory);
  revision.erase(revision.begin() + edit);
  std::vector<std::string> facts = name_wrong_facts(Apply(theory, revision));
  // Edits can cover for each other. Then the facts call for those of this rule together, or for
  // all.
  if (facts.empty() && rule != kNone) {
    std::erase_if(revision, [&](const Edit& other) { return other.RuleIn(theory) == rule; });
    facts = name_wrong_facts(Apply(theory, revision));
  }
  return facts.empty() ? name_wrong_facts(theory) : facts;
}

}  // namespace

std::vector<ReportedEdit> Describe(const Document& document, const Revision& revision) {
  std::vector<ReportedEdit> edits = DescribeEach(document, revision);
  std::ranges::stable_sort(edits, {}, &ReportedEdit::line);
  return edits;
}

Result Report(const Subject& subject, const std::string& algorithm, const Repair& repair,
              const NameWrongFacts& name_wrong_facts) {
  const Theory& theory = subject.theory();
  Rewrite rewrite = subject.document.Revise(repair.edits);
  Result result{.algorithm = algorithm,
                .edits = DescribeEach(subject.document, repair.edits),
                .diff = std::move(rewrite.diff),
                .revised_text = std::move(rewrite.text),
                .notes = subject.notes};
  const std::size_t affordable =
      kMaxNodeVisits / (theory.nodes().size() + 10 * repair.edits.size() + 1);
  for (std::size_t i = 0; i < std::min(repair.edits.size(), affordable); ++i) {
    result.edits[i].facts = FactsBehind(theory, repair.edits, i, name_wrong_facts);
  }
  std::ranges::stable_sort(result.edits, {}, &ReportedEdit::line);
  for (const Revision& alternative : repair.alternatives) {
    result.alternatives.push_back(Describe(subject.document, alternative));
  }
  result.notes.insert(result.notes.end(), repair.notes.begin(), repair.notes.end());
  return result;
}

Result Report(const Ledger& ledger, const std::string& algorithm, const Repair& repair) {
  return Report(ledger.subject(), algorithm, repair, [&](const Theory& theory) {
    std::vector<std::string> names;
    for (const FactId id : WrongFacts(theory, ledger.evidence(), kFactsPerEdit)) {
      names.push_back(FactName(id));
    }
    return names;
  });
}

}  // namespace emend
