#include "engine/learn/search/cover.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace emend {
namespace {

constexpr std::size_t kMaxWork = 600'000;

// Some set of a cover of k sets has at least a kth of what is left. So the search branches on the
// largest set of the cover, and leaves to the rest only the sets that are no larger.
class CoverSearch {
 public:
  CoverSearch(const CoverProblem& problem, std::size_t count) : problem_(problem), count_(count) {}

  void Extend(const std::vector<Word>& left, std::span<const std::size_t> sets, std::size_t size) {
    int uncovered = 0;
    for (const Word word : left) uncovered += std::popcount(word);
    if (uncovered == 0) return covers.push_back(chosen_);
    if (size == 0) return;

    std::vector<std::pair<int, std::size_t>> useful;  // Minus the gain, and the set.
    for (const std::size_t set : sets) {
      int gain = 0;
      for (std::size_t w = 0; w < left.size(); ++w) gain += std::popcount(left[w] & Words(set)[w]);
      if (gain > 0 && (size > 1 || gain == uncovered)) useful.emplace_back(-gain, set);
    }
    work += (sets.size() + 4 * useful.size()) * left.size();
    std::ranges::sort(useful);
    std::vector<std::size_t> order;
    order.reserve(useful.size());
    for (const auto& [loss, set] : useful) order.push_back(set);

    std::vector<Word> rest(left.size());
    for (std::size_t i = 0; i < order.size() && covers.size() < count_ && work < kMaxWork; ++i) {
      if (std::cmp_less(-useful[i].first * size, uncovered)) break;
      for (std::size_t w = 0; w < left.size(); ++w) rest[w] = left[w] & ~Words(order[i])[w];
      chosen_.push_back(order[i]);
      Extend(rest, std::span(order).subspan(i + 1), size - 1);
      chosen_.pop_back();
    }
  }

  std::vector<std::vector<std::size_t>> covers;
  std::size_t work = 0;

 private:
  const Word* Words(std::size_t set) const {
    return &problem_.sets[set * problem_.universe.size()];
  }

  const CoverProblem& problem_;
  std::size_t count_;
  std::vector<std::size_t> chosen_;
};

}  // namespace

std::vector<std::vector<std::size_t>> FindCovers(const CoverProblem& problem, std::size_t size,
                                                 std::size_t count, std::size_t& work) {
  std::vector<std::size_t> sets(problem.sets.size() / problem.universe.size());
  for (std::size_t set = 0; set < sets.size(); ++set) sets[set] = set;
  CoverSearch search(problem, count);
  search.Extend(problem.universe, sets, size);
  work += search.work;
  return std::move(search.covers);
}

}  // namespace emend
