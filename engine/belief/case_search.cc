#include "engine/belief/case_search.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/case_solver.h"

namespace emend {
namespace {

constexpr std::uint64_t kWorkPerGate = 200;  // In one call of the solver.

class CaseSearch {
 public:
  CaseSearch(const Situation& situation, const Committee& committee, double slip_rate,
             const Worth& worth, Effort& effort, Random& random)
      : situation_(situation),
        options_(*situation.options),
        committee_(committee),
        unedited_(committee.best->prior().theory()),
        slip_rate_(slip_rate),
        worth_(worth),
        effort_(effort),
        random_(random),
        maker_(unedited_.vocabulary(), CaseMaker::Numbers::kRound),
        heard_(committee.members.size()) {}

  std::vector<Record> Run() && {
    Try(StartingPoints());
    Try(Witnesses());
    double best = 0;
    for (int round = 0, stalled = 0; round < options_.climb_rounds && stalled < 2 && !best_.empty();
         ++round) {
      stalled = best_.front().first > best * 1.02 ? 0 : stalled + 1;
      best = best_.front().first;
      Try(Neighbours());
    }
    std::vector<Record> found = std::move(barred_);
    for (auto& [score, record] : best_) found.push_back(std::move(record));
    return found;
  }

 private:
  std::vector<Record> StartingPoints() {
    std::vector<Record> cases;
    const std::size_t count = options_.cases_tried;
    const std::vector<CaseObservation>& observations = situation_.observations;
    for (const CaseObservation& each :
         std::span(observations).last(std::min(count, observations.size()))) {
      anchors_.push_back(maker_.Complete(*each.input, random_));
    }
    for (const std::uint32_t i : SpreadOver(situation_.records.size(), count, random_.Next())) {
      anchors_.push_back(maker_.Complete(situation_.records[i].input, random_));
    }
    cases = anchors_;
    for (std::size_t i = 0; i < count; ++i) {
      cases.push_back(maker_.Make(random_));
      if (anchors_.empty()) continue;
      const std::size_t changes = 1 + random_.Below(3);
      cases.push_back(maker_.Near(Any(anchors_), changes, random_));
    }
    return cases;
  }

  const Record& Any(const std::vector<Record>& records) {
    return records[random_.Below(records.size())];
  }

  // Half have one change. The others go part of the way to another case, which is how a wrong
  // case is shrunk.
  std::vector<Record> Neighbours() {
    std::vector<Record> cases;
    const std::size_t climbs =
        std::min(best_.size(), options_.climbs + situation_.questions_wanted - 1);
    while (cases.size() < options_.cases_tried) {
      const Record& from = best_[cases.size() / 2 % climbs].second;
      cases.push_back(maker_.Near(from, 1, random_));
      const std::size_t kind = random_.Below(3);
      const Record towards = kind == 0 && !anchors_.empty() ? Any(anchors_)
                             : kind == 1 ? best_[random_.Below(best_.size())].second
                                         : maker_.Make(random_);
      const double share = Uniform(random_) * Uniform(random_);
      Record& mixed = cases.emplace_back(from);
      for (InputId id = 0; id < unedited_.vocabulary().inputs().size(); ++id) {
        if (Uniform(random_) < share) mixed.Set(id, towards[id]);
      }
    }
    return cases;
  }

  // Cases for the weightiest members that no case so far tells from the best repair.
  std::vector<Record> Witnesses() {
    std::vector<std::size_t> silent;
    for (std::size_t i = 0; i < heard_.size(); ++i) {
      const Member& member = committee_.members[i];
      const bool is_best = member.site == nullptr && member.base == committee_.best;
      if (!heard_[i] && !is_best) silent.push_back(i);
    }
    random_.Shuffle(silent);
    std::ranges::stable_sort(silent, std::greater(),
                             [&](std::size_t i) { return committee_.members[i].weight; });

    // While there are good questions already, a few calls are enough.
    constexpr std::size_t kFewCalls = 12;
    const std::uint64_t enough_work = effort_.spent() + options_.witness_work;
    const std::size_t wanted = 2 + 2 * situation_.questions_wanted;
    const std::size_t calls = situation_.goal == Goal::kProbe && !has_question_
                                  ? options_.witness_calls
                                  : kFewCalls + wanted;
    std::vector<Record> cases;
    for (std::size_t i = 0;
         i < std::min(calls, silent.size()) && cases.size() < wanted && !effort_.exhausted(); ++i) {
      const Member& member = committee_.members[silent[i]];
      if (member.factor != Committee::kUnseen && member.weight < options_.probe_doubt / 16)
        continue;
      if (has_question_ && effort_.spent() + WorkOfCall() > enough_work) break;
      if (std::optional<Record> found = WitnessOf(member)) cases.push_back(std::move(*found));
    }
    return cases;
  }

  CaseSolver& CurrentSolver() {
    // Each call leaves gates behind, which slow down the later ones.
    if (!solver_ || solver_->size() > 2 * first_size_ + 500) {
      solver_ = std::make_unique<CaseSolver>(unedited_, committee_.best->theory(), maker_,
                                             options_.witness_conflicts, effort_.stop());
      first_size_ = solver_->size();
    }
    return *solver_;
  }

  std::uint64_t WorkOfCall() { return kWorkPerGate * CurrentSolver().size(); }

  std::optional<Record> WitnessOf(const Member& member) {
    const Signal differs = CurrentSolver().DiffersFrom(Apply(unedited_, member.Edits()));
    constexpr int kTries = 8;
    for (int attempt = 0; attempt < kTries && differs != Signal::Constant(false); ++attempt) {
      effort_.Spend(kWorkPerGate * solver_->size());
      const Record near =
          best_.empty() || random_.OneIn(2) ? maker_.Make(random_) : best_.front().second;
      std::optional<Record> found = solver_->Find({differs}, near, random_);
      if (!found || worth_(*found) > 0) return found;
      solver_->Exclude(*found);
    }
    return std::nullopt;
  }

  std::vector<Word> Possible(std::span<const Record* const> cases) const {
    std::vector<Word> possible(WordsFor(cases.size()), kAllOnes);
    const auto assumptions = unedited_.Find(Role::kAssumptions);
    if (!assumptions) return possible;
    const CaseBlocks blocks(unedited_.vocabulary(), cases);
    for (std::size_t block = 0; block < possible.size(); ++block) {
      possible[block] = EvaluateBlock(unedited_, blocks.block(block)).concepts[*assumptions];
    }
    return possible;
  }

  // Keeps the best of these cases, and of the earlier ones.
  void Try(std::vector<Record> cases) {
    if (cases.empty() || effort_.stop().stop_requested()) return;
    const std::vector<const Record*> pointers = PointersTo(cases);
    const Vote vote(committee_, pointers);
    const Tally tally(vote);
    const std::vector<double> information = tally.Information(slip_rate_);
    const std::vector<Tally::Doubt> doubts = tally.Doubts();
    std::vector<Word> open = Possible(pointers);
    for (std::size_t lane = 0; lane < cases.size(); ++lane) {
      if (!HasLane(open, lane) || information[lane] <= 0) continue;
      const double worth = worth_(cases[lane]);
      if (worth == 0) {
        open[lane / kWordBits] &= ~LaneBit(lane);
        if (barred_.size() < options_.cases_tried) barred_.push_back(std::move(cases[lane]));
        continue;
      }
      has_question_ |= doubts[lane].seen > options_.probe_doubt || doubts[lane].unseen > 0;
      best_.emplace_back(information[lane] * worth, std::move(cases[lane]));
    }
    for (std::size_t member = 0; member < heard_.size(); ++member) {
      for (std::size_t block = 0; block < open.size(); ++block) {
        if ((vote.Dissent(member)[block] & open[block]) != 0) heard_[member] = true;
      }
    }
    std::ranges::stable_sort(best_, std::greater(), &std::pair<double, Record>::first);
    best_.erase(std::unique(best_.begin(), best_.end()), best_.end());
    constexpr std::size_t kKeptPerQuestion = 32;
    best_.resize(std::min(best_.size(), kKeptPerQuestion * (1 + situation_.questions_wanted)));
  }

  const Situation& situation_;
  const Options& options_;
  const Committee& committee_;
  const Theory& unedited_;
  double slip_rate_;
  const Worth& worth_;
  Effort& effort_;
  Random& random_;
  CaseMaker maker_;
  std::unique_ptr<CaseSolver> solver_;
  std::size_t first_size_ = 0;
  std::vector<Record> anchors_;                  // Cases that came from outside.
  std::vector<std::pair<double, Record>> best_;  // With their scores, the highest first.
  std::vector<Record> barred_;                   // In doubt, but not to be asked.
  std::vector<bool> heard_;  // By member: it has disagreed on a case that may be asked.
  bool has_question_ = false;
};

}  // namespace

std::vector<const Record*> PointersTo(std::span<const Record> records) {
  std::vector<const Record*> pointers;
  pointers.reserve(records.size());
  for (const Record& record : records) pointers.push_back(&record);
  return pointers;
}

std::vector<Record> MakeUpCases(const Situation& situation, const Committee& committee,
                                double slip_rate, const Worth& worth, Effort& effort,
                                Random& random) {
  return CaseSearch(situation, committee, slip_rate, worth, effort, random).Run();
}

}  // namespace emend
