#include "engine/text/table/grid.h"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "engine/text/limits.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

// Feeds libcsv one line at a time, to know on which line each row begins.
class CsvReader {
 public:
  CsvReader(const TextFile& file, char delimiter) : file_(file), text_(file.content) {
    csv_init(&parser_, CSV_REPALL_NL);  // Empty lines end rows too.
    csv_set_delim(&parser_, delimiter);
    csv_set_blk_size(&parser_, kBufferStep);
  }
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader() { csv_free(&parser_); }

  CsvRows Run(std::size_t most_rows) {
    int line = 1;
    for (Offset at = StartOfText(text_); at < text_.size() && grid_.size() < most_rows; ++line) {
      const Offset end = PastLineEnd(at);
      if (!in_row_) {
        row_start_ = at;
        row_line_ = line;
        in_row_ = true;
      }
      for (; at < end; at = std::min(end, at + kBufferStep)) {
        csv_parse(&parser_, &text_[at], std::min(end - at, kBufferStep), OnCell, OnRow, this);
        if (too_wide_) {
          return {std::move(grid_), LimitErrorAt(file_, row_start_, kMaxColumns, "columns")};
        }
      }
    }
    // A stray quote inside a cell is just text, but one that is left open has swallowed rows.
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, OnCell, OnRow, this) != 0) {
      return {std::move(grid_),
              SyntaxErrorAt(file_, row_start_, "a quote in this row is never closed")};
    }
    return {std::move(grid_)};
  }

 private:
  static constexpr Offset kBufferStep = 1 << 16;

  // A line may end in LF, CRLF or CR.
  Offset PastLineEnd(Offset at) const {
    while (at < text_.size() && text_[at] != '\n' && text_[at] != '\r') ++at;
    return std::min(text_.size(), at + (text_.substr(at).starts_with("\r\n") ? 2UL : 1UL));
  }

  static void OnCell(void* bytes, std::size_t size, void* self) {
    auto& reader = *static_cast<CsvReader*>(self);
    reader.grid_.AddCell({static_cast<const char*>(bytes), size});
    reader.too_wide_ = reader.too_wide_ || reader.grid_.open_width() > kMaxColumns;
  }

  static void OnRow(int /*terminator*/, void* self) {
    auto& reader = *static_cast<CsvReader*>(self);
    reader.grid_.EndRow(reader.row_line_);
    reader.in_row_ = false;
  }

  const TextFile& file_;
  std::string_view text_;
  csv_parser parser_{};
  Grid grid_;
  bool in_row_ = false;
  bool too_wide_ = false;
  Offset row_start_ = 0;
  int row_line_ = 0;
};

}  // namespace

std::string_view Grid::cell(std::size_t row, std::size_t column) const {
  if (column >= width(row)) return {};
  const std::size_t index = FirstCell(row) + column;
  return Span{cell_ends_[index], cell_ends_[index + 1]}.In(text_);
}

void Grid::AddCell(std::string_view text) {
  text_ += text;
  cell_ends_.push_back(text_.size());
}

void Grid::EndRow(int line) {
  const std::size_t first = FirstCell(size());
  if (IsAllSpace(std::string_view(text_).substr(cell_ends_[first]))) {
    text_.resize(cell_ends_[first]);
    cell_ends_.resize(first + 1);
  } else {
    rows_.push_back({static_cast<std::uint32_t>(cell_ends_.size() - 1), line});
  }
}

CsvRows ReadCsv(const TextFile& file, char delimiter, std::size_t most_rows) {
  return CsvReader(file, delimiter).Run(most_rows);
}

std::string WriteCsvCell(std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos && Trim(text) == text) {
    return std::string(text);
  }
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

Grid GridOf(const Context& context) {
  Grid grid;
  for (const std::string_view name : context.attributes) grid.AddCell(name);
  grid.EndRow(context.attributes_line);
  for (const Context::Object& object : context.objects) {
    for (std::size_t i = 0; i < object.marks.size(); ++i) grid.AddCell(object.Has(i) ? "1" : "0");
    grid.EndRow(object.line);
  }
  return grid;
}

}  // namespace emend
