#pragma once

#include <string>
#include <utility>

namespace emend::client {

// What the extension says is in the file, such as "dimacs". Empty if it says nothing.
std::string FormatNamedBy(const std::string& path);

// What --format means for a command with two rule files: it is for those whose extension says
// nothing, or if both say something, for the first. Empty means "by the extension".
std::pair<std::string, std::string> ShareFormat(const std::string& format, const std::string& first,
                                                const std::string& second);

}  // namespace emend::client
