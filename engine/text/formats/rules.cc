#include "engine/text/format.h"
#include "engine/text/formats/rules_parser.h"

namespace emend {

const Format& RulesFormat() {
  static constexpr Format kFormat = {
      .name = "rules",
      .title = "the rule language",
      .extension = "rules",
      .parse =
          [](const TextFile& file) {
            return ParseRuleLanguage(file).map(
                [](PlacedTheory read) { return ParsedFile{std::move(read.theory), nullptr}; });
          },
      .can_name = [](const Vocabulary&, AtomId) { return true; }};
  return kFormat;
}

}  // namespace emend
