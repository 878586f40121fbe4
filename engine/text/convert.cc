#include "engine/text/convert.h"

#include <utility>

#include "engine/text/format.h"

namespace emend {

Expected<std::string> ConvertDocument(const Document& document, std::string_view format) {
  const auto target = FormatOf({.format = std::string(format)});
  if (!target) return Fail(target.error());
  if ((*target)->name == document.format_name()) return document.file().content;
  return (*target)->write(document.theory());
}

Expected<Document> ReadRulesOrContext(TextFile file) { return Document::Read(std::move(file)); }

Expected<Theory> ReadTarget(const TextFile& file) {
  return ReadRulesOrContext(file).map([](const Document& document) { return document.theory(); });
}

}  // namespace emend
