#include "engine/belief/explanations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/pricing.h"

namespace emend {
namespace {

constexpr double kRoundingBits = 1e-2;

std::uint64_t KeyOf(std::span<const Word> lanes) {
  std::uint64_t key = 0;
  for (std::size_t block = 0; block < lanes.size(); ++block) key += LanesKey(block, lanes[block]);
  return Scramble(key);
}

// The same for explanations that divide the wrong cases among their edits in the same way.
std::uint64_t KeyOf(const Explanation& explanation) {
  std::uint64_t key = Scramble(KeyOf(explanation.repair->misfits));
  for (const Candidate* without : explanation.without) key += KeyOf(without->misfits);
  return key;
}

}  // namespace

ExplanationSearch::ExplanationSearch(const EditPrior& prior, const LabelledCases& labelled,
                                     const Options& options, Effort& effort)
    : prior_(prior), labelled_(labelled), options_(options), effort_(effort) {}

Candidate* ExplanationSearch::Visit(std::vector<PricedEdit> edits) {
  std::sort(edits.begin(), edits.end(), [&](const PricedEdit& a, const PricedEdit& b) {
    const auto first = prior_.PositionOf(a.edit);
    const auto second = prior_.PositionOf(b.edit);
    return first != second ? first < second : a.edit < b.edit;
  });
  Revision revision;
  for (const PricedEdit& each : edits) revision.push_back(each.edit);
  std::unique_ptr<Candidate>& candidate = visited_[revision];
  if (candidate) return candidate.get();
  candidate = std::make_unique<Candidate>(
      Candidate{std::move(edits), EditedTheory(prior_, std::move(revision))});
  const Evaluation evaluation(candidate->edited, labelled_.cases(), labelled_.bits());
  candidate->misfits = labelled_.Misfits(evaluation);
  candidate->cost = candidate->misfit_bits = labelled_.MisfitBits(evaluation);
  for (const PricedEdit& each : candidate->edits) candidate->cost += each.bits + bits_per_edit_;
  effort_.Spend(8 * evaluation.work() + 100 * prior_.theory().nodes().size() + 2'000);
  return candidate.get();
}

Candidate* ExplanationSearch::With(Candidate& base, const Move& move, const Moves& moves) {
  std::vector<PricedEdit> edits = base.edits;
  edits.push_back({moves.EditOf(prior_, move), move.bits});
  return Visit(std::move(edits));
}

Candidate* ExplanationSearch::Without(const Candidate& repair, std::size_t edit) {
  std::vector<PricedEdit> edits = repair.edits;
  edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(edit));
  return Visit(std::move(edits));
}

const Moves& ExplanationSearch::MovesOf(Candidate& candidate, const Candidate* rival) {
  if (candidate.moves && (rival != nullptr || !candidate.has_only_rivals)) return *candidate.moves;
  candidate.has_only_rivals = rival != nullptr;
  candidate.groups.reset();
  if (candidate.misfit_bits == 0) return candidate.moves.emplace();
  std::optional<float> saving;
  if (rival != nullptr) saving = static_cast<float>(candidate.cost - rival->cost);
  return candidate.moves.emplace(
      Pricing(candidate.edited, labelled_, options_, effort_).Helpful(saving));
}

// Only those that are worth adding, the likeliest first.
const std::vector<Group>& ExplanationSearch::GroupsOf(Candidate& candidate,
                                                      const Candidate* rival) {
  const Moves& moves = MovesOf(candidate, rival);
  if (candidate.groups) return *candidate.groups;
  std::map<std::uint64_t, Group> by_cases;
  for (const Move& move : moves.all) {
    Group& group = by_cases[move.fixed_key];
    if (group.best == nullptr || move.saving() > group.best->saving()) group.best = &move;
    group.log_odds = LogSum(group.log_odds, move.log_odds);
  }
  effort_.Spend(80 * moves.all.size());
  std::vector<Group>& groups = candidate.groups.emplace();
  for (auto [key, group] : by_cases) {
    if (each_edit_must_pay_) group.log_odds = group.best->saving();
    if (group.log_odds > bits_per_edit_) groups.push_back(group);
  }
  std::ranges::stable_sort(groups, std::greater(), &Group::log_odds);
  return groups;
}

// Always taking the likeliest group would favour one long edit for cases that have separate causes.
// So with `bits_per_case`, the order is drawn as if each case that an edit puts right saved only
// that much, and less if it breaks others, however light.
std::vector<const Move*> ExplanationSearch::InOrder(std::span<const Group> groups,
                                                    std::optional<double> bits_per_case,
                                                    Random& random) {
  std::vector<std::pair<double, const Move*>> ranked;
  ranked.reserve(groups.size());
  for (const Group& group : groups) {
    const Move& best = *group.best;
    double rank = group.log_odds;
    if (bits_per_case) {
      const double kept =
          std::max(0.0, 1 - static_cast<double>(best.broken_count) / best.fixed_count);
      // With this noise, each comes first in proportion to its odds.
      const double noise = BitsOf(-std::log(Uniform(random)));
      rank += noise - (best.gain - best.loss) + *bits_per_case * best.fixed_count * kept * kept;
    }
    ranked.emplace_back(rank, &best);
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, const Move*>::first);
  std::vector<const Move*> moves;
  moves.reserve(ranked.size());
  for (const auto& [rank, move] : ranked) moves.push_back(move);
  return moves;
}

// Adds the first move, and each further one that would come first among the moves for its own
// cases. Pricing all edits again would only find the same.
Candidate* ExplanationSearch::AddSeparate(Candidate& base, std::span<const Move* const> order) {
  const Moves& moves = *base.moves;
  Candidate* candidate = With(base, *order.front(), moves);
  Word claimed = order.front()->fixed_lanes;
  for (const Move* move : order.subspan(1)) {
    if (!options_.batch_edits || effort_.exhausted()) break;
    const bool is_separate = (claimed & move->fixed_lanes) == 0;
    claimed |= move->fixed_lanes;
    if (!is_separate || !candidate->edited.Admits(prior_.sites()[move->site], moves.BodyOf(*move)))
      continue;
    Candidate* next = With(*candidate, *move, moves);
    const double saved = candidate->misfit_bits - next->misfit_bits;
    if (saved > move->gain - move->loss - kRoundingBits) candidate = next;
  }
  return candidate;
}

// Adds edits while one is worth its bits.
Candidate* ExplanationSearch::Complete(Candidate* candidate, std::optional<double> bits_per_case,
                                       Random& random) {
  while (!effort_.exhausted()) {
    const std::vector<Group>& groups = GroupsOf(*candidate);
    Candidate* next = groups.empty()
                          ? AddJointEdits(candidate)
                          : AddSeparate(*candidate, InOrder(groups, bits_per_case, random));
    if (next->misfit_bits > candidate->misfit_bits - kRoundingBits) break;
    candidate = next;
  }
  return candidate;
}

// Adds the likeliest edit that breaks no firm case, if there is one.
Candidate* ExplanationSearch::AddHarmless(Candidate* candidate) {
  for (const Group& group : GroupsOf(*candidate)) {
    if (group.best->loss >= options_.reported_bits) continue;
    Candidate* next = With(*candidate, *group.best, *candidate->moves);
    if (next->misfit_bits < candidate->misfit_bits - kRoundingBits) return next;
  }
  return candidate;
}

// Removes the causes of a case's wrong result one by one, and then mends the cases that this broke.
Candidate* ExplanationSearch::PutRight(Candidate* candidate, std::size_t lane) {
  constexpr int kMaxCauses = 24;
  constexpr std::size_t kFewBroken = 3;
  for (int cause = 0;
       cause < kMaxCauses && HasLane(candidate->misfits, lane) && !effort_.exhausted(); ++cause) {
    Pricing pricing(candidate->edited, labelled_, options_, effort_);
    Moves moves = pricing.Hopeful(lane, kFewBroken);
    if (moves.all.empty()) moves = pricing.Hopeful(lane, labelled_.lanes().size());
    if (moves.all.empty()) break;
    candidate =
        AddHarmless(With(*candidate, std::ranges::max(moves.all, {}, &Move::saving), moves));
  }
  for (Candidate* before = nullptr; before != candidate && !effort_.exhausted();) {
    before = std::exchange(candidate, AddHarmless(candidate));
  }
  // Removing a cause may have been a detour.
  for (std::size_t i = candidate->edits.size(); i-- > 0;) {
    Candidate* shorter = Without(*candidate, i);
    if (shorter->misfit_bits < candidate->misfit_bits + kRoundingBits) candidate = shorter;
  }
  return candidate;
}

// Puts one firm case right that no single edit can. The repair's own edits may be among the causes,
// so it also starts without each edit that breaks the case, and at last without any.
Candidate* ExplanationSearch::AddJointEdits(Candidate* candidate) {
  constexpr int kMaxLanes = 3;
  int tried = 0;
  for (std::size_t lane = 0; lane < labelled_.lanes().size() && options_.joint_edits; ++lane) {
    const Lane& wrong = labelled_.lanes()[lane];
    if (!wrong.firm || !HasLane(candidate->misfits, lane)) continue;
    if (++tried > kMaxLanes) break;
    std::vector<Candidate*> starts = {candidate};
    for (std::size_t i = 0; i < candidate->edits.size(); ++i) {
      if (Candidate* without = Without(*candidate, i); !HasLane(without->misfits, lane))
        starts.push_back(without);
    }
    if (wrong.bits_if_true > options_.reported_bits && !candidate->edits.empty())
      starts.push_back(Visit({}));
    for (Candidate* start : starts) {
      Candidate* next = PutRight(start, lane);
      // A reported case may be the oracle's slip only if its edits are very unlikely.
      if (next->misfit_bits < candidate->misfit_bits - kRoundingBits &&
          next->cost < candidate->cost + options_.reported_bits)
        return next;
    }
  }
  return candidate;
}

std::vector<std::size_t> ExplanationSearch::CertainMisfits(const Candidate& candidate) const {
  std::vector<std::size_t> lanes;
  for (std::size_t block = 0; block < candidate.misfits.size(); ++block) {
    ForEachLane(block, candidate.misfits[block], [&](std::size_t lane) {
      if (labelled_.lanes()[lane].bits_if_true >= options_.certain_bits) lanes.push_back(lane);
    });
  }
  return lanes;
}

// Goes on even where putting one case right makes the fit worse for a while.
Candidate* ExplanationSearch::FitCertainCases(Candidate* candidate, Random& random) {
  constexpr int kMaxSetbacks = 4;
  for (int setbacks = 0; setbacks < kMaxSetbacks && !effort_.exhausted();) {
    const std::vector<std::size_t> lanes = CertainMisfits(*candidate);
    if (lanes.empty()) break;
    Candidate* next = PutRight(candidate, lanes[random.Below(lanes.size())]);
    if (next->misfit_bits > candidate->misfit_bits - kRoundingBits) ++setbacks;
    candidate = next;
  }
  return candidate;
}

// One pass in which each edit is dropped, or replaced by the best one given the others.
Candidate* ExplanationSearch::Exchange(Candidate* candidate) {
  const std::vector<PricedEdit> edits = candidate->edits;
  for (const PricedEdit& each : edits) {
    if (effort_.exhausted()) break;
    const auto place = std::ranges::find(candidate->edits, each.edit, &PricedEdit::edit);
    if (place == candidate->edits.end()) continue;
    Candidate* without = Without(*candidate, place - candidate->edits.begin());
    const std::vector<Group>& groups = GroupsOf(*without, candidate);
    Candidate* best = without;
    if (!groups.empty()) {
      best = With(*without, *groups.front().best, *without->moves);
      // The likeliest group need not have the cheapest edit, but an edit is kept if it beats it.
      if (without->cost - candidate->cost >
          groups.front().log_odds - bits_per_edit_ + kRoundingBits)
        continue;
    } else if (candidate->cost < without->cost) {
      continue;
    }
    if (best->misfits != candidate->misfits || best->cost < candidate->cost - kRoundingBits ||
        best == without) {
      candidate = best;
    }
  }
  return candidate;
}

Candidate* ExplanationSearch::Settle(Candidate* candidate, std::optional<double> bits_per_case,
                                     Random& random) {
  constexpr int kMaxPasses = 4;
  candidate = Complete(candidate, bits_per_case, random);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    Candidate* next = Exchange(candidate);
    if (next == candidate) break;
    candidate = Complete(next, std::nullopt, random);
  }
  return candidate;
}

// Edits for different cases are nearly independent, so the mass is the repair's own times, for each
// edit, the factor by which its alternatives outweigh it.
Explanation ExplanationSearch::Explain(Candidate* repair) {
  Explanation explanation{.repair = repair, .log_mass = -repair->cost};
  for (std::size_t i = 0; i < repair->edits.size(); ++i) {
    Candidate* without = Without(*repair, i);
    explanation.without.push_back(without);
    if (each_edit_must_pay_) continue;
    const double own = without->cost - repair->cost;
    const double all = MovesOf(*without, repair).log_odds - bits_per_edit_;
    explanation.log_mass += std::max(0.0, all - own);
  }
  return explanation;
}

std::vector<Explanation> ExplanationSearch::Run(const std::vector<std::vector<PricedEdit>>& starts,
                                                Random& random) {
  std::map<std::uint64_t, Explanation> found;
  std::set<const Candidate*> explained;
  Candidate* best = nullptr;
  double best_mass = kNever;
  const auto search_from = [&](Candidate* start, std::optional<double> bits_per_case) {
    Candidate* repair = Settle(start, bits_per_case, random);
    if (!explained.insert(repair).second) return;
    const Explanation explanation = Explain(repair);
    Explanation& known = found.try_emplace(KeyOf(explanation), explanation).first->second;
    if (explanation.log_mass > known.log_mass + kRoundingBits) known = explanation;
    if (explanation.log_mass <= best_mass) return;
    best = repair;
    best_mass = explanation.log_mass;
  };
  for (const std::vector<PricedEdit>& start : starts) search_from(Visit(start), std::nullopt);
  // About the bits that one cheap edit takes, so that an edit has to explain several cases for
  // each further condition that it has.
  constexpr double kFirstBitsPerCase = 5;
  search_from(Visit({}), kFirstBitsPerCase);

  const std::uint64_t limit =
      effort_.spent() + std::max(options_.restart_work, effort_.spent() / 2);
  for (int restart = 0;
       restart < options_.restarts && effort_.spent() < limit && !best->edits.empty(); ++restart) {
    std::vector<PricedEdit> edits = best->edits;
    random.Shuffle(edits);
    const std::size_t removed = restart % 4 == 3 ? edits.size() : 1 + random.Below(3);
    edits.resize(edits.size() - std::min(edits.size(), removed));
    search_from(Visit(std::move(edits)), 1 + 9 * Uniform(random));
  }

  // A certain case must not be given up lightly, so they are now put right one at a time.
  for (int restart = 0; restart < options_.restarts && !effort_.exhausted(); ++restart) {
    if (CertainMisfits(*best).empty() || !options_.joint_edits) break;
    std::vector<PricedEdit> edits = best->edits;
    random.Shuffle(edits);
    edits.resize(restart == 0 ? 0 : random.Below(edits.size() + 1));
    search_from(FitCertainCases(Visit(std::move(edits)), random), std::nullopt);
  }

  std::vector<Explanation> explanations;
  explanations.reserve(found.size());
  for (auto& [key, explanation] : found) explanations.push_back(std::move(explanation));
  std::ranges::stable_sort(explanations, std::greater(), &Explanation::log_mass);
  constexpr double kNegligibleBits = 9;
  const double most = explanations.front().log_mass;
  std::erase_if(explanations,
                [&](const Explanation& each) { return each.log_mass < most - kNegligibleBits; });
  explanations.resize(std::min(explanations.size(), options_.max_explanations));
  double total = 0;
  for (Explanation& each : explanations)
    total += each.probability = std::exp2(each.log_mass - most);
  for (Explanation& each : explanations) each.probability /= total;
  return explanations;
}

}  // namespace emend
