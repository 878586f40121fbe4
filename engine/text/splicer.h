#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/text/text_file.h"

namespace emend {

// Neighbouring lines that change, without their line ends.
struct Hunk {
  int line = 0;  // The first removed line, or the line before which the added ones go.
  std::vector<std::string> removed;
  std::vector<std::string> added;

  bool operator==(const Hunk&) const = default;
};

struct Rewrite {
  std::string text;
  std::vector<Hunk> diff;
};

}  // namespace emend
