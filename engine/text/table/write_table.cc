#include "engine/text/table/cell.h"
#include "engine/text/table/grid.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

std::string TextCell(std::string_view text) { return WriteCsvCell(Escape(text)); }

std::string_view TruthCell(Truth truth) {
  return truth == Truth::kUnknown ? kMissingCell : truth == Truth::kTrue ? "true" : "false";
}

std::string InputCell(const Vocabulary& vocabulary, const Input& input, const Row& row) {
  // A row that was made from a fact has no set of missing atoms.
  if (row.missing.size() > 0 && row.missing[input.atoms.front()]) return std::string(kMissingCell);
  if (!input.is_attribute) return std::string(TruthCell(ToTruth(row.input[input.atoms.front()])));
  for (const AtomId atom : input.atoms) {
    if (row.input[atom]) return TextCell(vocabulary.atom(atom).value);
  }
  return std::string(kNoValueCell);
}

}  // namespace

std::string WriteTable(const Table& rows, const Theory& theory) {
  const Vocabulary& vocabulary = theory.vocabulary();
  std::string text;
  const auto add = [&](std::string_view cell, char end = ',') { text.append(cell).push_back(end); };
  for (const Input& input : vocabulary.inputs()) add(TextCell(input.name));
  for (const std::string& name : theory.OutputNames()) add(TextCell(name));
  const StampHeaders stamps = StampHeadersFor(theory);
  add(stamps.author);
  add(stamps.time, '\n');
  for (const Row& row : rows) {
    for (const Input& input : vocabulary.inputs()) add(InputCell(vocabulary, input, row));
    for (const Truth truth : row.label) add(TruthCell(truth));
    add(TextCell(row.author));
    add(row.time_ms == 0 ? "" : WriteTime(row.time_ms), '\n');
  }
  return text;
}

}  // namespace emend
