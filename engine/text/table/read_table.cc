#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/text/limits.h"
#include "engine/text/names.h"
#include "engine/text/table/cell.h"
#include "engine/text/table/extra_column.h"
#include "engine/text/table/sheet.h"
#include "engine/text/table_file.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

using Use = Column::Use;
using CanName = std::function<bool(const Vocabulary&, AtomId)>;

// What an attribute's cell can be besides an atom.
constexpr AtomId kMissing = kNone;
constexpr AtomId kNoValue = kNone - 1;

// Takes two passes: the first completes the vocabulary, which gives the size of a case.
class TableReader {
 public:
  TableReader(const TextFile& file, const Theory& theory, Sheet sheet, TableUse use,
              CanName can_name)
      : file_(file),
        theory_(theory),
        sheet_(std::move(sheet)),
        use_(use),
        can_name_(std::move(can_name)),
        cell_atoms_(sheet_.columns.size()),
        table_{.vocabulary = theory.vocabulary(), .notes = sheet_.notes} {}

  Expected<TableFile> Run() && {
    if (sheet_.rows.empty() && !sheet_.is_export()) {
      return Fail({.reason = "EMPTY_TABLE",
                   .message = "the table has no labelled rows below its header",
                   .position = {.file = file_.name, .line = sheet_.header_line()}});
    }
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      const auto learned = CheckSize().and_then([&] { return LearnColumn(column); });
      if (!learned) return Fail(learned.error());
    }
    return CheckSize().and_then([&] { return ReadRows(); }).map([&] { return std::move(table_); });
  }

 private:
  Expected<void> CheckSize() const {
    if (sheet_.rows.size() * table_.vocabulary.size() > kMaxTableAtoms) {
      return Fail(LimitError(file_, kMaxTableAtoms, "for its rows times its inputs and values"));
    }
    if (sheet_.rows.size() * theory_.outputs().size() > kMaxTableLabels) {
      return Fail(LimitError(file_, kMaxTableLabels, "for its rows times the outputs"));
    }
    return {};
  }

  void LeaveOut(std::size_t column, std::string_view why) {
    const std::string& name = sheet_.columns[column].name;
    table_.notes.push_back(
        fmt::format("column {} is left out: {}",
                    name.empty() ? std::to_string(column + 1) : "'" + Abridge(name) + "'", why));
  }

  Expected<void> LearnColumn(std::size_t index) {
    const Column& column = sheet_.columns[index];
    if (column.use == Use::kPart) LeaveOut(index, "a rule defines it, and it is no output");
    if (column.use == Use::kExtra) return LearnExtraColumn(index);
    if (column.use != Use::kInput || !table_.vocabulary.inputs()[column.id].is_attribute) return {};
    return LearnValues(index, theory_.vocabulary().inputs()[column.id]);
  }

  Expected<void> LearnExtraColumn(std::size_t index) {
    Column& column = sheet_.columns[index];
    ExtraColumn extra = JudgeExtraColumn(sheet_, index);
    if (extra.objection.empty()) extra.objection = ObjectionToInput(column.name, extra);
    if (!extra.objection.empty()) {
      // Spreadsheets often save some empty columns, which are not worth a word.
      if (!column.name.empty() || extra.objection != kEmptyColumn) LeaveOut(index, extra.objection);
      return {};
    }
    if (table_.vocabulary.FindInput(column.name)) {
      return Fail(sheet_.CellError(sheet_.header, index, "AMBIGUOUS_COLUMN",
                                   "an earlier column has the same name; rename one"));
    }
    const auto learned = extra.is_boolean
                             ? table_.vocabulary.AddBoolean(column.name).map([](AtomId) {})
                             : LearnValues(index, {.name = column.name});
    if (const auto input = table_.vocabulary.FindInput(column.name)) {
      column = {column.name, Use::kInput, *input};
    }
    return learned;
  }

  std::string_view ObjectionToInput(const std::string& name, const ExtraColumn& extra) const {
    if (use_ == TableUse::kMoreFacts) return "the session has no such input";
    if (use_ == TableUse::kFacts && extra.has_gaps) {
      return "it has gaps, and beside an oracle each row has to give every input";
    }
    Vocabulary alone;
    const AtomId atom =
        *(extra.is_boolean ? alone.AddBoolean(name) : alone.AddValue(name, "value"));
    return can_name_(alone, atom) ? "" : "the rules' format could not mention it";
  }

  Expected<void> LearnValues(std::size_t column, const Input& attribute) {
    NameIndex values;
    for (const AtomId atom : attribute.atoms) values.Add(table_.vocabulary.atom(atom).value, atom);
    noted_.clear();
    for (const std::size_t row : sheet_.rows) {
      const auto [entry, is_new] = cell_atoms_[column].try_emplace(sheet_.grid.cell(row, column));
      if (!is_new) continue;
      const auto atom = LearnValue(row, column, attribute, values);
      if (!atom) return Fail(atom.error());
      entry->second = *atom;
      if (auto within = CheckSize(); !within) return within;
    }
    NoteMergedSpellings(column);
    return {};
  }

  // Letter case can matter, as between the alleles A and a.
  void NoteMergedSpellings(std::size_t column) {
    std::set<std::pair<AtomId, std::string>> spellings;
    for (const auto& [cell, atom] : cell_atoms_[column]) {
      if (atom != kMissing && atom != kNoValue) spellings.emplace(atom, NameIn(cell));
    }
    const auto first =
        std::ranges::adjacent_find(spellings, {}, [](const auto& each) { return each.first; });
    if (first == spellings.end()) return;
    table_.notes.push_back(fmt::format("in column '{}', '{}' and '{}' count as the same value",
                                       Abridge(sheet_.columns[column].name), Abridge(first->second),
                                       Abridge(std::next(first)->second)));
  }

  // Only the first value of each kind in a column is named.
  void NoteValue(const Input& attribute, const std::string& value, std::string_view kind,
                 std::string_view hint = "") {
    if (!noted_.insert(kind).second) return;
    table_.notes.push_back(fmt::format("in column '{}', '{}' {}{}", Abridge(attribute.name),
                                       Abridge(value), kind, hint));
  }

  Expected<AtomId> LearnValue(std::size_t row, std::size_t column, const Input& attribute,
                              NameIndex& values) {
    const std::string_view cell = sheet_.grid.cell(row, column);
    const std::string value = NameIn(cell);
    const auto refuse = [&](const std::string& why) {
      return Fail(
          sheet_.CellError(row, column, "BAD_CELL", fmt::format("'{}' {}", Abridge(value), why)));
    };
    if (IsMissing(cell) || value.empty()) return kMissing;
    if (Trim(cell) == kNoValueCell) return kNoValue;
    const AtomId known = values.Find(cell);
    if (known == NameIndex::kAmbiguous) {
      return refuse("could be several of the rules' values; spell it exactly");
    }
    if (known < theory_.vocabulary().size()) return known;
    if (IsNullWord(cell)) {
      NoteValue(attribute, value, "counts as a missing value");
      return kMissing;
    }
    if (known != kNone) return known;
    if (const auto synonym = SameTruth(attribute, value)) {
      return refuse(
          fmt::format("may or may not be the rules' value '{}'; spell it so, or list it "
                      "in an `inputs` line",
                      Abridge(*synonym)));
    }
    const bool settled = use_ == TableUse::kMoreFacts;
    const std::string hint = TypingHint(attribute, value);
    if (attribute.declared && (settled || !hint.empty())) {
      return refuse("is not among the values that the rules list" + hint);
    }
    if (settled) {
      NoteValue(attribute, value, "counts as none of the session's values", hint);
      return kNoValue;
    }
    if (attribute.declared || !hint.empty()) {
      NoteValue(attribute, value, "is a value that the rules do not know", hint);
    }
    const AtomId atom = table_.vocabulary.AddValue(attribute.name, value).value();
    values.Add(value, atom);
    return atom;
  }

  // The known value that is another word for the same truth value, as `yes` is for `TRUE`.
  std::optional<std::string> SameTruth(const Input& attribute, const std::string& value) const {
    const std::optional<Truth> truth = ParseTruth(value, /*known_boolean=*/false);
    if (!truth || truth == Truth::kUnknown) return std::nullopt;
    for (const AtomId atom : attribute.atoms) {
      const std::string& known = table_.vocabulary.atom(atom).value;
      if (ParseTruth(known, /*known_boolean=*/false) == truth) return known;
    }
    return std::nullopt;
  }

  // A word that is nearly a known value may be a slip. Short codes and numbers are all nearly
  // alike.
  std::string TypingHint(const Input& attribute, const std::string& value) const {
    constexpr std::size_t kShortestWord = 4;
    constexpr std::size_t kLongestListChecked = 100;
    if (attribute.atoms.size() > kLongestListChecked || value.size() < kShortestWord ||
        value.find_first_of("0123456789") != std::string::npos) {
      return "";
    }
    std::vector<std::string> known;
    known.reserve(attribute.atoms.size());
    for (const AtomId atom : attribute.atoms) known.push_back(table_.vocabulary.atom(atom).value);
    return DidYouMean(value, known);
  }

  Expected<void> ReadRows() {
    const Vocabulary& vocabulary = table_.vocabulary;
    Row blank = {.input = Case(vocabulary.size()),
                 .missing = BitSet(vocabulary.size(), true),
                 .label = Label(theory_.outputs().size(),
                                sheet_.all_valid ? Truth::kTrue : Truth::kUnknown)};
    std::vector<std::size_t> used;
    for (std::size_t index = 0; index < sheet_.columns.size(); ++index) {
      const Column& column = sheet_.columns[index];
      if (column.use != Use::kExtra && column.use != Use::kPart) used.push_back(index);
      if (column.use != Use::kInput) continue;
      for (const AtomId atom : vocabulary.inputs()[column.id].atoms) blank.missing.Set(atom, false);
    }
    table_.rows.reserve(sheet_.rows.size());
    for (const std::size_t row : sheet_.rows) {
      table_.rows.push_back(blank);
      table_.rows.back().line = sheet_.grid.line(row);
      for (const std::size_t column : used) {
        if (auto read = ReadCell(row, column, table_.rows.back()); !read) return read;
      }
    }
    return {};
  }

  Expected<void> ReadCell(std::size_t row, std::size_t index, Row& result) const {
    const Column& column = sheet_.columns[index];
    const std::string_view cell = sheet_.grid.cell(row, index);
    const Input* input =
        column.use == Use::kInput ? &table_.vocabulary.inputs()[column.id] : nullptr;
    if (column.use == Use::kAuthor) {
      result.author = Unescape(cell);
    } else if (column.use == Use::kTime) {
      result.time_ms = ParseTime(cell).value_or(0);
    } else if (input != nullptr && input->is_attribute) {
      SetValue(*input, cell_atoms_[index].at(cell), result);
    } else if (const auto truth = ParseTruth(cell, /*known_boolean=*/true); !truth) {
      return Fail(sheet_.CellError(
          row, index, "BAD_CELL",
          fmt::format("'{}' is neither true nor false; write true/false, yes/no or 1/0, or ? if it "
                      "is not known",
                      Abridge(cell))));
    } else if (input == nullptr) {
      result.label[column.id] = *truth;
    } else if (*truth != Truth::kFalse) {
      SetValue(*input, *truth == Truth::kTrue ? input->atoms.front() : kMissing, result);
    }
    return {};
  }

  static void SetValue(const Input& input, AtomId value, Row& row) {
    if (value == kMissing) {
      for (const AtomId atom : input.atoms) row.missing.Set(atom);
    } else if (value != kNoValue) {
      row.input.Set(value);
    }
  }

  const TextFile& file_;
  const Theory& theory_;
  Sheet sheet_;
  TableUse use_;
  CanName can_name_;
  // For each column of an attribute, what each of its texts stands for.
  std::vector<std::unordered_map<std::string_view, AtomId>> cell_atoms_;
  std::set<std::string_view> noted_;  // The kinds of note that the column at hand has had.
  TableFile table_;
};

Expected<TableFile> Read(const TextFile& file, const Theory& theory, TableUse use,
                         CanName can_name) {
  auto sheet = ReadSheet(file, theory, use);
  if (!sheet) return Fail(std::move(sheet.error()));
  return TableReader(file, theory, std::move(*sheet), use, std::move(can_name)).Run();
}

}  // namespace

Expected<TableFile> ReadTable(const TextFile& file, const Theory& theory) {
  return Read(file, theory, TableUse::kExamples, [](const Vocabulary&, AtomId) { return true; });
}

Expected<TableFile> ReadTable(const TextFile& file, const Document& document, TableUse use) {
  return Read(file, document.theory(), use, std::bind_front(&Document::CanName, &document));
}

}  // namespace emend
