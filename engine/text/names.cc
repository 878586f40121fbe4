#include "engine/text/names.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/text/text_file.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

constexpr std::size_t kComparedBytes = 100;

// Insertions, deletions, changes and swaps of neighbours.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> NearestName(std::string_view name,
                                       std::span<const std::string> candidates) {
  const std::string folded = FoldCase(name).substr(0, kComparedBytes);
  std::optional<std::string> nearest;
  std::size_t to_beat = kComparedBytes;
  for (const std::string& candidate : candidates) {
    const std::string other = FoldCase(candidate).substr(0, kComparedBytes);
    const std::size_t longer = std::max(folded.size(), other.size());
    const std::size_t bound = std::min(to_beat, (longer + 1) / 3 + 1);
    if (longer - std::min(folded.size(), other.size()) >= bound) continue;
    const std::size_t distance = EditDistance(folded, other);
    if (distance < bound) {
      to_beat = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view name, std::span<const std::string> candidates) {
  const auto nearest = NearestName(name, candidates);
  return nearest ? "; did you mean '" + Abridge(*nearest) + "'?" : "";
}

}  // namespace emend
