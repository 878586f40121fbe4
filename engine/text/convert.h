#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/text/document.h"

namespace emend {

// The document in another format, given by its name or extension: "dimacs", "cnf". It keeps the
// meaning, or fails with CANNOT_EXPRESS and names what that format cannot say.
Expected<std::string> ConvertDocument(const Document& document, std::string_view format);

// A theory to compare with: rules in any format, or a formal context. `slips` gets LikelySlips.
Expected<Theory> ReadTarget(const TextFile& file, std::vector<std::string>* slips = nullptr);

// Like Document::Read, but a formal context is taken too, and becomes rules in the rule language.
Expected<Document> ReadRulesOrContext(TextFile file);

}  // namespace emend
