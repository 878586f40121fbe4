#pragma once

#include <string>
#include <vector>

#include "engine/logic/label.h"
#include "engine/logic/vocabulary.h"

namespace emend {

// One labelled case of a table. Unlike facts, rows may repeat, disagree and lack cells.
struct Row {
  Case input;      // False where it is missing.
  BitSet missing;  // The atoms of its empty cells.
  Label label;
  int line = 0;
  // Only in a table of exported facts.
  std::string author;
  std::int64_t time_ms = 0;
};

using Table = std::vector<Row>;

}  // namespace emend
