#include "engine/text/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/formats/rules_parser.h"

namespace emend {
namespace {

void AddToList(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string PrintRange(const std::optional<Range>& range) {
  if (!range) return std::string(kAnyNumber);
  return range->low.ToString(range->places) + ".." + range->high.ToString(range->places);
}

}  // namespace

std::vector<std::string> InputsLines(const Vocabulary& vocabulary, const BitSet& atoms,
                                     const BitSet& numbers, const Style& style) {
  std::vector<std::string> lines;
  std::string booleans;
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    if (numbers[id]) {
      lines.push_back(
          fmt::format("inputs {} in {}", style.WriteName(input.name), PrintRange(input.range())));
    }
    std::string values;
    for (const AtomId atom : input.atoms) {
      if (!atoms[atom]) continue;
      if (input.is_flag()) AddToList(booleans, style.WriteName(input.name));
      if (input.is_attribute()) {
        AddToList(values, style.WriteValue(vocabulary.atom(atom).constant.ToString()));
      }
    }
    if (!values.empty()) {
      lines.push_back(fmt::format("inputs {} in {{{}}}", style.WriteName(input.name), values));
    }
  }
  if (!booleans.empty()) lines.insert(lines.begin(), "inputs " + booleans);
  return lines;
}

BitSet UncomparedNumbers(const Vocabulary& vocabulary, const BitSet& mentioned_atoms) {
  const auto compares = [&](AtomId atom) {
    return mentioned_atoms[atom] && vocabulary.atom(atom).test != Test::kEquals;
  };
  BitSet numbers(vocabulary.inputs().size());
  for (InputId id = 0; id < numbers.size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    numbers.Set(id, input.is_number() && std::ranges::none_of(input.atoms, compares));
  }
  return numbers;
}

std::string OutputsLine(const Theory& theory, const Style& style) {
  std::string names;
  for (const std::string& name : theory.OutputNames()) AddToList(names, style.WriteName(name));
  return "outputs " + names;
}

}  // namespace emend
