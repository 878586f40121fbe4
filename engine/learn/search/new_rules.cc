#include "engine/learn/search/new_rules.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "engine/learn/search/cover.h"

namespace emend {
namespace {

constexpr std::size_t kStems = 4;
constexpr std::size_t kDrawWork = 1'000'000;
constexpr std::size_t kLongestFittingRule = 8;
constexpr std::size_t kDrawsPerRule = 8;

// The atoms that hold in a case are usually few and there for a reason, so they get half the draws.
Literal DrawLiteral(const std::array<std::vector<Literal>, 2>& by_sign, Random& random) {
  std::size_t sign = random.Below(2);
  if (by_sign[sign].empty()) sign = 1 - sign;
  return by_sign[sign][random.Below(by_sign[sign].size())];
}

}  // namespace

// The start of a rule, with the stakes narrowed to the lanes in which it holds.
struct NewRules::Stem {
  std::vector<Literal> body;
  std::vector<Stake> stakes;
  int fixed = 0;
  int broken = 0;
  double promise = 0;
};

NewRules::NewRules(const Sketch& sketch, const Scorecard& score, ConceptId id,
                   const Influence& influence)
    : space_(sketch.space()),
      score_(score),
      id_(id),
      influence_(influence),
      literals_(sketch.LiteralsFor(id)) {
  const bool constraints = sketch.theory().concepts()[id].needs_all_rules();
  for (std::size_t block = 0; block < score.block_count(); ++block) {
    undecided_.push_back(score.Value(Literal::OfConcept(id, !constraints), block));
  }
}

// Promise is Quinlan's information gain: the wrong cases kept, times the bits of purity won.
std::vector<NewRules::Stem> NewRules::Extend(const Stem& stem) {
  const auto purity = [](int fixed, int broken) {
    return std::log2(1.0 * fixed / (fixed + broken));
  };
  const auto by_promise = [](const Stem& a, const Stem& b) { return a.promise > b.promise; };
  const double old_purity = purity(stem.fixed, stem.broken);
  std::vector<Stem> best;
  for (const Literal literal : literals_) {
    int fixed = 0;
    int broken = 0;
    for (const Stake& stake : stem.stakes) {
      const Word holds = score_.Value(literal, stake.block);
      fixed += std::popcount(holds & stake.fixes);
      broken += std::popcount(holds & stake.breaks);
    }
    if (fixed == 0 || broken == stem.broken) continue;
    Stem longer{{literal}, {}, fixed, broken, fixed * (purity(fixed, broken) - old_purity)};
    if (best.size() == kStems && longer.promise <= best.back().promise) continue;
    best.insert(std::ranges::upper_bound(best, longer, by_promise), std::move(longer));
    best.resize(std::min(best.size(), kStems));
  }
  work_ += literals_.size() * stem.stakes.size();
  for (Stem& longer : best) {
    for (Stake stake : stem.stakes) {
      stake.fixes &= score_.Value(longer.body.front(), stake.block);
      stake.breaks &= score_.Value(longer.body.front(), stake.block);
      if ((stake.fixes | stake.breaks) != 0) longer.stakes.push_back(stake);
    }
    longer.body.insert(longer.body.end(), stem.body.begin(), stem.body.end());
    longer.promise += stem.promise;
  }
  return best;
}

std::vector<Move> NewRules::Grow(int max_cost) {
  std::vector<Stem> stems(1);
  for (Stake stake : influence_.stakes) {
    stake.fixes &= undecided_[stake.block];
    stake.breaks &= undecided_[stake.block];
    stems[0].fixed += std::popcount(stake.fixes);
    stems[0].broken += std::popcount(stake.breaks);
    if ((stake.fixes | stake.breaks) != 0) stems[0].stakes.push_back(stake);
  }
  std::vector<Move> moves;
  if (stems[0].fixed == 0) return moves;
  std::set<std::uint64_t> effects;
  for (std::size_t length = 0; !stems.empty() && space_.NewRuleCost(id_, length) <= max_cost;
       ++length) {
    std::vector<Stem> next;
    std::size_t kept = 0;
    for (const Stem& stem : stems) {
      Digest effect;
      for (const Stake& stake : stem.stakes)
        effect.Add(stake.block).Add(stake.fixes | stake.breaks);
      if (!effects.insert(effect.value()).second || ++kept > kStems) continue;
      moves.push_back(
          {space_.NewRule(id_, stem.body), stem.fixed - stem.broken, effect.Add(id_).value()});
      if (stem.broken == 0 || space_.NewRuleCost(id_, length + 1) > max_cost) continue;
      for (Stem& longer : Extend(stem)) next.push_back(std::move(longer));
    }
    std::ranges::stable_sort(next, std::greater(), &Stem::promise);
    stems = std::move(next);
  }
  return moves;
}

std::vector<Literal> NewRules::LiteralsOfAllMisfits() const {
  std::vector<Literal> literals;
  for (const Literal literal : std::span(literals_).subspan(1)) {
    bool holds = true;
    for (std::size_t block = 0; block < score_.block_count() && holds; ++block) {
      holds =
          (influence_.must_flip[block] & ~(undecided_[block] & score_.Value(literal, block))) == 0;
    }
    if (holds) literals.push_back(literal);
  }
  return literals;
}

// Each literal is drawn from those that keep the rule out of one case that it must spare, and the
// last from those that keep it out of all the rest. Returns the product of the numbers of choices,
// which is Knuth's estimate of the size of such a tree, or 0 at a dead end.
double NewRules::DrawOne(std::span<const Literal> candidates, std::size_t length, Random& random,
                         std::vector<Literal>& body) {
  std::vector<std::pair<std::size_t, Word>> exposed;
  exposed.reserve(score_.block_count());
  for (std::size_t block = 0; block < score_.block_count(); ++block) {
    exposed.emplace_back(block, influence_.must_stay[block] & undecided_[block]);
  }
  double leaves = 1;
  for (body.clear(); body.size() < length;) {
    std::erase_if(exposed, [](const auto& lanes) { return lanes.second == 0; });
    auto to_spare = exposed;
    if (body.size() + 1 < length && !exposed.empty()) {
      to_spare = {{exposed.back().first, std::bit_floor(exposed.back().second)}};
    }
    std::array<std::vector<Literal>, 2> choices;
    for (const Literal literal : candidates) {
      const bool spares = std::ranges::all_of(to_spare, [&](const auto& lanes) {
        return (score_.Value(literal, lanes.first) & lanes.second) == 0;
      });
      if (spares && std::ranges::find(body, literal) == body.end()) {
        choices[literal.negated ? 1 : 0].push_back(literal);
      }
    }
    work_ += candidates.size() + score_.block_count();
    if (choices[0].empty() && choices[1].empty()) return 0;
    body.push_back(DrawLiteral(choices, random));
    leaves *= 1.0 * (choices[0].size() + choices[1].size()) / body.size();
    for (auto& [block, lanes] : exposed) lanes &= score_.Value(body.back(), block);
  }
  return leaves;
}

// Between them, the literals of a rule must keep it out of every case that it has to spare.
std::vector<Edit> NewRules::ListFitting(std::span<const Literal> candidates, std::size_t length,
                                        std::size_t count) {
  CoverProblem problem;
  for (std::size_t block = 0; block < score_.block_count(); ++block) {
    problem.universe.push_back(influence_.must_stay[block] & undecided_[block]);
  }
  for (const Literal literal : candidates) {
    for (std::size_t block = 0; block < score_.block_count(); ++block) {
      problem.sets.push_back(~score_.Value(literal, block));
    }
  }
  std::vector<Edit> rules;
  for (const std::vector<std::size_t>& cover : FindCovers(problem, length, count, work_)) {
    std::vector<Literal> body;
    body.reserve(cover.size());
    for (const std::size_t candidate : cover) body.push_back(candidates[candidate]);
    rules.push_back(space_.NewRule(id_, std::move(body)));
  }
  return rules;
}

std::optional<Edit> NewRules::ShortestFitting(int max_cost) {
  if (!influence_.can_cure_all) return std::nullopt;
  const std::vector<Literal> candidates = LiteralsOfAllMisfits();
  for (std::size_t length = 1; length <= std::min(candidates.size(), kLongestFittingRule) &&
                               space_.NewRuleCost(id_, length) <= max_cost;
       ++length) {
    std::vector<Edit> rules = ListFitting(candidates, length, 1);
    if (!rules.empty()) return std::move(rules.front());
  }
  return std::nullopt;
}

NewRules::Draw NewRules::DrawFitting(std::size_t length, std::size_t count, Random& random) {
  if (!influence_.can_cure_all) return {};
  const std::vector<Literal> candidates = LiteralsOfAllMisfits();
  if (length > std::min(candidates.size(), kLongestFittingRule)) return {};
  // Rules that are too rare to be drawn are few enough to be listed.
  std::vector<Edit> listed = ListFitting(candidates, length, count);
  if (listed.empty()) return {};
  const bool listed_all = listed.size() < count;
  // A shorter rule is far likelier, and must not take a share of this length's population.
  std::erase_if(listed, [&](const Edit& rule) {
    return rule.body.size() + rule.conclusions.size() < length;
  });
  std::set<Edit> rules;
  if (listed_all) rules.insert(listed.begin(), listed.end());
  std::vector<Literal> body;
  double leaves = 0;
  std::size_t draws = 0;
  std::size_t successes = 0;
  // There is no use in drawing much more often than there are rules to draw.
  const double most_draws = kDrawsPerRule * std::pow(candidates.size(), length - 1.0) + count;
  for (const std::size_t start = work_; rules.size() < count && successes < kDrawsPerRule * count &&
                                        draws < most_draws && work_ - start < kDrawWork;
       ++draws) {
    const double estimate = DrawOne(candidates, length, random, body);
    if (estimate == 0) continue;
    leaves += estimate;
    ++successes;
    rules.insert(space_.NewRule(id_, body));
  }
  if (rules.empty()) rules.insert(listed.begin(), listed.end());
  const double estimate = draws == 0 ? 0 : leaves / draws;
  return {{rules.begin(), rules.end()}, std::max(estimate, 1.0 * rules.size())};
}

}  // namespace emend
