#include "engine/logic/nearest.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace emend {
namespace {

constexpr std::size_t kComparedBytes = 64;

char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Levenshtein's distance, or `limit` if it is no less than that.
std::size_t Distance(std::string_view a, std::string_view b, std::size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= limit) return limit;
  std::array<std::size_t, kComparedBytes + 1> cells{};
  const std::span row = std::span(cells).first(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (Lower(c) == Lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
    if (std::ranges::min(row) >= limit) return limit;
  }
  return std::min(row.back(), limit);
}

}  // namespace

std::optional<std::string> Nearest(std::string_view name, std::span<const std::string> known,
                                   std::size_t reach) {
  std::optional<std::string> nearest;
  std::size_t least = std::min(reach, kComparedBytes) + 1;
  for (const std::string_view candidate : known) {
    const std::size_t distance =
        Distance(name.substr(0, kComparedBytes), candidate.substr(0, kComparedBytes), least);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace emend
