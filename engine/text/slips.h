#pragma once

#include <string>
#include <vector>

#include "engine/text/document.h"

namespace emend {

// Notes on lines that are legal as constraints, but were probably meant as definitions. They cannot
// be errors, since a repair can leave such lines too.
std::vector<std::string> LikelySlips(const Document& document);

}  // namespace emend
