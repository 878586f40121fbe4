#include "engine/belief/constants.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "engine/logic/check.h"
#include "engine/model/number_domain.h"

namespace emend {
namespace {

// What it costs to write a limit with more digits than any of the file's own for that input.
constexpr double kBitsAgainstHabit = 4;

// The constants from `low` to `high` all fit the cases equally well.
struct Stretch {
  std::optional<Decimal> low;
  std::optional<Decimal> high;
  double misfit_bits = 0;
};

class ConstantFitter {
 public:
  ConstantFitter(const Theory& theory, const Hypothesis& repair, std::span<const Lane> lanes)
      : theory_(theory),
        lanes_(lanes),
        tests_(repair.tests),
        vocabulary_(theory.vocabulary()),
        edits_(EditsOver(theory, repair, vocabulary_)) {
    for (const Lane& lane : lanes) inputs_.push_back(lane.input);
  }

  FittedConstants Fit() && {
    for (std::uint32_t edit = 0; edit < edits_.size(); ++edit) {
      if (KindOf(edits_[edit]) == EditKind::kChangeComparison) continue;
      ForEachAtom(edits_[edit], [&](AtomId& atom) {
        if (vocabulary_.atom(atom).test != Test::kEquals) FitLimit(edit, atom);
      });
    }
    KeepLimitsTogether();
    fitted_.repair = Narrow(theory_, vocabulary_, edits_, tests_);
    return std::move(fitted_);
  }

 private:
  // The bits that each lane costs if the atom, which is part of an edit, has this constant.
  std::vector<double> MisfitsWith(AtomId& atom, Decimal constant) {
    const AtomId old = std::exchange(atom, WithConstant(atom, constant));
    std::vector<double> bits = Misfits();
    atom = old;
    return bits;
  }

  AtomId WithConstant(AtomId atom, Decimal constant) {
    return vocabulary_.Add(
        {vocabulary_.atom(atom).input, vocabulary_.atom(atom).test, Value::Of(constant)});
  }

  std::vector<double> Misfits() const {
    const std::vector<Label> labels =
        EvaluateEach(Apply(theory_, Narrow(theory_, vocabulary_, edits_, tests_)), inputs_);
    std::vector<double> bits(lanes_.size());
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      const Label& label = *lanes_[lane].label;
      for (std::size_t i = 0; i < label.size(); ++i) {
        if (label[i].is_missing() || label[i] == labels[lane][i]) continue;
        bits[lane] +=
            label[i] == Value::Of(false) ? lanes_[lane].bits_if_false : lanes_[lane].bits_if_true;
      }
    }
    return bits;
  }

  // In ascending order. A lane's cost depends only on which side of its value the constant is.
  std::vector<Stretch> StretchesOf(AtomId& atom, Decimal step) {
    const Predicate limit = vocabulary_.atom(atom);
    const Decimal far = Decimal::Unit(Decimal::kMaxDigits) - Decimal::Of(1);
    const std::vector<double> below = MisfitsWith(atom, -far);
    const std::vector<double> above = MisfitsWith(atom, far);
    std::map<Decimal, double> changes;  // By the least constant that has passed the value.
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      const Value& value = (*inputs_[lane])[limit.input];
      if (below[lane] == above[lane] || !value.is_number()) continue;
      changes[value.number() + (StartsAtConstant(limit.test) ? step : Decimal())] +=
          above[lane] - below[lane];
    }
    std::vector<Stretch> stretches(1);
    for (const auto& [low, change] : changes) {
      stretches.back().high = low - step;
      stretches.push_back({low, std::nullopt, stretches.back().misfit_bits + change});
    }
    return stretches;
  }

  void FitLimit(std::uint32_t edit, AtomId& atom) {
    const Predicate limit = vocabulary_.atom(atom);
    const Decimal old = limit.constant.number();
    Range range = LikelyRange(theory_.vocabulary(), limit.input);
    for (const Record* input : inputs_) {
      if ((*input)[limit.input].is_number())
        range.places = std::max(range.places, (*input)[limit.input].number().places());
    }
    // A limit that the file has elsewhere is as good as a round one.
    const bool is_written = atom < theory_.vocabulary().size();
    int habit = theory_.vocabulary().inputs()[limit.input].atoms.empty() ? -Decimal::kMaxDigits
                                                                         : Decimal::kMaxDigits;
    for (const AtomId other : theory_.vocabulary().inputs()[limit.input].atoms) {
      const Value& written = theory_.vocabulary().atom(other).constant;
      if (written.is_number()) habit = std::min(habit, written.number().roundness());
    }
    const auto bits_of = [&](Decimal constant) {
      if (is_written && constant == old) return 0.0;
      return BitsOfDigits(constant, std::max(old, -old)) +
             (constant.roundness() < habit ? kBitsAgainstHabit : 0);
    };
    Stretch best;
    Decimal chosen = old;
    double best_bits = INFINITY;
    bool stays = true;
    for (const Stretch& stretch : StretchesOf(atom, range.step())) {
      const bool has_old = stretch.low.value_or(old) <= old && old <= stretch.high.value_or(old);
      const bool closed = stretch.low && stretch.high;
      if (!has_old && !closed) continue;
      const Decimal constant =
          closed && !(has_old && is_written) ? Roundest(*stretch.low, *stretch.high) : old;
      const double bits = stretch.misfit_bits + bits_of(constant) + (has_old ? 0 : 0.1);
      if (bits >= best_bits) continue;
      best = stretch;
      chosen = constant;
      best_bits = bits;
      stays = has_old;
    }
    fitted_.fits_better |= !stays;
    atom = vocabulary_.Add({limit.input, limit.test, Value::Of(chosen)});
    const OpenRange open{edit, limit.input, best.low.value_or(std::min(range.low, chosen)),
                         best.high.value_or(std::max(range.high, chosen))};
    if (open.low < open.high) fitted_.open_ranges.push_back(open);
  }

  // Limits of an outcome's rules that met, such as `< 18` and `>= 18`, all move by the same amount
  // if the cases allow it. Otherwise they would leave a gap that no case asks for.
  void KeepLimitsTogether() {
    const auto constant = [&](AtomId atom) { return vocabulary_.atom(atom).constant.number(); };
    const auto old_atom = [&](const ChangeConstant* edit) {
      return theory_.node(edit->node).literal.id;
    };
    std::map<std::tuple<ConceptId, InputId, Decimal>, std::vector<ChangeConstant*>> by_boundary;
    for (Edit& edit : edits_) {
      auto* moved = std::get_if<ChangeConstant>(&edit);
      const ConceptId owner = ConceptOf(theory_, edit);
      if (moved == nullptr || theory_.concepts()[owner].role != Role::kOutcome) continue;
      const Predicate& old = vocabulary_.atom(old_atom(moved));
      if (old.test == Test::kEquals) continue;
      const Decimal step = LikelyRange(theory_.vocabulary(), old.input).step();
      const Decimal boundary =
          old.constant.number() + (StartsAtConstant(old.test) ? Decimal() : step);
      by_boundary[{owner, old.input, boundary}].push_back(moved);
    }
    for (const auto& [boundary, group] : by_boundary) {
      if (group.size() < 2) continue;
      const std::vector<double> apart = Misfits();
      std::vector<Decimal> shifts;
      for (const ChangeConstant* edit : group)
        shifts.push_back(constant(edit->atom) - constant(old_atom(edit)));
      const auto move = [&](std::size_t member, Decimal shift) {
        group[member]->atom =
            WithConstant(group[member]->atom, constant(old_atom(group[member])) + shift);
      };
      const bool joined = std::ranges::any_of(shifts, [&](Decimal shift) {
        const auto leaves_range = [&](const ChangeConstant* edit) {
          const std::optional<Range> range = theory_.vocabulary().InputOf(old_atom(edit)).range();
          const Decimal moved = constant(old_atom(edit)) + shift;
          return range && (moved < range->low || moved > range->high);
        };
        if (std::ranges::any_of(group, leaves_range)) return false;
        for (std::size_t i = 0; i < group.size(); ++i) move(i, shift);
        return std::ranges::equal(Misfits(), apart, std::less_equal());
      });
      for (std::size_t i = 0; i < group.size() && !joined; ++i) move(i, shifts[i]);
    }
  }

  // The bits for the digits of a constant, among numbers about as large as `size`. A last digit of
  // 5 is half as costly as another.
  static double BitsOfDigits(Decimal constant, Decimal size) {
    if (constant == Decimal() || size == Decimal()) return 0;
    const Decimal five = Decimal::Unit(constant.roundness()) * 5;
    const Decimal unit =
        constant.Floor(five) == constant ? five : Decimal::Unit(constant.roundness());
    return std::max(0.0, std::log2(size.ToDouble() / unit.ToDouble()));
  }

  const Theory& theory_;
  std::span<const Lane> lanes_;
  std::span<const OutcomeTest> tests_;
  std::vector<const Record*> inputs_;
  Vocabulary vocabulary_;
  Revision edits_;
  FittedConstants fitted_;
};

}  // namespace

FittedConstants FitConstants(const Theory& theory, const Hypothesis& repair,
                             std::span<const Lane> lanes) {
  if (!theory.vocabulary().has_numbers()) return {repair};
  return ConstantFitter(theory, repair, lanes).Fit();
}

}  // namespace emend
