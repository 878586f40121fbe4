#include "engine/belief/committee.h"

#include <algorithm>
#include <cmath>

#include "engine/belief/bits.h"

namespace emend {
namespace {

Member MemberOf(const EditedTheory& base, const Moves& moves, const Move& move, double weight,
                std::uint32_t factor) {
  return {&base, &base.prior().sites()[move.site], moves.BodyOf(move), weight, factor};
}

// Adds the candidate and its moves with this probability in all. Moves that are less likely than
// one part in `count` are sampled.
void AddFactor(const Candidate& base, const Moves& moves, std::uint32_t factor, double probability,
               std::size_t count, Random& random, std::vector<Member>& members) {
  const double log_total = LogSum(0, moves.log_odds);
  members.push_back({&base.edited, nullptr, {}, probability * std::exp2(-log_total), factor});
  const double least =
      moves.all.size() <= count ? 1e-7 : (1 - std::exp2(-log_total)) / static_cast<double>(count);
  double owed = Uniform(random) * least;
  for (const Move& move : moves.all) {
    const double share = std::exp2(move.log_odds - log_total);
    if (share < least) {
      owed += share;
      if (owed < least) continue;
      owed -= least;
    }
    members.push_back(
        MemberOf(base.edited, moves, move, probability * std::max(share, least), factor));
  }
}

}  // namespace

Revision Member::Edits() const {
  Revision edits = base->edits();
  if (site != nullptr) edits.push_back(base->prior().EditAt(*site, body));
  return edits;
}

Committee::Committee(Search& search, const Options& options, Random& random)
    : best(&search.best().edited), bits(&search.labelled.bits()) {
  constexpr std::size_t kFewest = 8;
  for (const Explanation& explanation : search.explanations) {
    const bool is_best = &explanation == &search.explanations.front();
    const auto edits = static_cast<double>(explanation.without.size());
    const auto count = kFewest + static_cast<std::size_t>(
                                     explanation.probability *
                                     static_cast<double>(options.committee_size) / (edits + 1));
    if (is_best || edits == 0) {
      AddFactor(*explanation.repair, search.search.MovesOf(*explanation.repair),
                is_best ? kSlips : kRivals, explanation.probability, count, random, members);
    }
    for (std::uint32_t edit = 0; edit < explanation.without.size(); ++edit) {
      Candidate& without = *explanation.without[edit];
      const std::size_t first = members.size();
      const double probability =
          is_best ? explanation.probability : explanation.probability / edits;
      AddFactor(without, search.search.MovesOf(without, explanation.repair),
                is_best ? kFirstEdit + edit : kRivals, probability, count, random, members);
      // An edit that only helps together with others is no move, yet it is what the cases call for.
      const double log_total = LogSum(0, without.moves->log_odds);
      const double found =
          std::exp2(std::min(0.0, log_total + 1 - (without.cost - explanation.repair->cost)));
      if (found == 1) continue;
      for (std::size_t i = first; i < members.size(); ++i) members[i].weight *= found;
      members.push_back({&explanation.repair->edited,
                         nullptr,
                         {},
                         probability * (1 - found),
                         members[first].factor});
    }
  }
}

void Committee::AddUnseen(const Moves& moves, double scale) {
  for (const Move& move : moves.all) {
    members.push_back(MemberOf(*best, moves, move, scale * std::exp2(move.log_odds), kUnseen));
  }
}

}  // namespace emend
