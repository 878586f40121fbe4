#include "engine/learn/search/split.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace emend {
namespace {

constexpr std::size_t kFlipsPerBatch = kWordBits - 1;  // The last lane holds the case unchanged.
constexpr double kForbidden = -1e9;
constexpr double kDecisiveBonus = 0.05;
constexpr double kGoodEnough = 0.95;  // In bits, bonus aside.
constexpr double kWorthAsking = 0.6;
constexpr std::size_t kWorkPerClimb = 25'000'000;
constexpr int kConflictsToFind = 20'000;
constexpr int kConflictsToImprove = 100;
constexpr std::size_t kImprovements = 48;
constexpr std::size_t kDissentImprovements = 160;

double Surprise(double share) { return share > 0 ? -share * std::log2(share) : 0; }

// The shares of a contest's rivals that dissent in one case, grouped by what they say.
class Camps {
 public:
  void Add(std::uint64_t opinion, double share) {
    const auto camp = std::ranges::find(camps_, opinion, &std::pair<std::uint64_t, double>::first);
    (camp == camps_.end() ? camps_.emplace_back(opinion, 0) : *camp).second += share;
    dissent_ += share;
  }
  double dissent() const { return dissent_; }
  double Entropy() const {
    double entropy = Surprise(1 - dissent_);
    for (const auto& [opinion, share] : camps_) entropy += Surprise(share);
    return entropy;
  }

 private:
  std::vector<std::pair<std::uint64_t, double>> camps_;
  double dissent_ = 0;
};

// The bits in an answer. Several outputs can speak to several contests at once; a single one only
// says whether any of them has dissented.
double Information(std::span<const Camps> contests, bool several_outputs) {
  double bits = 0;
  double unanimous = 1;
  for (const Camps& camps : contests) {
    if (camps.dissent() == 0) continue;
    if (several_outputs) bits += camps.Entropy();
    unanimous *= std::max(0.0, 1 - camps.dissent());
  }
  return several_outputs ? bits : Surprise(unanimous) + Surprise(1 - unanimous);
}

}  // namespace

Splitter::Splitter(const Problem& problem, const Theory& theory, std::span<const Rival> rivals,
                   Goal goal, std::stop_token stop)
    : theory_(theory),
      rivals_(rivals),
      goal_(goal),
      stop_(std::move(stop)),
      cases_(*problem.theory) {
  const Evidence& evidence = *problem.evidence;
  Circuit& circuit = cases_.circuit();
  const std::vector<Signal> reference = cases_.AddOutputs(Apply(theory, rivals.front().revision));
  std::vector<Signal> decisive;
  for (const Rival& rival : rivals) {
    if (stop_.stop_requested()) break;
    const std::vector<Signal> outputs = cases_.AddOutputs(Apply(theory, rival.revision));
    std::vector<Dissent>& dissents = dissents_.emplace_back();
    std::vector<Signal> any;
    for (std::uint32_t output = 0; output < outputs.size(); ++output) {
      if (outputs[output] == reference[output]) continue;
      any.push_back(circuit.Xor(outputs[output], reference[output]));
      dissents.push_back({output, any.back()});
    }
    dissenting_.push_back(circuit.Or(any));
    if (rival.cheapest) decisive.push_back(dissenting_.back());
    contest_weights_.resize(std::max(contest_weights_.size(), rival.contest + 1));
    contest_weights_[rival.contest] += rival.weight;
  }
  decisive_ = circuit.Or(decisive);
  // No rival dissents on a case that is fully labelled, so only the others need ruling out.
  std::vector<Signal> conditions = {cases_.possible()};
  for (FactId id = 0; id < evidence.facts().size(); ++id) {
    const Example* example = evidence.example(id);
    if (example != nullptr && std::ranges::count(example->label, Truth::kUnknown) > 0) {
      conditions.push_back(!cases_.Is(example->input));
    }
  }
  allowed_ = circuit.And(conditions);
  values_.resize(circuit.size());
}

double Splitter::ShareOf(std::size_t rival) const {
  return rivals_[rival].weight / contest_weights_[rivals_[rival].contest];
}

// The scores of the case with each one of these atoms flipped, and last of the case itself.
std::vector<double> Splitter::Score(const Case& input, std::span<const AtomId> flips) {
  const auto word = [&](AtomId atom) -> Word& { return values_[cases_.atoms()[atom].gate()]; };
  for (AtomId atom = 0; atom < input.size(); ++atom) word(atom) = input[atom] ? kAllOnes : 0;
  for (std::size_t lane = 0; lane < flips.size(); ++lane) {
    const Word bit = Word{1} << lane;
    for (const AtomId value : theory_.vocabulary().InputOf(flips[lane]).atoms) word(value) &= ~bit;
    if (!input[flips[lane]]) word(flips[lane]) |= bit;
  }
  cases_.circuit().Simulate(values_);
  work_ += values_.size() + kWordBits * dissents_.size() / 4;

  const std::size_t lanes = flips.size() + 1;
  const Word in_use = Circuit::Read(values_, allowed_) & (kAllOnes >> (kWordBits - lanes));
  const std::size_t contests = contest_weights_.size();
  const bool several_outputs = theory_.outputs().size() > 1;
  std::vector<Camps> camps(lanes * contests);
  for (std::size_t rival = 0; rival < dissents_.size(); ++rival) {
    for (Word rest = Circuit::Read(values_, dissenting_[rival]) & in_use; rest != 0;
         rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      std::uint64_t opinion = 0;
      if (goal_ == Goal::kEvenSplit && several_outputs) {
        for (const auto& [output, signal] : dissents_[rival]) {
          if ((Circuit::Read(values_, signal) >> lane) & 1) opinion += Scramble(output + 1);
        }
      }
      camps[lane * contests + rivals_[rival].contest].Add(opinion, ShareOf(rival));
    }
  }
  std::vector<double> scores(lanes, kForbidden);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (((in_use >> lane) & 1) == 0) continue;
    const auto own = std::span(camps).subspan(lane * contests, contests);
    scores[lane] = goal_ == Goal::kEvenSplit ? Information(own, several_outputs) : own[0].dissent();
    if ((Circuit::Read(values_, decisive_) >> lane) & 1) scores[lane] += kDecisiveBonus;
  }
  return scores;
}

// What a changed atom has to earn. Probing is long, so there the number of questions counts most.
double Splitter::Toll() const {
  const std::size_t atoms = theory_.vocabulary().size() + 1;
  return goal_ == Goal::kEvenSplit ? 0.3 / atoms : 0.1 / std::max(rivals_.size(), atoms);
}

// Takes the best flip of each batch that has a good one. Moving away from the anchor costs a
// little, and moving back earns the same.
Splitter::Candidate Splitter::Climb(Case input, const Case& anchor, Random& random) {
  const double toll = Toll();
  std::vector<AtomId> atoms(input.size());
  std::iota(atoms.begin(), atoms.end(), 0);
  random.Shuffle(atoms);
  const std::size_t batches = (atoms.size() + kFlipsPerBatch - 1) / kFlipsPerBatch;
  work_ = 0;
  for (std::size_t batch = 0, idle = 0;
       idle < batches && work_ < kWorkPerClimb && !stop_.stop_requested();
       batch = (batch + 1) % batches) {
    const std::size_t first = batch * kFlipsPerBatch;
    const auto flips =
        std::span(atoms).subspan(first, std::min(kFlipsPerBatch, atoms.size() - first));
    const std::vector<double> scores = Score(input, flips);
    std::optional<AtomId> best;
    double best_score = scores.back();
    for (std::size_t lane = 0; lane < flips.size(); ++lane) {
      const double score =
          scores[lane] + (input[flips[lane]] == anchor[flips[lane]] ? -toll : toll);
      if (score <= best_score || scores[lane] == kForbidden) continue;
      best = flips[lane];
      best_score = score;
    }
    idle = best ? 0 : idle + 1;
    if (best) theory_.vocabulary().Assign(input, *best, !input[*best]);
  }
  const double score = Score(input, {}).front();
  const bool decisive = score != kForbidden && (Circuit::Read(values_, decisive_) & 1) != 0;
  return {std::move(input), anchor, score, decisive};
}

// A decisive case from the solver, for where single flips do not lead. Rivals are then made to take
// the lighter side one after another, likeliest first, as far as the solver finds that easy.
std::optional<Case> Splitter::Solve(const Case& anchor, Random& random) {
  Solver solver(cases_.circuit(), stop_);
  cases_.Prefer(solver, anchor);
  solver.Require(allowed_);
  solver.Require(decisive_);
  const Satisfiable verdict = solver.Solve({}, kConflictsToFind);
  gave_up_ = verdict == Satisfiable::kUndecided;
  if (verdict != Satisfiable::kYes) return std::nullopt;

  Case input = cases_.Read(solver);
  Case best = input;
  double best_score = Score(input, {}).front();
  std::vector<std::size_t> order(dissenting_.size());
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(order);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t rival) { return ShareOf(rival); });
  std::vector<Signal> sides;
  std::size_t calls = 0;
  const auto dissents = [&](std::size_t rival) {
    return (Circuit::Read(values_, dissenting_[rival]) & 1) != 0;
  };
  for (const std::size_t rival : order) {
    double dissent = 0;
    for (const std::size_t each : order) dissent += dissents(each) ? ShareOf(each) : 0;
    const bool wanted = goal_ == Goal::kMostDissent || dissent < 0.5;
    if (dissents(rival) == wanted) continue;
    if (++calls > (goal_ == Goal::kMostDissent ? kDissentImprovements : kImprovements)) break;
    sides.push_back(dissenting_[rival].NegatedIf(!wanted));
    if (solver.Solve(sides, kConflictsToImprove) != Satisfiable::kYes) {
      sides.pop_back();
      continue;
    }
    input = cases_.Read(solver);
    cases_.Prefer(solver, input);
    if (const double score = Score(input, {}).front(); score > best_score) {
      best = input;
      best_score = score;
    }
  }
  return best;
}

// The outputs that matter are those with a dissent, and the atoms those whose flip ends most of it.
MembershipQuery Splitter::Present(const Candidate& candidate) {
  MembershipQuery query{candidate.input};
  std::vector<AtomId> atoms(candidate.input.size());
  std::iota(atoms.begin(), atoms.end(), 0);
  std::vector<std::pair<double, AtomId>> losses;
  work_ = 0;
  for (std::size_t first = 0; first < atoms.size() && work_ < kWorkPerClimb;
       first += kFlipsPerBatch) {
    const auto flips =
        std::span(atoms).subspan(first, std::min(kFlipsPerBatch, atoms.size() - first));
    const std::vector<double> scores = Score(candidate.input, flips);
    for (std::size_t lane = 0; lane < flips.size(); ++lane) {
      const bool changed = candidate.input[flips[lane]] != candidate.anchor[flips[lane]];
      const double loss = scores[lane] == kForbidden ? 0 : scores.back() - scores[lane];
      if (changed || loss > 0) losses.emplace_back(-loss - (changed ? 1 : 0), flips[lane]);
    }
  }
  std::ranges::sort(losses);
  losses.resize(std::min(losses.size(), kKeyAtoms));
  for (const auto& [loss, atom] : losses) query.key_atoms.push_back(atom);

  Score(candidate.input, {});
  BitSet outputs(theory_.outputs().size());
  for (const std::vector<Dissent>& dissents : dissents_) {
    for (const auto& [output, signal] : dissents) {
      if ((Circuit::Read(values_, signal) & 1) != 0) outputs.Set(output);
    }
  }
  query.outputs = outputs.Members();
  return query;
}

std::optional<MembershipQuery> Splitter::FindCase(const std::vector<Case>& anchors,
                                                  Random& random) {
  if (decisive_ == Signal::Constant(false) || stop_.stop_requested()) return std::nullopt;
  std::optional<Candidate> best;
  const auto worth = [&](const Candidate& candidate) {
    return candidate.score - Toll() * (candidate.input ^ candidate.anchor).Count();
  };
  const auto consider = [&](Candidate candidate) {
    if (candidate.decisive && (!best || worth(candidate) > worth(*best)))
      best = std::move(candidate);
  };
  const auto satisfied = [&] { return best && best->score >= kGoodEnough + kDecisiveBonus; };
  for (const Case& anchor : anchors) {
    if (!satisfied()) consider(Climb(anchor, anchor, random));
  }
  if (!satisfied()) {
    const Case anchor = best ? best->anchor : anchors.front();
    if (const auto start = Solve(anchor, random)) {
      consider({*start, anchor, Score(*start, {}).front(), true});
      consider(Climb(*start, anchor, random));
    }
  }
  if (!best || stop_.stop_requested()) return std::nullopt;
  // Where the reference is all but certain, proposing it is the better question.
  if (goal_ == Goal::kEvenSplit && best->score < kWorthAsking + kDecisiveBonus) return std::nullopt;
  return Present(*best);
}

}  // namespace emend
