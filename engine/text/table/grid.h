#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/formats/context.h"
#include "engine/text/text_file.h"

namespace emend {

// Rows of text cells, as they are in a file. Rows with nothing in them are left out.
class Grid {
 public:
  std::size_t size() const { return rows_.size(); }
  int line(std::size_t row) const { return rows_[row].line; }
  std::size_t width(std::size_t row) const { return rows_[row].end - FirstCell(row); }
  // Empty past the row's width.
  std::string_view cell(std::size_t row, std::size_t column) const;

  void AddCell(std::string_view text);
  std::size_t open_width() const { return cell_ends_.size() - 1 - FirstCell(size()); }
  void EndRow(int line);

 private:
  struct RowEnd {
    std::uint32_t end;
    int line;
  };

  std::size_t FirstCell(std::size_t row) const { return row == 0 ? 0 : rows_[row - 1].end; }

  std::string text_;
  std::vector<Offset> cell_ends_ = {0};
  std::vector<RowEnd> rows_;
};

struct CsvRows {
  Grid grid;  // With an error, the rows before it.
  std::optional<Error> error;
};

// Reads until it has `most_rows` rows.
CsvRows ReadCsv(const TextFile& file, char delimiter, std::size_t most_rows);
// In quotes if any of the usual delimiters would split it.
std::string WriteCsvCell(std::string_view text);

// A header with the attributes, then a row of 1 and 0 for each object.
Grid GridOf(const Context& context);

}  // namespace emend
