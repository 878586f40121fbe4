#pragma once

#include <string_view>

#include "engine/text/table/sheet.h"

namespace emend {

inline constexpr std::string_view kEmptyColumn = "it is empty";

// What a column is good for when the rules do not mention it.
struct ExtraColumn {
  bool is_boolean = false;
  bool has_gaps = false;
  // Why it must stay out of the rules, or empty: "it has about one value for each row".
  std::string_view objection;
};

ExtraColumn JudgeExtraColumn(const Sheet& sheet, std::size_t column);

}  // namespace emend
