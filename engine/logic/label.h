#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace emend {

enum class Truth : std::uint8_t { kUnknown, kFalse, kTrue };

constexpr Truth ToTruth(bool value) { return value ? Truth::kTrue : Truth::kFalse; }

// A value for each output of a theory, in the theory's order. It may be partial.
using Label = std::vector<Truth>;

inline bool IsBlank(const Label& label) {
  return std::ranges::all_of(label, [](Truth truth) { return truth == Truth::kUnknown; });
}

// Whether no output is true in one and false in the other.
inline bool Agree(const Label& a, const Label& b) {
  return std::ranges::equal(a, b, [](Truth x, Truth y) {
    return x == y || x == Truth::kUnknown || y == Truth::kUnknown;
  });
}

}  // namespace emend
