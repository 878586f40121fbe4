#include "engine/text/table/extra_column.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/text/table/cell.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

// More values than this are measurements or names, not categories.
constexpr std::size_t kMostValues = 256;
// A value with more words than this is prose.
constexpr std::size_t kMostWords = 4;

constexpr auto kRemarkHeaders = std::to_array<std::string_view>(
    {"id", "note", "notes", "comment", "comments", "remark", "remarks", "description"});

struct Census {
  std::unordered_set<std::string_view> values;  // Until there are too many.
  std::size_t filled = 0;
};

Census TakeCensus(const Sheet& sheet, std::size_t column) {
  Census census;
  for (const std::size_t row : sheet.rows) {
    const std::string_view cell = Trim(sheet.grid.cell(row, column));
    if (IsMissing(cell) || IsNullWord(cell)) continue;
    ++census.filled;
    census.values.insert(cell);
    if (census.values.size() > kMostValues) break;
  }
  return census;
}

bool IsBoolean(const Census& census) {
  return std::ranges::all_of(census.values,
                             [](auto cell) { return ParseTruth(cell, false).has_value(); });
}

// In a short table even a category has few rows for each value, so more is allowed there.
bool NamesItsRows(const Census& census) {
  const std::size_t values = census.values.size();
  return 4 * values > 3 * census.filled || (values > 8 && 2 * values >= census.filled);
}

bool IsProse(const Census& census) {
  const std::size_t sentences = std::ranges::count_if(census.values, [](std::string_view cell) {
    return static_cast<std::size_t>(std::ranges::count(cell, ' ')) >= kMostWords;
  });
  return 2 * sentences >= census.values.size();
}

}  // namespace

ExtraColumn JudgeExtraColumn(const Sheet& sheet, std::size_t column) {
  const Census census = TakeCensus(sheet, column);
  const std::string header = FoldCase(sheet.columns[column].name);
  if (census.filled == 0) return {.objection = kEmptyColumn};
  if (header.empty()) return {.objection = "it has no name"};

  if (std::ranges::find(kRemarkHeaders, header) != kRemarkHeaders.end()) {
    return {.objection = "by its name it holds ids or notes"};
  }
  const bool has_gaps = census.filled < sheet.rows.size();
  if (IsBoolean(census)) return {.is_boolean = true, .has_gaps = has_gaps};
  // What WriteTable wrote is an input, however few its rows.
  if (column < sheet.exported_columns) return {.has_gaps = has_gaps};
  if (NamesItsRows(census)) return {.objection = "it has about one value for each row"};
  if (census.values.size() > kMostValues) return {.objection = "it has too many different values"};
  if (IsProse(census)) return {.objection = "it holds free text"};
  return {.has_gaps = has_gaps};
}

}  // namespace emend
