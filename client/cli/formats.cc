#include "client/cli/formats.h"

#include "engine/text/format.h"
#include "engine/text/formats/context.h"

namespace emend::client {

std::string FormatNamedBy(const std::string& path) {
  if (IsContext({.name = path})) return "cxt";
  const std::string word = FormatWord({.name = path});
  const Expected<const Format*> format = FormatOf({.format = word});
  return word.empty() || !format ? "" : std::string((*format)->name);
}

std::pair<std::string, std::string> ShareFormat(const std::string& format, const std::string& first,
                                                const std::string& second) {
  if (!FormatNamedBy(second).empty()) return {format, ""};
  return {FormatNamedBy(first).empty() ? format : "", format};
}

}  // namespace emend::client
