#include "client/cli/formats.h"

#include "engine/text/format.h"

namespace emend::client {

bool NamesItsFormat(const std::string& path) {
  const std::string word = FormatWord({.name = path});
  return word == "cxt" || word == "ctx" || (!word.empty() && FormatOf({.format = word}));
}

std::pair<std::string, std::string> ShareFormat(const std::string& format, const std::string& first,
                                                const std::string& second) {
  if (NamesItsFormat(second)) return {format, ""};
  return {NamesItsFormat(first) ? "" : format, format};
}

}  // namespace emend::client
