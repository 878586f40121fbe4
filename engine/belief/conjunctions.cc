#include "engine/belief/conjunctions.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/row_grower.h"
#include "engine/model/number_domain.h"

namespace emend {
namespace {

// Wrong cases from which a conjunction is grown. New rules get more seeds for as long as each
// explains several cases, since many rules may be missing.
constexpr std::size_t kSeeds = 3;
constexpr std::size_t kMostSeeds = 12;
constexpr std::size_t kSeveral = 5;

using Part = PricedCondition;
using Body = std::vector<Part>;

// A word for each exposure, gains first: the lanes in which a conjunction holds.
using Cover = absl::InlinedVector<Word, 8>;

// Whether two conditions can stand in one conjunction without one making the other pointless.
bool GoTogether(const Vocabulary& vocabulary, Literal a, Literal b, bool rows) {
  if (a.kind != b.kind) return true;
  if (a.id == b.id) return false;
  if (a.kind != Literal::Kind::kAtom) return true;
  const Predicate& first = vocabulary.atom(a.id);
  const Predicate& second = vocabulary.atom(b.id);
  if (first.input != second.input) return true;
  if (first.test == Test::kEquals || second.test == Test::kEquals)
    return !rows && a.negated && b.negated;
  return IsLowerLimit(first.test) != IsLowerLimit(second.test);
}

Word CoverIn(const Exposure& exposure, const Body& body) {
  Word cover = exposure.if_true;
  for (const Part& part : body) cover &= exposure.Holds(part.condition);
  return cover;
}

// Prices the conjunctions of one site.
class Pricer {
 public:
  Pricer(const EditedTheory& edited, std::uint32_t site, const Exposures& exposures)
      : prior_(edited.prior()),
        site_(site),
        filter_(edited, prior_.sites()[site]),
        choices_(prior_.ChoicesAt(prior_.sites()[site])),
        gain_count_(exposures.gains.size()),
        exposures_(exposures.gains) {
    exposures_.insert(exposures_.end(), exposures.losses.begin(), exposures.losses.end());
  }

  const Site& site() const { return prior_.sites()[site_]; }
  const EditPrior& prior() const { return prior_; }
  std::span<const Choice> choices() const { return choices_; }
  const std::vector<Exposure>& exposures() const { return exposures_; }
  std::size_t gain_count() const { return gain_count_; }
  bool Admits(Literal literal) const { return filter_.Admits(literal); }

  bool Fits(const Body& body, Literal literal) const {
    return std::ranges::all_of(body, [&](const Part& part) {
      return GoTogether(prior_.theory().vocabulary(), part.condition.literal, literal,
                        prior_.can().rows);
    });
  }

  Cover CoverOf(const Body& body) const {
    Cover cover(exposures_.size());
    for (std::size_t t = 0; t < exposures_.size(); ++t) cover[t] = CoverIn(exposures_[t], body);
    return cover;
  }

  Move Price(const Body& body) const {
    Move move{.site = site_, .bits = site().bits};
    std::size_t negated = 0;
    for (const Part& part : body) {
      move.bits += part.bits;
      negated += part.condition.literal.negated ? 1 : 0;
    }
    move.bits += prior_.ShapeBits(site(), body.size(), negated);
    for (std::size_t t = 0; t < exposures_.size(); ++t) {
      const Word cover = CoverIn(exposures_[t], body);
      (t < gain_count_ ? move.gain : move.loss) += exposures_[t].BitsOf(cover);
      (t < gain_count_ ? move.fixed_count : move.broken_count) += std::popcount(cover);
      if (t < gain_count_) move.NoteFixed(exposures_[t].block, cover);
    }
    move.log_odds = move.saving();
    return move;
  }

  bool BreaksCertainCase(const Body& body) const {
    return std::ranges::any_of(
        std::span(exposures_).subspan(gain_count_), [&](const Exposure& loss) {
          return loss.bits >= prior_.options().certain_bits / 2 && CoverIn(loss, body) != 0;
        });
  }

  // The bits for one more value in a list, or nothing if the condition cannot be one.
  std::optional<float> ValueBits(Literal literal) const {
    const Vocabulary& vocabulary = prior_.theory().vocabulary();
    if (!prior_.can().lists || literal.kind != Literal::Kind::kAtom || literal.negated ||
        !vocabulary.InputOf(literal.id).is_attribute()) {
      return std::nullopt;
    }
    return BitsOfListedValue(vocabulary.InputOf(literal.id));
  }

 private:
  const EditPrior& prior_;
  std::uint32_t site_;
  EditedTheory::Filter filter_;
  std::span<const Choice> choices_;
  std::size_t gain_count_;
  std::vector<Exposure> exposures_;
};

Conjunction ConditionsOf(const Body& body) {
  Conjunction conditions;
  conditions.reserve(body.size());
  for (const Part& part : body) conditions.push_back(part.condition);
  std::sort(conditions.begin(), conditions.end());
  return conditions;
}

void Emit(Move move, Conjunction body, Moves& moves) {
  move.body = moves.bodies.size();
  moves.bodies.push_back(std::move(body));
  moves.all.push_back(move);
}

// The literals that hold in some lanes, in classes whose members hold in the same lanes.
class LiteralClasses {
 public:
  // Literals are named by their positions among the choices.
  struct Class {
    double probability = 0;
    std::uint32_t best = 0;       // The likeliest member.
    std::uint32_t first = kNone;  // See MemberAfter.
  };

  // Only the exposures from `first_exposure` on tell literals apart.
  LiteralClasses(const Pricer& pricer, const Cover& required, std::size_t first_exposure,
                 Effort& effort)
      : width_(pricer.exposures().size()) {
    const std::vector<Exposure>& exposures = pricer.exposures();
    const std::span<const Choice> choices = pricer.choices();
    std::vector<std::uint32_t> holding(choices.size());
    std::iota(holding.begin(), holding.end(), 0);
    for (std::size_t t = 0; t < pricer.gain_count(); ++t) {
      if (required[t] == 0) continue;
      std::size_t left = 0;
      for (const std::uint32_t i : holding) {
        holding[left] = i;
        left += static_cast<int>((required[t] & ~exposures[t].Value(choices[i].literal)) == 0);
      }
      holding.resize(left);
    }
    absl::flat_hash_map<std::uint64_t, std::uint32_t> by_key(holding.size());
    next_.resize(choices.size());
    for (const std::uint32_t i : holding) {
      const Literal literal = choices[i].literal;
      if (!pricer.Admits(literal)) continue;
      std::uint64_t key = 0;
      for (std::size_t t = first_exposure; t < width_; ++t) {
        key = Scramble(key + (exposures[t].Value(literal) & exposures[t].if_true));
      }
      const auto [place, is_new] = by_key.try_emplace(key, classes_.size());
      if (is_new) {
        classes_.push_back({.best = i});
        for (const Exposure& exposure : exposures) words_.push_back(exposure.Value(literal));
      }
      Class& own = classes_[place->second];
      if (choices[i].probability > choices[own.best].probability) own.best = i;
      own.probability += choices[i].probability;
      next_[i] = std::exchange(own.first, i);
    }
    effort.Spend(2 * choices.size() + holding.size() * (12 + 3 * width_));
  }

  // The next member of the same class, or kNone.
  std::uint32_t MemberAfter(std::uint32_t member) const { return next_[member]; }
  const std::vector<Class>& classes() const { return classes_; }
  const Word* words(std::size_t c) const { return &words_[c * width_]; }

 private:
  std::size_t width_;
  std::vector<Class> classes_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> next_;
};

// Finds a good conjunction that holds in one wrong case.
class Grower {
 public:
  Grower(const Pricer& pricer, const Cover& seed, Effort& effort)
      : pricer_(pricer), literals_(pricer, seed, 0, effort), effort_(effort) {}

  // It is grown by information gain, as rule learners do, and then improved a condition at a time.
  Body Grow() {
    Body body;
    Body best;
    while (body.size() < pricer_.prior().options().max_conditions) {
      const std::optional<Part> next = Best(body, true);
      if (!next) break;
      body.push_back(*next);
      if (Merit(body) > Merit(best) || best.empty()) best = body;
    }
    // An exception needs two conditions, even if one would do.
    if (pricer_.prior().LengthProbability(pricer_.site(), best.size()) == 0) return {};
    for (int round = 0; round < 3 && Improve(best); ++round) {
    }
    return best;
  }

 private:
  struct Totals {
    double gain = 0;
    double loss = 0;
    int gains = 0;
    int losses = 0;
  };

  // No later edit can narrow a conjunction, so one that breaks a certain case is the last choice,
  // however many others it puts right.
  std::pair<bool, float> Merit(const Body& body) const {
    return {!pricer_.BreaksCertainCase(body), pricer_.Price(body).saving()};
  }

  // `live` are the exposures in which the cover has lanes.
  Totals TotalsOf(const Cover& cover, std::span<const std::size_t> live, const Word* words) const {
    Totals totals;
    for (const std::size_t t : live) {
      const int count = std::popcount(cover[t] & words[t]);
      const double bits = static_cast<double>(pricer_.exposures()[t].bits) * count;
      (t < pricer_.gain_count() ? totals.gain : totals.loss) += bits;
      (t < pricer_.gain_count() ? totals.gains : totals.losses) += count;
    }
    return totals;
  }

  // The condition to add, by information gain or else by the bits that it saves at once.
  std::optional<Part> Best(const Body& body, bool by_information) const {
    const Cover cover = pricer_.CoverOf(body);
    absl::InlinedVector<std::size_t, 8> live;
    for (std::size_t t = 0; t < cover.size(); ++t) {
      if (cover[t] != 0) live.push_back(t);
    }
    const Totals before = TotalsOf(cover, live, cover.data());
    const auto purity = [](const Totals& totals) {
      return std::log2(static_cast<double>(totals.gains) / (totals.gains + totals.losses));
    };
    if (before.losses == 0 || before.gains == 0) return std::nullopt;
    const double old_purity = purity(before);
    const Choice* best = nullptr;
    Totals best_totals;
    double best_score = kNever;
    for (std::size_t c = 0; c < literals_.classes().size(); ++c) {
      const Totals after = TotalsOf(cover, live, literals_.words(c));
      if (after.losses == before.losses || after.gains == 0) continue;
      const Choice& choice = pricer_.choices()[literals_.classes()[c].best];
      // Among conditions that tell about as much, the likelier one wins.
      constexpr double kPriorWeight = 0.1;
      // Most are no better than the best in any respect, which saves working out their scores.
      if (best != nullptr && after.gains <= best_totals.gains && after.gain <= best_totals.gain &&
          after.losses >= best_totals.losses && after.loss >= best_totals.loss &&
          choice.bits >= best->bits) {
        continue;
      }
      const double score =
          by_information ? after.gains * (purity(after) - old_purity) - kPriorWeight * choice.bits
                         : after.gain - after.loss - choice.bits;
      if (score > best_score && pricer_.Fits(body, choice.literal)) {
        best = &choice;
        best_totals = after;
        best_score = score;
      }
    }
    effort_.Spend(literals_.classes().size() * (10 + 2 * live.size()));
    if (best == nullptr) return std::nullopt;
    return Part{best->literal, best->bits};
  }

  bool Improve(Body& body) const {
    bool improved = false;
    const auto consider = [&](const Body& other) {
      const auto [is_safe, saving] = Merit(body);
      if (Merit(other) <= std::pair(is_safe, saving + 1e-3F)) return false;
      body = other;
      return improved = true;
    };
    for (std::size_t i = body.size(); i-- > 0;) {
      Body other = body;
      other.erase(other.begin() + static_cast<std::ptrdiff_t>(i));
      if (consider(other)) continue;
      const Cover reachable = pricer_.CoverOf(other);
      if (const std::optional<Part> replacement = Best(other, false)) {
        other.insert(other.begin() + static_cast<std::ptrdiff_t>(i), *replacement);
        consider(other);
      }
      const Literal first = body[i].condition.literal;
      const std::optional<float> value_bits = pricer_.ValueBits(first);
      if (!value_bits) continue;
      for (const AtomId atom : pricer_.prior().theory().vocabulary().InputOf(first.id).atoms) {
        bool helps = false;
        for (std::size_t t = 0; t < pricer_.gain_count(); ++t) {
          helps |= (reachable[t] & pricer_.exposures()[t].Value(Literal::OfAtom(atom)) &
                    ~pricer_.exposures()[t].Holds(body[i].condition)) != 0;
        }
        if (!helps) continue;
        other = body;
        other[i].condition.more_values.push_back(atom);
        other[i].bits += *value_bits;
        consider(other);
      }
    }
    return improved;
  }

  const Pricer& pricer_;
  LiteralClasses literals_;
  Effort& effort_;
};

// Sequential importance sampling. Each step draws a condition that holds in all the lanes to be put
// right, favouring those that leave fewer right lanes broken, and each prefix is a sample.
class Walker {
 public:
  // `lists` are the list conditions that the lanes need. Every sample has them.
  Walker(const Pricer& pricer, const Cover& required, Body lists, Effort& effort)
      : pricer_(pricer),
        literals_(pricer, required, pricer.gain_count(), effort),
        lists_(std::move(lists)),
        effort_(effort) {}

  // Calls `visit` with a body, and the logarithm of the number of bodies that it stands for.
  template <typename Visit>
  void Walk(Random& random, Visit visit) {
    Body body = lists_;
    double log_count = 0;
    while (body.size() < pricer_.prior().options().max_conditions && !literals_.classes().empty()) {
      // Every walk starts in the same way.
      const bool is_first = body.size() == lists_.size();
      std::vector<double>& sums = is_first ? first_sums_ : sums_;
      if (!is_first || sums.empty()) Weigh(pricer_.CoverOf(body), sums);
      const std::size_t c =
          std::ranges::lower_bound(sums, Uniform(random) * sums.back()) - sums.begin();
      const double share = (sums[c] - (c == 0 ? 0 : sums[c - 1])) / sums.back();
      const LiteralClasses::Class& drawn = literals_.classes()[c];
      double rest = Uniform(random) * drawn.probability;
      const Choice* choice = nullptr;
      for (std::uint32_t member = drawn.first; member != kNone && rest >= 0;
           member = literals_.MemberAfter(member)) {
        choice = &pricer_.choices()[member];
        rest -= choice->probability;
      }
      if (choice == nullptr || !pricer_.Fits(body, choice->literal)) return;
      body.push_back({choice->literal, choice->bits});
      // The same conditions could have been drawn in another order.
      const auto drawn_count = static_cast<double>(body.size() - lists_.size());
      log_count += BitsOf(share * choice->probability / drawn.probability * drawn_count);
      if (!visit(body, log_count)) return;
    }
  }

 private:
  // Gives the running sums of the classes' weights.
  void Weigh(const Cover& cover, std::vector<double>& sums) {
    sums.assign(literals_.classes().size(), 1);
    for (std::size_t t = pricer_.gain_count(); t < cover.size(); ++t) {
      if (cover[t] == 0) continue;
      for (std::size_t c = 0; c < sums.size(); ++c) {
        sums[c] += std::popcount(cover[t] & literals_.words(c)[t]);
      }
    }
    double total = 0;
    for (std::size_t c = 0; c < sums.size(); ++c) {
      const double broken = sums[c];
      sums[c] = total += literals_.classes()[c].probability / (broken * broken * broken);
    }
    effort_.Spend(sums.size() * (2 + cover.size()) + 300);
  }

  const Pricer& pricer_;
  LiteralClasses literals_;
  Body lists_;
  Effort& effort_;
  std::vector<double> first_sums_;
  std::vector<double> sums_;
};

// Adds samples of the conjunctions that put the same lanes right as `required`, besides `found`.
void AddVariants(const Pricer& pricer, const Cover& required, const Body& found,
                 const Options& options, Effort& effort, Moves& moves) {
  std::uint64_t key = 0;
  for (std::size_t t = 0; t < pricer.gain_count(); ++t)
    key += LanesKey(pricer.exposures()[t].block, required[t]);
  Body lists;
  std::ranges::copy_if(found, std::back_inserter(lists),
                       [](const Part& part) { return !part.condition.more_values.empty(); });
  const Conjunction known = ConditionsOf(found);
  Walker walker(pricer, required, std::move(lists), effort);
  Random random(key + pricer.site().owner + pricer.site().rule);
  double best = found.empty() ? kNever : pricer.Price(found).saving();
  for (int walk = 0; walk < options.conjunction_walks; ++walk) {
    walker.Walk(random, [&](const Body& body, double log_count) {
      constexpr double kNegligible = 8;
      Move move = pricer.Price(body);
      move.log_odds += static_cast<float>(log_count - std::log2(options.conjunction_walks));
      if (move.fixed_key == key && move.log_odds > best - kNegligible) {
        best = std::max<double>(best, move.log_odds);
        Conjunction conditions = ConditionsOf(body);
        if (conditions != known) Emit(move, std::move(conditions), moves);
      }
      // Longer ones can at most mend what this one breaks.
      return std::isinf(move.bits) || move.log_odds + move.loss > best - kNegligible + 2;
    });
  }
}

}  // namespace

void AddHelpfulConjunctions(const EditedTheory& edited, std::uint32_t site,
                            const Exposures& exposures, const Options& options, Effort& effort,
                            Moves& moves) {
  const Pricer pricer(edited, site, exposures);
  Cover open = pricer.CoverOf({});
  std::set<std::uint64_t> sampled;
  bool wants_more = false;
  for (std::size_t seeds = 0; seeds < (wants_more ? kMostSeeds : kSeeds); ++seeds) {
    // Seeds are taken from both ends, since the oldest or the newest wrong case may be noise.
    std::vector<std::pair<std::size_t, Word>> lanes;
    for (std::size_t t = 0; t < pricer.gain_count(); ++t) {
      ForEachLane(0, open[t], [&](std::size_t lane) { lanes.emplace_back(t, LaneBit(lane)); });
    }
    if (lanes.empty()) return;
    const auto [exposure, lane] = lanes[seeds % kSeeds * (lanes.size() - 1) / (kSeeds - 1)];
    Cover seed(open.size());
    seed[exposure] = lane;
    open[exposure] &= ~lane;

    Body found = Grower(pricer, seed, effort).Grow();
    if (edited.prior().can().rows) {
      // No later edit can mend what a new row breaks, so it must not break a firm case.
      Body row = GrowRow(edited, pricer.site(), exposures, exposure, lane, effort);
      const Move grown = pricer.Price(found);
      const Move widened = pricer.Price(row);
      const bool better =
          widened.saving() > grown.saving() || grown.loss >= widened.loss + options.reported_bits;
      if (better && row.size() <= options.max_conditions) found = std::move(row);
    }
    const Move move = pricer.Price(found);
    const bool usable = std::isfinite(move.bits) && move.gain > move.loss;
    wants_more = pricer.site().kind == EditKind::kAddRule && !edited.prior().can().rows &&
                 move.saving() > 0 && move.fixed_count >= kSeveral;
    const Cover cover = usable ? pricer.CoverOf(found) : seed;
    if (usable && !sampled.insert(move.fixed_key).second) continue;
    if (usable) Emit(move, ConditionsOf(found), moves);
    // Among many cases, the variants of a conjunction weigh little beside the best one.
    constexpr std::size_t kManyExposures = 12;
    if (exposures.losses.size() < kManyExposures)
      AddVariants(pricer, cover, usable ? found : Body(), options, effort, moves);
    for (std::size_t t = 0; t < pricer.gain_count(); ++t) open[t] &= ~cover[t];
  }
}

void AddRandomConjunctions(const EditedTheory& edited, std::uint32_t site,
                           const Exposures& exposures, std::size_t count, Random& random,
                           Moves& moves) {
  constexpr std::size_t kLongest = 8;
  const Pricer pricer(edited, site, exposures);
  if (pricer.choices().empty()) return;
  std::vector<double> lengths(kLongest + 1);
  for (std::size_t k = 1; k <= kLongest; ++k)
    lengths[k] = pricer.prior().LengthProbability(pricer.site(), k);
  std::vector<double> cumulative;
  for (const Choice& choice : pricer.choices()) {
    cumulative.push_back(choice.probability + (cumulative.empty() ? 0 : cumulative.back()));
  }
  for (std::size_t drawn = 0; drawn < count; ++drawn) {
    Body body;
    for (std::size_t k = Draw(lengths, random); k > 0; --k) {
      const auto at = std::ranges::lower_bound(cumulative, Uniform(random) * cumulative.back());
      const Choice& choice = pricer.choices()[at - cumulative.begin()];
      if (pricer.Admits(choice.literal) && pricer.Fits(body, choice.literal)) {
        body.push_back({choice.literal, choice.bits});
      }
    }
    Move move = pricer.Price(body);
    if (body.empty() || !std::isfinite(move.bits)) continue;
    move.log_odds =
        move.gain - move.loss - pricer.site().bits - std::log2(static_cast<float>(count));
    Emit(move, ConditionsOf(body), moves);
  }
}

}  // namespace emend
