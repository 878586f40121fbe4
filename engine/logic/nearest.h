#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace emend {

// The known name that takes the fewest keystrokes to reach from a mistyped one, whatever the case
// of its letters. Nothing if none is within `reach`. Only the start of a long name counts.
std::optional<std::string> Nearest(std::string_view name, std::span<const std::string> known,
                                   std::size_t reach = std::string::npos);

}  // namespace emend
