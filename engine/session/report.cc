#include "engine/session/report.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/session/refute.h"

namespace emend {
namespace {

// Naming an edit's facts takes a pass over the theory. Past this many nodes in all, it is left out.
constexpr std::size_t kMaxNodeVisits = 20'000'000;
constexpr std::size_t kFactsPerEdit = 10;

std::vector<ReportedEdit> DescribeEach(const Document& document, const Revision& revision) {
  std::vector<ReportedEdit> edits;
  edits.reserve(revision.size());
  for (const Edit& edit : revision) {
    EditDescription description = document.Describe(edit);
    edits.push_back({edit.kind, description.line, std::move(description.text)});
  }
  return edits;
}

// The witnesses that are wrong before some edits and right after them.
std::vector<std::uint32_t> PutRight(const Theory& theory, const Revision& before,
                                    const Revision& after, const Witnesses& witnesses) {
  std::vector<std::uint32_t> mended;
  std::ranges::set_difference(witnesses.wrong_in(Apply(theory, before)),
                              witnesses.wrong_in(Apply(theory, after)), std::back_inserter(mended));
  return mended;
}

// Those that need the edit. Where edits cover for each other there are none: then those that the
// edit puts right alone, or that need the edits of its rule together.
std::vector<std::string> FactsBehind(const Theory& theory, const Revision& revision,
                                     std::size_t index, const Witnesses& witnesses) {
  Revision others = revision;
  others.erase(others.begin() + index);
  std::vector<std::uint32_t> facts = PutRight(theory, others, revision, witnesses);
  if (facts.empty()) facts = PutRight(theory, {}, {revision[index]}, witnesses);
  if (const RuleId rule = revision[index].RuleIn(theory); facts.empty() && rule != kNone) {
    std::erase_if(others, [&](const Edit& other) { return other.RuleIn(theory) == rule; });
    facts = PutRight(theory, others, revision, witnesses);
  }
  facts.resize(std::min(facts.size(), kFactsPerEdit));
  std::vector<std::string> names;
  std::ranges::transform(facts, std::back_inserter(names), witnesses.name);
  return names;
}

}  // namespace

std::vector<ReportedEdit> Describe(const Document& document, const Revision& revision) {
  std::vector<ReportedEdit> edits = DescribeEach(document, revision);
  std::ranges::stable_sort(edits, {}, &ReportedEdit::line);
  return edits;
}

Result Report(const Subject& subject, const std::string& algorithm, const Repair& repair,
              const Witnesses& witnesses) {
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
    result.edits[i].facts = FactsBehind(theory, repair.edits, i, witnesses);
  }
  std::ranges::stable_sort(result.edits, {}, &ReportedEdit::line);
  for (const Revision& alternative : repair.alternatives) {
    result.alternatives.push_back(Describe(subject.document, alternative));
  }
  result.notes.insert(result.notes.end(), repair.notes.begin(), repair.notes.end());
  return result;
}

Result Report(const Ledger& ledger, const std::string& algorithm, const Repair& repair) {
  const Evidence& evidence = ledger.evidence();
  const auto wrong_in = [&](const Theory& theory) {
    return WrongFacts(theory, evidence, evidence.count());
  };
  Result result = Report(ledger.subject(), algorithm, repair, {wrong_in, FactName});
  if (const auto note = NoteOnOverruledRows(ledger.subject(), evidence)) {
    result.notes.push_back(*note);
  }
  return result;
}

}  // namespace emend
