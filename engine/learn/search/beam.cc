#include "engine/learn/search/beam.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "engine/learn/search/neighbourhood.h"
#include "engine/learn/search/new_rules.h"

namespace emend {
namespace {

// The beam's width is halved each time this much work is done.
constexpr std::size_t kWorkPerHalving = 60'000'000;
constexpr std::size_t kNarrowWidth = 2;
// New rules are costly to grow, so only the best few attempts of a cost get them.
constexpr std::size_t kGrowers = 3;
// Revisions that are wrong in the same places may still differ in what can be added to them.
constexpr int kLookalikes = 2;

// The best moves of one cost, one for each effect.
class Shortlist {
 public:
  // Returns the least gain that can still get in.
  int Offer(const Move& move, double bits, std::size_t size) {
    const Entry entry{move, bits};
    const auto twin = std::ranges::find(entries_, move.effect,
                                        [](const Entry& each) { return each.move.effect; });
    if (twin == entries_.end() || entry < *twin) {
      if (twin != entries_.end()) entries_.erase(twin);
      entries_.insert(std::upper_bound(entries_.begin(), entries_.end(), entry), entry);
      entries_.resize(std::min(entries_.size(), size));
    }
    return entries_.size() < size ? std::numeric_limits<int>::min() : entries_.back().move.gain;
  }

  struct Entry {
    Move move;
    double bits = 0;

    bool operator<(const Entry& other) const {
      return std::pair(-move.gain, bits) < std::pair(-other.move.gain, other.bits);
    }
  };
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

class Beam {
 public:
  Beam(const EditSpace& space, const Sample& sample, const BeamOptions& options,
       const std::stop_token& stop)
      : space_(space),
        sample_(sample),
        options_(options),
        stop_(stop),
        max_cost_(options.max_cost) {}

  BeamResult Run() && {
    waiting_[0].emplace_back();
    int least_error = std::numeric_limits<int>::max();
    int cost_at_least_error = 0;
    while (!waiting_.empty() && !stop_.stop_requested()) {
      auto level = waiting_.extract(waiting_.begin());
      if (level.key() > max_cost_) break;
      const std::size_t first = kept_.size();
      Sift(std::move(level.mapped()));
      if (first < kept_.size() && kept_[first].error < least_error) {
        least_error = kept_[first].error;
        cost_at_least_error = level.key();
      }
      // A long new rule may be waiting well beyond the costs that have shown no progress.
      if (level.key() - cost_at_least_error > options_.patience) DropAllFrom(least_error);
    }
    return {std::move(kept_), work_ >= options_.max_work};
  }

 private:
  std::size_t width() const {
    return std::max(options_.width >> std::min(work_ / kWorkPerHalving, kWordBits - 1),
                    kNarrowWidth);
  }

  void DropAllFrom(int error) {
    for (auto& [cost, attempts] : waiting_) {
      std::erase_if(attempts, [&](const Attempt& attempt) { return attempt.error >= error; });
    }
  }

  // Keeps and extends the best attempts of one cost. Of those that fit, it keeps more.
  void Sift(std::vector<Attempt> attempts) {
    std::ranges::stable_sort(attempts, {}, [](const Attempt& attempt) {
      return std::tuple(attempt.error, attempt.revision.size(), attempt.bits);
    });
    std::size_t rank = 0;
    for (Attempt& attempt : attempts) {
      if (rank >= width() || stop_.stop_requested()) break;
      if (attempt.error > 0 && attempt.cost >= max_cost_ && rank > 0) break;
      if (!seen_.insert(DigestOf(attempt.revision)).second) continue;
      const Sketch sketch(space_, attempt.revision);
      Scorecard score(sketch.theory(), sample_);
      work_ += sketch.theory().nodes().size() * (score.block_count() + kCopyWork);
      if (score.error() > 0 && ++lookalikes_[score.signature()] > kLookalikes) continue;
      attempt.error = score.error();
      attempt.misfits = score.misfits();
      if (attempt.error == 0) max_cost_ = attempt.cost;
      const bool promising = !options_.promising || options_.promising(attempt);
      if (promising && attempt.cost < max_cost_ && work_ < options_.max_work)
        Extend(attempt, sketch, score, rank);
      kept_.push_back(std::move(attempt));
      ++rank;
    }
  }

  void Extend(const Attempt& attempt, const Sketch& sketch, Scorecard& score, std::size_t rank) {
    const int budget = options_.unit_costs ? kAnyCost : max_cost_ - attempt.cost;
    std::map<int, Shortlist> shortlists;
    const auto consider = [&](const Move& move, int cost) {
      Shortlist& shortlist = shortlists[options_.unit_costs ? 1 : cost];
      return shortlist.Offer(move, space_.Bits(move.edit), width());
    };
    for (const ConceptId id : score.Suspects()) {
      if (stop_.stop_requested() || work_ >= options_.max_work) break;
      const Influence influence = score.InfluenceOf(id);
      work_ += score.block_count() * sketch.theory().concepts().size();
      if (!influence.can_fix_any) continue;
      Neighbourhood neighbourhood(sketch, score, id, influence);
      if (options_.edits_to_rules) {
        neighbourhood.ForEachHelpful(budget, consider, [&] {
          return stop_.stop_requested() || work_ + neighbourhood.work() >= options_.max_work;
        });
      }
      NewRules rules(sketch, score, id, influence);
      if (options_.new_rules && rank < kGrowers) {
        for (const Move& move : rules.Grow(budget)) consider(move, space_.Cost(move.edit));
        if (const auto rule = rules.ShortestFitting(budget)) {
          consider({*rule, score.error(), id}, space_.Cost(*rule));
        }
      }
      work_ += neighbourhood.work() + rules.work() +
               score.block_count() * sketch.theory().nodes().size();
    }
    for (const auto& [cost, shortlist] : shortlists) {
      for (const auto& [move, bits] : shortlist.entries()) {
        Queue({With(attempt.revision, move.edit), attempt.cost + cost, attempt.bits + bits, 0,
               attempt.error - move.gain});
      }
    }
    if (options_.bundles) QueueBundles(attempt);
  }

  void QueueBundles(const Attempt& attempt) {
    for (const Bundle& bundle : options_.bundles(attempt.revision)) {
      if (stop_.stop_requested()) return;
      Attempt next{attempt.revision, attempt.cost + bundle.cost, attempt.bits + bundle.bits};
      for (const Edit& edit : bundle.edits) next.revision = With(std::move(next.revision), edit);
      const Theory theory = Apply(space_.theory(), next.revision);
      const Scorecard score(theory, sample_);
      work_ += theory.nodes().size() * (score.block_count() + kCopyWork);
      next.error = score.error();
      Queue(std::move(next));
    }
  }

  void Queue(Attempt attempt) {
    if (attempt.error == 0) max_cost_ = std::min(max_cost_, attempt.cost);
    if (attempt.cost <= max_cost_) waiting_[attempt.cost].push_back(std::move(attempt));
  }

  static constexpr int kAnyCost = std::numeric_limits<int>::max();
  static constexpr std::size_t kCopyWork = 8;  // Copying a node, in evaluations of one.

  const EditSpace& space_;
  const Sample& sample_;
  const BeamOptions& options_;
  const std::stop_token& stop_;
  int max_cost_;
  std::map<int, std::vector<Attempt>> waiting_;  // By cost, with their predicted errors.
  std::vector<Attempt> kept_;
  std::set<std::uint64_t> seen_;
  std::map<std::uint64_t, int> lookalikes_;
  std::size_t work_ = 0;
};

}  // namespace

BeamResult BeamSearch(const EditSpace& space, const Sample& sample, const BeamOptions& options,
                      const std::stop_token& stop) {
  return Beam(space, sample, options, stop).Run();
}

}  // namespace emend
