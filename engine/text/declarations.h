#pragma once

#include <string>
#include <vector>

#include "engine/text/style.h"

namespace emend {

// The rule language's `inputs` lines for these atoms.
std::vector<std::string> InputsLines(const Vocabulary& vocabulary, const BitSet& atoms,
                                     const Style& style);
std::string OutputsLine(const Theory& theory, const Style& style);

}  // namespace emend
