#include "engine/text/format.h"

#include <fmt/core.h>

namespace emend {

Expected<const Format*> FormatOf(const TextFile& file) {
  const std::string word = FormatWord(file);
  std::string known;
  for (const Format* format : {&RulesFormat()}) {
    if (word == format->name || word == format->extension) return format;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", format->name);
  }
  if (file.format.empty()) return &RulesFormat();
  return Fail(Code::kInvalidArgument, "UNKNOWN_FORMAT",
              fmt::format("'{}' is not a format for rules; use one of: {}", Abridge(word), known));
}

tl::unexpected<Error> CannotExpress(const Format& format, std::string_view what) {
  return Fail(Code::kInvalidArgument, "CANNOT_EXPRESS",
              fmt::format("{} cannot express {}", format.title, what));
}

}  // namespace emend
