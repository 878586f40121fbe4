#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace emend {

// The candidate that `name` most likely misspells, if any is close. Letter case is ignored.
std::optional<std::string> NearestName(std::string_view name,
                                       std::span<const std::string> candidates);

// "; did you mean 'light'?" to end a message with, or nothing.
std::string DidYouMean(std::string_view name, std::span<const std::string> candidates);

}  // namespace emend
