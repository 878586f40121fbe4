#pragma once

#include <string>

#include "engine/text/document.h"

// The promises of the printers, for property tests and fuzzers. Each function returns the first
// one that is broken, with the texts that show it, or else an empty string.

namespace emend {

// The revised text parses and means what the edits mean, and the diff leads to it.
std::string CheckRevision(const Document& document, const Revision& revision);
// Every format keeps the meaning, or says that it cannot.
std::string CheckConversions(const Document& document);

}  // namespace emend
