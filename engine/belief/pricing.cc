#include "engine/belief/pricing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/blame.h"
#include "engine/belief/conjunctions.h"

namespace emend {
namespace {

// An edit whose odds are this many bits against it is left out, though there may be thousands.
constexpr float kNegligible = 22;
constexpr float kNegligibleBesideRival = 30;

Word BlamedLanes(const EditedTheory& edited, const Site& site, const Values& blame) {
  if (blame.concepts.empty()) return 0;
  if (site.action != Site::Action::kRule) return blame.nodes[edited.NodeFor(site.node)];
  return blame.concepts[site.owner];
}

struct LaneCounts {
  int if_true = 0;
  int if_false = 0;
};

LaneCounts CountLanes(std::span<const Exposure> exposures) {
  LaneCounts counts;
  for (const Exposure& exposure : exposures) {
    counts.if_true += std::popcount(exposure.if_true);
    counts.if_false += std::popcount(exposure.if_false);
  }
  return counts;
}

// Keeps each move with a probability in proportion to its odds, up to 1, and raises the odds of
// those that it keeps to make up for the others.
void Thin(std::vector<Move>& moves, double least_odds, Random& random) {
  double owed = Uniform(random) * least_odds;
  const auto floor = static_cast<float>(std::log2(least_odds));
  std::size_t kept = 0;
  for (Move move : moves) {
    if (move.log_odds < floor) {
      owed += std::exp2(move.log_odds);
      if (owed < least_odds) continue;
      owed -= least_odds;
      move.log_odds = floor;
    }
    moves[kept++] = move;
  }
  moves.resize(kept);
}

}  // namespace

Pricing::Pricing(const EditedTheory& edited, const LabelledCases& labelled, const Options& options,
                 Effort& effort)
    : edited_(edited),
      prior_(edited.prior()),
      labelled_(labelled),
      options_(options),
      effort_(effort),
      evaluation_(edited, labelled.cases(), labelled.bits()),
      missed_(labelled.MissedBits(evaluation_)),
      sieve_(effort) {
  effort_.Spend(20 * evaluation_.work() + 5 * prior_.sites().size());
}

const std::vector<LabelledCases::Stake>& Pricing::StakesAt(const Site& site) {
  const auto [place, is_new] = stakes_.try_emplace(evaluation_.PivotOf(site));
  if (is_new) {
    const std::uint64_t before = evaluation_.work();
    place->second = labelled_.StakesOf(evaluation_, missed_, evaluation_.Influence(site));
    effort_.Spend(5 * (evaluation_.work() - before) + 300 * evaluation_.block_count());
  }
  return place->second;
}

Exposure Pricing::ExposureIn(std::uint32_t block, Evaluation::Flips flips, float bits) const {
  return {{&kAllOnes, evaluation_.atoms(block).data(), evaluation_.values(block).concepts.data()},
          flips.if_true,
          flips.if_false,
          bits,
          block};
}

Exposures Pricing::ExposuresAt(const Site& site) {
  Exposures exposures;
  const std::vector<LabelledCases::Stake>& stakes = StakesAt(site);
  for (const LabelledCases::Stake& stake : stakes) {
    const Evaluation::Flips flips = evaluation_.PivotFlips(site, stake.block);
    const Evaluation::Flips at_stake = {flips.if_true & stake.lanes, flips.if_false & stake.lanes};
    if ((at_stake.if_true | at_stake.if_false) == 0) continue;
    (stake.bits > 0 ? exposures.gains : exposures.losses)
        .push_back(ExposureIn(stake.block, at_stake, std::abs(stake.bits)));
  }
  effort_.Spend(100 + 15 * stakes.size());
  return exposures;
}

// Visits the edits at a site that meet the demands.
template <typename Visit>
void Pricing::ForEachChoice(std::uint32_t index, const Exposures& exposures, Demands demands,
                            Visit visit) {
  const Site& site = prior_.sites()[index];
  const std::span<const ChoiceSieve::Sifted> left = sieve_.Sift(prior_, site, exposures, demands);
  if (left.empty()) return;
  effort_.Spend(100 + 30 * left.size());
  std::optional<EditedTheory::Filter> filter;
  if (site.choices != Site::Choices::kFixed) filter.emplace(edited_, site);
  for (const ChoiceSieve::Sifted& sifted : left) {
    if (filter && !filter->Admits(sifted.literal)) continue;
    Move move{.site = index,
              .literal = sifted.literal,
              .bits = site.bits + sifted.bits,
              .gain = sifted.gain,
              .loss = sifted.loss,
              .fixed_count = static_cast<std::uint32_t>(sifted.fixed_count),
              .broken_count = static_cast<std::uint32_t>(sifted.broken_count)};
    move.log_odds = move.saving();
    if (move.log_odds < demands.least_saving) continue;
    for (const Exposure& exposure : exposures.gains)
      move.NoteFixed(exposure.block, exposure.Flipped(exposure.Value(move.literal)));
    visit(move);
  }
}

// Of the edits that put the same cases right, those far less likely than the best are sampled.
void Pricing::KeepOrSample(Move move, Moves& moves) {
  constexpr float kFarLess = 9;
  Peers& peers = peers_.try_emplace(move.fixed_key, Peers{move.log_odds}).first->second;
  peers.best = std::max(peers.best, move.log_odds);
  if (const float floor = peers.best - kFarLess; move.log_odds < floor) {
    if (move.log_odds < floor - kNegligible) return;
    peers.owed += std::exp2(move.log_odds - floor);
    if (peers.owed < 1) return;
    peers.owed -= 1;
    move.log_odds = floor;
  }
  moves.all.push_back(move);
}

// It raises `best` to the greatest saving that it finds.
void Pricing::AddHelpful(std::uint32_t index, const Exposures& exposures, int fewest, float least,
                         float& best, Moves& moves) {
  const Site& site = prior_.sites()[index];
  float most = -site.bits;
  for (const Exposure& exposure : exposures.gains)
    most += exposure.BitsOf(exposure.if_true | exposure.if_false);
  if (site.choices != Site::Choices::kConjunction) {
    if (most < least) return;
    // An edit that has to put several cases right has to do so on balance.
    const Demands demands{fewest, fewest > 1 ? fewest : ChoiceSieve::kNoNet, least};
    ForEachChoice(index, exposures, demands, [&](const Move& move) {
      if (move.gain > move.loss) KeepOrSample(move, moves);
      best = std::max(best, move.saving());
    });
  } else if (most > least + kNegligible / 2) {
    AddHelpfulConjunctions(edited_, index, exposures, options_, effort_, moves);
  }
}

// The fewest wrong cases that an edit at this site has to put right to be worth pricing. Most of a
// large theory's edits are unusual ones with a free choice of condition. One of those is likelier
// than an ordinary edit only if it explains several cases, and a good part of all, and if deleting
// the condition in its place would break a case. The same goes for its many places for a new rule
// or an exception, which get their turn as the firm cases are put right.
int Pricing::FewestToFix(const Site& site, const Exposures& exposures, WrongCounts wrong) const {
  constexpr std::size_t kFewEdits = 100'000;
  const bool is_conjunction = site.choices == Site::Choices::kConjunction;
  const bool unusual = site.choices == Site::Choices::kAny &&
                       (!site.ordinary || site.kind == EditKind::kReplaceCondition);
  if (!unusual && !is_conjunction) return 1;
  if (prior_.sites().size() * prior_.ChoicesAt(site).size() <= kFewEdits) return 1;
  if (is_conjunction) return std::clamp(wrong.firm / 2, 1, 4);
  const LaneCounts gains = CountLanes(exposures.gains);
  const LaneCounts losses = CountLanes(exposures.losses);
  const bool constant_will_do =
      (gains.if_false == 0 && losses.if_true == 0) || (gains.if_true == 0 && losses.if_false == 0);
  return constant_will_do ? std::numeric_limits<int>::max() : std::clamp(wrong.all / 2, 2, 4);
}

Moves Pricing::Helpful(std::optional<float> rival) {
  const std::vector<Word> misfits = labelled_.Misfits(evaluation_);
  Moves moves;
  if (std::ranges::count(misfits, 0) == std::ssize(misfits)) return moves;
  const std::vector<Values> blame = TraceBlame(evaluation_, labelled_, misfits);
  WrongCounts wrong;
  for (std::size_t block = 0; block < misfits.size(); ++block) {
    ForEachLane(block, misfits[block], [&](std::size_t lane) {
      ++wrong.all;
      wrong.firm += labelled_.lanes()[lane].firm ? 1 : 0;
    });
  }
  float best = 0;
  for (std::uint32_t index = 0; index < prior_.sites().size() && !effort_.exhausted(); ++index) {
    const Site& site = prior_.sites()[index];
    if (!edited_.IsOpen(site)) continue;
    bool may_help = false;
    for (std::size_t block = 0; block < blame.size() && !may_help; ++block) {
      const Word blamed = BlamedLanes(edited_, site, blame[block]);
      if (blamed == 0) continue;
      const Evaluation::Flips flips = evaluation_.PivotFlips(site, block);
      may_help = (blamed & (flips.if_true | flips.if_false)) != 0;
    }
    if (!may_help) continue;
    const Exposures exposures = ExposuresAt(site);
    const int fewest = FewestToFix(site, exposures, wrong);
    const LaneCounts gains = CountLanes(exposures.gains);
    if (gains.if_true + gains.if_false < fewest) continue;
    // An edit that saves far less than the best is of no use, even as one of several in its place.
    float least = std::min(best / 8, 100.0F) - kNegligible;
    if (rival) least = std::max(least, *rival - kNegligibleBesideRival);
    AddHelpful(index, exposures, fewest, least, best, moves);
  }
  for (const Move& move : moves.all) moves.log_odds = LogSum(moves.log_odds, move.log_odds);
  return moves;
}

Moves Pricing::Hopeful(std::size_t lane, std::size_t may_break) {
  const auto block = static_cast<std::uint32_t>(lane / kWordBits);
  std::vector<Word> only(evaluation_.block_count());
  only[block] = LaneBit(lane);
  const Values blame = TraceBlame(evaluation_, labelled_, only)[block];
  Moves moves;
  float best = 0;
  for (std::uint32_t index = 0; index < prior_.sites().size() && !effort_.exhausted(); ++index) {
    const Site& site = prior_.sites()[index];
    if (!edited_.IsOpen(site) || site.action == Site::Action::kRule) continue;
    const Word blamed = BlamedLanes(edited_, site, blame);
    if (blamed == 0) continue;
    // Every rule of an outcome is blamed, but only those that hold stand in each other's way.
    const Theory& theory = edited_.theory();
    if (theory.concepts()[site.owner].role == Role::kOutcome &&
        (evaluation_.values(block).nodes[theory.rules()[edited_.RuleFor(site.rule)].root] &
         blamed) == 0) {
      continue;
    }
    const Evaluation::Flips flips = evaluation_.NodeFlips(site, block);
    Exposures exposures = ExposuresAt(site);
    exposures.gains = {
        ExposureIn(block, {flips.if_true & blamed, flips.if_false & blamed},
                   static_cast<float>(may_break + 1) * labelled_.lanes()[lane].bits_if_false)};
    if ((blamed & (flips.if_true | flips.if_false)) == 0) continue;
    AddHelpful(index, exposures, 1, best > 0 ? best : -kNegligible, best, moves);
  }
  return moves;
}

Moves Pricing::Unseen(std::size_t count, Random& random) {
  Moves moves;
  double least_odds = std::exp2(-kNegligible);
  const auto keep_within = [&](std::size_t limit) {
    while (moves.all.size() > limit) Thin(moves.all, least_odds *= 1.5, random);
  };
  // Edits whose odds are below `least_odds` are sampled as they come.
  double owed = Uniform(random);
  for (std::uint32_t index = 0; index < prior_.sites().size() && !effort_.exhausted(); ++index) {
    const Site& site = prior_.sites()[index];
    if (!edited_.IsOpen(site)) continue;
    if (site.choices == Site::Choices::kConjunction) {
      const double draws =
          std::exp2(-site.bits) / options_.expected_edits * 3 * static_cast<double>(count);
      Exposures exposures = ExposuresAt(site);
      exposures.gains.clear();
      AddRandomConjunctions(edited_, index, exposures, static_cast<std::size_t>(std::ceil(draws)),
                            random, moves);
    } else {
      // So are sites whose edits all together would seldom make it into the sample.
      constexpr double kSitesPerEdit = 4;
      const double chance = std::min(1.0, kSitesPerEdit * std::exp2(-site.bits) / least_odds);
      if (chance < 1 && Uniform(random) >= chance) continue;
      const auto stands_for = static_cast<float>(BitsOf(chance));
      ForEachChoice(index, ExposuresAt(site),
                    {.fewest_fixed = 0, .least_saving = -site.bits - kNegligible}, [&](Move move) {
                      move.log_odds += stands_for;
                      const double share = std::exp2(move.log_odds) / least_odds;
                      if (share < 1) {
                        owed += share;
                        if (owed < 1) return;
                        owed -= 1;
                        move.log_odds = static_cast<float>(std::log2(least_odds));
                      }
                      moves.all.push_back(move);
                    });
    }
    keep_within(2 * count);
  }
  keep_within(count);
  return moves;
}

Moves Pricing::Untested(std::size_t count, Random& random) {
  // A few choices from each of many sites make a better sample than all from a few.
  constexpr std::size_t kSpread = 16;
  std::vector<std::uint32_t> order(prior_.sites().size());
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(order);
  Moves moves;
  const auto retest = static_cast<float>(std::log2(options_.retest_odds));
  std::size_t visited = 0;
  for (; visited < order.size() && moves.all.size() < kSpread * count && !effort_.exhausted();
       ++visited) {
    const Site& site = prior_.sites()[order[visited]];
    if (!edited_.IsOpen(site) || site.choices == Site::Choices::kConjunction) continue;
    if (!site.ordinary && -site.bits < retest) continue;
    // One slip must not decide what becomes of a rule that was found to be wrong.
    const double untested_loss =
        site.rule != kNone && edited_.IsEdited(site.rule) ? BitsOf(options_.slip_rate) : 0;
    ForEachChoice(
        order[visited], ExposuresAt(site),
        {.fewest_fixed = 0, .least_saving = std::min(retest, -site.bits - kNegligible)},
        [&](const Move& move) {
          // There is no end to the limits that could be added, so only the likelier ones
          // count.
          const bool new_limit = site.choices == Site::Choices::kAny &&
                                 move.literal.kind == Literal::Kind::kAtom &&
                                 prior_.theory().vocabulary().InputOf(move.literal.id).is_number();
          if (move.log_odds > retest || (move.loss <= untested_loss && site.ordinary && !new_limit))
            moves.all.push_back(move);
        });
  }
  const auto found =
      static_cast<double>(moves.all.size() * order.size()) / static_cast<double>(visited);
  random.Shuffle(moves.all);
  moves.all.resize(std::min(count, moves.all.size()));
  for (Move& move : moves.all)
    move.log_odds = static_cast<float>(std::log2(found / static_cast<double>(moves.all.size())));
  return moves;
}

}  // namespace emend
