#include "engine/text/table/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "engine/text/limits.h"
#include "engine/text/names.h"
#include "engine/text/table/cell.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

using Use = Column::Use;

// Titles and the like may take this many rows, less one.
constexpr std::size_t kRowsSearchedForHeader = 50;

// The columns that a table could have for a theory.
struct KnownColumns {
  explicit KnownColumns(const Theory& theory) {
    const Vocabulary& vocabulary = theory.vocabulary();
    for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
      Add({vocabulary.inputs()[id].name, Use::kInput, id});
    }
    for (std::uint32_t i = 0; i < theory.outputs().size(); ++i) {
      Add({theory.concepts()[theory.outputs()[i]].name, Use::kOutput, i});
    }
    const BitSet outputs = BitSet::Of(theory.concepts().size(), theory.outputs());
    for (ConceptId id = 0; id < theory.concepts().size(); ++id) {
      const Concept& part = theory.concepts()[id];
      if (!outputs[id] && part.role == Role::kDefinition) Add({part.name, Use::kPart});
    }
    const StampHeaders stamps = StampHeadersFor(theory);
    Add({stamps.author, Use::kAuthor});
    Add({stamps.time, Use::kTime});
  }

  void Add(Column column) {
    index.Add(column.name, columns.size());
    columns.push_back(std::move(column));
  }

  std::vector<Column> columns;  // Beginning with the inputs.
  NameIndex index;
};

struct HeaderPlace {
  char delimiter = ',';
  std::size_t row = 0;
};

// The header is the row, and the delimiter the one, that show the most known names. Without any,
// the widest row gives the best message.
Expected<HeaderPlace> FindHeader(const TextFile& file, const KnownColumns& known) {
  HeaderPlace best;
  std::pair<std::size_t, std::size_t> best_score;
  for (const char delimiter : {',', ';', '\t'}) {
    const auto [grid, error] = ReadCsv(file, delimiter, kRowsSearchedForHeader);
    if (error && error->reason == kLimitExceeded) return Fail(*error);
    std::pair<std::size_t, std::size_t> first_best;
    for (std::size_t row = 0; row < grid.size(); ++row) {
      std::set<std::uint32_t> names;
      for (std::size_t column = 0; column < grid.width(row); ++column) {
        names.insert(known.index.Find(grid.cell(row, column)));
      }
      const std::pair score(names.size() - names.count(kNone), grid.width(row));
      if (score.first > 0 ? score.first <= first_best.first : score <= first_best) continue;
      first_best = score;
      if (score > best_score) best = {delimiter, row};
      best_score = std::max(best_score, score);
    }
  }
  return best;
}

class SheetReader {
 public:
  SheetReader(const TextFile& file, const Theory& theory, TableUse use)
      : file_(file),
        theory_(theory),
        use_(use),
        known_(theory),
        present_(known_.columns.size()),
        sheet_{.file_name = file.name} {}

  Expected<Sheet> Run() && {
    return (IsContext(file_) ? LoadContext() : LoadCsv())
        .and_then([&] { return MatchColumns(); })
        .and_then([&] { return CheckAbsentColumns(); })
        .and_then([&] { return SelectRows(); })
        .map([&] { return std::move(sheet_); });
  }

 private:
  tl::unexpected<Error> Refuse(int line, std::string reason, std::string message) const {
    return Fail({.reason = std::move(reason),
                 .message = std::move(message),
                 .position = {.file = file_.name, .line = line}});
  }

  Expected<void> LoadContext() {
    return ReadContext(file_).map([&](const Context& context) {
      sheet_.grid = GridOf(context);
      sheet_.all_valid = theory_.Find(Role::kConstraints).has_value();
    });
  }

  Expected<void> LoadCsv() {
    if (auto text = CheckText(file_); !text) return text;
    const auto header = FindHeader(file_, known_);
    if (!header) return Fail(header.error());
    sheet_.header = header->row;
    const std::size_t too_many = sheet_.header + 1 + kMaxRows + 1;
    CsvRows read = ReadCsv(file_, header->delimiter, too_many);
    if (read.error) return Fail(std::move(*read.error));
    if (read.grid.size() == too_many) return Fail(LimitError(file_, kMaxRows, "rows"));
    sheet_.grid = std::move(read.grid);
    return {};
  }

  Expected<void> MatchColumns() {
    const Grid& grid = sheet_.grid;
    if (grid.size() == 0) return Refuse(0, "EMPTY_TABLE", "the table is empty");
    for (std::size_t i = 0; i < grid.width(sheet_.header); ++i) {
      const std::string_view cell = grid.cell(sheet_.header, i);
      const std::uint32_t match = known_.index.Find(cell);
      Column& column = sheet_.columns.emplace_back(Column{NameIn(cell)});
      if (match == kNone) continue;
      if (match == NameIndex::kAmbiguous) {
        return Fail(
            sheet_.CellError(sheet_.header, i, "AMBIGUOUS_COLUMN",
                             "this could be several of the rules' names; spell it exactly"));
      }
      if (present_[match]) {
        return Fail(sheet_.CellError(sheet_.header, i, "AMBIGUOUS_COLUMN",
                                     fmt::format("this is a second column for '{}'; remove one",
                                                 Abridge(known_.columns[match].name))));
      }
      present_.Set(match);
      column.use = known_.columns[match].use;
      column.id = known_.columns[match].id;
      if (column.use == Use::kOutput) label_columns_.push_back(i);
      if (column.use == Use::kAuthor) sheet_.exported_columns = i;
      if (column.use == Use::kInput || column.use == Use::kOutput) needed_width_ = i + 1;
    }
    if (!label_columns_.empty()) sheet_.all_valid = false;
    return {};
  }

  BitSet MentionedInputs() const {
    BitSet mentioned(theory_.vocabulary().inputs().size());
    for (const Node& node : theory_.nodes()) {
      if (node.literal.kind == Literal::Kind::kAtom) {
        mentioned.Set(theory_.vocabulary().atom(node.literal.id).input);
      }
    }
    return mentioned;
  }

  // A table may lack all outputs but one, and examples may lack an input that no rule mentions.
  Expected<void> CheckAbsentColumns() {
    std::vector<std::string> extras;
    for (const Column& column : sheet_.columns) {
      if (column.use == Use::kExtra && !column.name.empty()) extras.push_back(column.name);
    }
    const BitSet mentioned = MentionedInputs();
    std::vector<std::string> spared;
    for (std::size_t i = 0; i < known_.columns.size(); ++i) {
      const Column& column = known_.columns[i];
      const bool is_input = column.use == Use::kInput;
      if (present_[i] || !(is_input || (column.use == Use::kOutput && !sheet_.all_valid))) continue;
      if (is_input ? mentioned[column.id] : label_columns_.empty()) {
        return RefuseAbsent(column, extras);
      }
      if (is_input && use_ != TableUse::kExamples) {
        return RefuseAbsent(column, extras, ", and beside an oracle each row has to give them all");
      }
      spared.push_back(column.name);
    }
    constexpr std::size_t kMostNoted = 10;
    for (std::size_t i = 0; i < std::min(spared.size(), kMostNoted); ++i) {
      sheet_.notes.push_back(fmt::format("there is no column '{}', so no row says anything of it{}",
                                         Abridge(spared[i]), DidYouMean(spared[i], extras)));
    }
    if (spared.size() > kMostNoted) {
      sheet_.notes.push_back(
          fmt::format("{} more names have no column", spared.size() - kMostNoted));
    }
    return {};
  }

  tl::unexpected<Error> RefuseAbsent(const Column& column, const std::vector<std::string>& extras,
                                     std::string_view why = "") const {
    auto nearest = NearestName(column.name, extras);
    for (const std::string& extra : extras) {
      if (!nearest && extra.find(column.name) != std::string::npos) nearest = extra;
    }
    return Refuse(
        sheet_.header_line(), "MISSING_COLUMN",
        fmt::format("the header in row {} has no column for the {} '{}'{}{}", sheet_.header_line(),
                    column.use == Use::kInput ? "input" : "output", Abridge(column.name), why,
                    nearest ? fmt::format("; the nearest is '{}'", Abridge(*nearest)) : ""));
  }

  // As where two exports were joined.
  bool RepeatsHeader(std::size_t row) const {
    for (std::size_t i = 0; i < sheet_.columns.size(); ++i) {
      if (sheet_.grid.cell(row, i) != sheet_.grid.cell(sheet_.header, i)) return false;
    }
    return !IsContext(file_);
  }

  // Some programs leave out a row's last cells if they are empty, or add more of them.
  bool FitsHeader(std::size_t row) const {
    const std::size_t width = sheet_.grid.width(row);
    for (std::size_t i = sheet_.columns.size(); i < width; ++i) {
      if (!IsAllSpace(sheet_.grid.cell(row, i))) return false;
    }
    return width >= needed_width_;
  }

  // Such as a row of units or totals. In an export it records a "don't know".
  bool IsUnlabelled(std::size_t row) const {
    return !sheet_.all_valid && !sheet_.is_export() &&
           std::ranges::all_of(label_columns_, [&](std::size_t column) {
             return IsMissing(sheet_.grid.cell(row, column));
           });
  }

  // Such as "Exported on 2024-01-01". A row that was cut short has no words.
  bool CouldBeFooter(std::size_t row) const {
    return needed_width_ > 1 && sheet_.grid.width(row) == 1 &&
           sheet_.grid.cell(row, 0).find(' ') != std::string_view::npos;
  }

  Expected<void> SelectRows() {
    const Grid& grid = sheet_.grid;
    std::vector<int> unlabelled;
    std::size_t footer = grid.size();
    while (footer > sheet_.header + 1 && CouldBeFooter(footer - 1)) --footer;
    for (std::size_t row = sheet_.header + 1; row < grid.size(); ++row) {
      if (RepeatsHeader(row)) continue;
      if (row < footer && !FitsHeader(row)) {
        return Refuse(grid.line(row), "BAD_ROW",
                      fmt::format("row {} has {} cell{}, but the header in row {} has {}",
                                  grid.line(row), grid.width(row), grid.width(row) == 1 ? "" : "s",
                                  sheet_.header_line(), sheet_.columns.size()));
      }
      row >= footer || IsUnlabelled(row) ? unlabelled.push_back(grid.line(row))
                                         : sheet_.rows.push_back(row);
    }
    if (!unlabelled.empty()) {
      sheet_.notes.push_back(fmt::format(
          "row {} is left out, as it has no label{}", unlabelled.front(),
          unlabelled.size() == 1 ? "" : fmt::format("; {} rows in all", unlabelled.size())));
    }
    return {};
  }

  const TextFile& file_;
  const Theory& theory_;
  TableUse use_;
  KnownColumns known_;
  BitSet present_;
  std::size_t needed_width_ = 0;
  std::vector<std::size_t> label_columns_;
  Sheet sheet_;
};

}  // namespace

Error Sheet::CellError(std::size_t row, std::size_t column, std::string reason,
                       std::string_view complaint) const {
  return {.reason = std::move(reason),
          .message = fmt::format("row {}, column {} ('{}'): {}", grid.line(row), column + 1,
                                 Abridge(columns[column].name), complaint),
          .position = {.file = file_name, .line = grid.line(row)}};
}

Expected<Sheet> ReadSheet(const TextFile& file, const Theory& theory, TableUse use) {
  return SheetReader(file, theory, use).Run();
}

}  // namespace emend
