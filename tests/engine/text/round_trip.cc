#include "tests/engine/text/round_trip.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "engine/logic/evaluate.h"
#include "engine/model/domain.h"
#include "engine/model/random.h"
#include "engine/text/convert.h"
#include "engine/text/print.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

constexpr std::size_t kBlocks = 8;  // Of 64 cases each.

// A word for each atom in each block. The blocks have every case, if there are few enough.
std::vector<std::vector<Word>> Cases(const Vocabulary& vocabulary) {
  std::vector blocks(kBlocks, std::vector<Word>(vocabulary.size()));
  Random random(1);
  std::size_t stride = 1;
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    const auto regions = Domain::Of(input).Divide(vocabulary, id).regions;
    const bool counts = stride * regions.size() <= kBlocks * kWordBits;
    std::vector<Word> lanes(kBlocks * regions.size());
    for (std::size_t lane = 0; lane < kBlocks * kWordBits; ++lane) {
      const std::size_t region = (counts ? lane / stride : random.Next()) % regions.size();
      lanes[region * kBlocks + lane / kWordBits] |= Word{1} << lane % kWordBits;
    }
    if (counts) stride *= regions.size();
    for (std::size_t region = 0; region < regions.size(); ++region) {
      for (const AtomId atom : input.atoms) {
        if (!vocabulary.atom(atom).Holds(regions[region].value)) continue;
        for (std::size_t b = 0; b < kBlocks; ++b) blocks[b][atom] |= lanes[region * kBlocks + b];
      }
    }
  }
  return blocks;
}

// Where each output is true, or has each of its values.
auto Meaning(const Theory& theory, const Values& values) {
  std::map<std::pair<std::string, Value>, Word> meaning;
  for (const ConceptId id : theory.output_bits()) {
    const Concept& bit = theory.concepts()[id];
    if (bit.role != Role::kValue || values.concepts[id] != 0) {
      meaning[{bit.name, bit.value}] = values.concepts[id];
    }
  }
  return meaning;
}

Word Allowed(const Theory& theory, const Values& values) {
  const auto assumed = theory.Find(Role::kAssumptions);
  return assumed ? values.concepts[*assumed] : kAllOnes;
}

// What `found` has of the inputs that it should not have, or lacks of those in `kept`.
std::string CheckInputs(const Theory& read, std::string_view format, const Vocabulary& known,
                        const Vocabulary& kept) {
  const Vocabulary& found = read.vocabulary();
  for (const Input& input : found.inputs()) {
    const auto id = known.FindInput(input.name);
    if (!id || known.inputs()[*id].kind != input.kind ||
        known.inputs()[*id].range() != input.range()) {
      return "new input " + input.name;
    }
    // A negated comparison is written as its opposite, which may be a new atom.
    for (const AtomId atom : input.atoms) {
      if (!input.is_number() && !known.FindSame(found, atom)) return "new " + found.Name(atom);
    }
  }
  for (const Input& input : kept.inputs()) {
    if (input.is_attribute() && !input.declared) continue;
    // A network's node is there for as long as it has a rule.
    if (format == "bnet" && std::ranges::count(read.OutputNames(), input.name + "'") > 0) continue;
    if (!found.FindInput(input.name)) return "lost input " + input.name;
    for (const AtomId atom : input.atoms) {
      if (!input.is_number() && !found.FindSame(kept, atom)) return "lost " + kept.Name(atom);
    }
  }
  return "";
}

// `text` must mean the same as `expected`, allow the cases that `original` does, and know the
// inputs of `kept`, but for attributes that take any value.
std::string CheckPrinted(const Theory& original, const Theory& expected, std::string_view format,
                         const std::string& text, const Vocabulary& kept) {
  const auto broken = [&](std::string_view what) {
    return fmt::format("{} in this {} text:\n{}", what, format, text);
  };
  const auto read = Document::Read({.format = std::string(format), .content = text});
  if (!read) return broken(ToString(read.error()));
  const std::string inputs = CheckInputs(read->theory(), format, expected.vocabulary(), kept);
  if (!inputs.empty()) return broken(inputs);
  const auto all = std::make_shared<Vocabulary>(expected.vocabulary());
  if (!all->Merge(read->theory().vocabulary())) return broken("other kinds of input");
  const Theory actual = read->theory().Over(all);
  for (const std::vector<Word>& atoms : Cases(*all)) {
    const Values values = EvaluateBlock(actual, atoms);
    if (Meaning(actual, values) != Meaning(expected, EvaluateBlock(expected, atoms))) {
      return broken("another meaning");
    }
    if (Allowed(actual, values) != Allowed(original, EvaluateBlock(original, atoms))) {
      return broken("other allowed cases");
    }
  }
  return "";
}

std::vector<std::string> LinesOf(std::string_view text, Offset start) {
  std::vector<std::string> lines;
  for (Offset at = start; at < text.size(); at = StartOfNextLine(text, at)) {
    lines.emplace_back(Span{at, EndOfLine(text, at)}.In(text));
  }
  return lines;
}

bool DiffLeadsToText(std::string_view original, const Rewrite& rewrite) {
  // The last line is there for the diff even if it is empty and has no end.
  const std::string_view end = original.ends_with('\n') ? "" : "\n";
  const Offset start = StartOfText(original);
  std::vector<std::string> lines = LinesOf(std::string(original).append(end), start);
  for (auto hunk = rewrite.diff.rbegin(); hunk != rewrite.diff.rend(); ++hunk) {
    if (hunk->line - 1 + hunk->removed.size() > lines.size()) return false;
    const auto first = lines.begin() + hunk->line - 1;
    if (!std::equal(hunk->removed.begin(), hunk->removed.end(), first)) return false;
    lines.insert(lines.erase(first, first + hunk->removed.size()), hunk->added.begin(),
                 hunk->added.end());
  }
  return lines == LinesOf(rewrite.text + std::string(end), start) ||
         lines == LinesOf(rewrite.text, start);
}

bool DeclaresInputs(std::string_view format) { return format != "prolog"; }

}  // namespace

std::string CheckRevision(const Document& document, const Hypothesis& hypothesis) {
  const std::string_view format = document.format_name();
  const Theory& original = document.theory();
  const Theory expected = Apply(original, hypothesis);
  const Vocabulary own = Document::Read(document.file())->theory().vocabulary();
  const Rewrite rewrite = document.Revise(hypothesis);
  std::string broken = CheckPrinted(original, expected, format, rewrite.text,
                                    DeclaresInputs(format) ? own : Vocabulary());
  if (broken.empty() && format != "rules") {
    broken = CheckPrinted(original, expected, "rules", document.ReviseAsRules(hypothesis), own);
  }
  if (broken.empty() && !DiffLeadsToText(document.file().content, rewrite)) {
    broken = "the diff does not lead to:\n" + rewrite.text;
  }
  std::string edits;
  for (const EditDescription& edit : document.Describe(hypothesis)) edits += edit.text + "\n";
  if (broken.empty()) return "";
  return fmt::format("{}\n--- made by:\n{}--- from:\n{}", broken, edits, document.file().content);
}

std::string CheckPrinting(const Theory& theory) {
  return CheckPrinted(theory, theory, "rules", PrintTheory(theory), theory.vocabulary());
}

std::string CheckConversions(const Document& document) {
  const Theory& theory = document.theory();
  for (const std::string_view format : {"rules", "dimacs", "bnet", "prolog"}) {
    const auto text = ConvertDocument(document, format);
    if (!text && text.error().reason == "CANNOT_EXPRESS" && format != "rules") continue;
    const Vocabulary kept = DeclaresInputs(format) ? theory.vocabulary() : Vocabulary();
    const std::string broken =
        text ? CheckPrinted(theory, theory, format, *text, kept) : ToString(text.error());
    if (!broken.empty()) return broken + "\n--- converted from:\n" + document.file().content;
  }
  return "";
}

std::string CheckExport(const Table& rows, const Theory& theory) {
  const std::string text = WriteTable(rows, theory);
  const auto read = ReadTable({.content = text}, theory);
  if (!read) return ToString(read.error()) + " in:\n" + text;
  const auto same = [](const Row& a, const Row& b) {
    return a.input == b.input && a.label == b.label && a.author == b.author &&
           a.time_ms == b.time_ms;
  };
  return std::ranges::equal(rows, read->rows, same) ? "" : "other rows come back from:\n" + text;
}

std::string CheckError(const Error& error) {
  const std::string text = ToString(error);
  return text.size() < 8000 && CheckText({.content = text}) ? "" : "an unfit message: " + text;
}

}  // namespace emend
