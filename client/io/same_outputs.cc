#include "client/io/same_outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "client/io/errors.h"
#include "client/io/text.h"

namespace emend::client {

ErrorOr<void> RequireSameOutputs(const std::string& first, std::vector<std::string> first_outputs,
                                 const std::string& second,
                                 std::vector<std::string> second_outputs) {
  std::ranges::sort(first_outputs);
  std::ranges::sort(second_outputs);
  std::vector<std::string> differences;
  const auto note = [&](const std::string& file, const auto& own, const auto& other) {
    std::vector<std::string> extra;
    std::ranges::set_difference(own, other, std::back_inserter(extra));
    if (!extra.empty()) differences.push_back(fmt::format("only {} has {}", file, Listed(extra)));
  };
  note(first, first_outputs, second_outputs);
  note(second, second_outputs, first_outputs);
  if (differences.empty()) return {};
  return BadInput(
      "OUTPUTS_DIFFER",
      fmt::format(
          "the outputs differ: {}. In a .rules file, an `outputs` line says which names count",
          Joined(differences, ", and ")));
}

}  // namespace emend::client
