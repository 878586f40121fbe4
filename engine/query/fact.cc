#include "engine/query/fact.h"

#include <charconv>

namespace emend {

std::string FactName(FactId id) { return "f" + std::to_string(id + 1); }

std::optional<FactId> ParseFactName(std::string_view name) {
  if (!name.starts_with('f')) return std::nullopt;
  FactId number = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + 1, end, number);
  if (parsed.ptr != end || number == 0) return std::nullopt;
  return number - 1;
}

bool IsDontKnow(const Finding& finding) {
  if (const auto* example = std::get_if<Example>(&finding)) return IsBlank(example->label);
  return std::get<ClauseVerdict>(finding).entailment == Entailment::kUnknown;
}

bool Compatible(const Finding& a, const Finding& b) {
  if (const auto* example = std::get_if<Example>(&a)) {
    return Agree(example->label, std::get<Example>(b).label);
  }
  const Entailment x = std::get<ClauseVerdict>(a).entailment;
  const Entailment y = std::get<ClauseVerdict>(b).entailment;
  if (x == Entailment::kUnknown || y == Entailment::kUnknown) return true;
  if (x == Entailment::kHolds || y == Entailment::kHolds) return Follows(x) == Follows(y);
  return x == y;
}

Finding Merged(Finding known, const Finding& news) {
  if (auto* example = std::get_if<Example>(&known)) {
    const Label& label = std::get<Example>(news).label;
    for (std::size_t i = 0; i < label.size(); ++i) {
      if (label[i] != Truth::kUnknown) example->label[i] = label[i];
    }
    return known;
  }
  auto& verdict = std::get<ClauseVerdict>(known);
  const auto& update = std::get<ClauseVerdict>(news);
  const bool says_less = update.entailment == Entailment::kUnknown ||
                         (update.entailment == Entailment::kHolds && Follows(verdict.entailment));
  if (!says_less) verdict.entailment = update.entailment;
  if (update.hint || verdict.entailment != Entailment::kImplied) verdict.hint = update.hint;
  return known;
}

}  // namespace emend
