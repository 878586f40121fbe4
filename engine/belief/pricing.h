#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/belief/choice_sieve.h"
#include "engine/belief/effort.h"
#include "engine/belief/labelled_cases.h"
#include "engine/belief/moves.h"
#include "engine/model/random.h"

namespace emend {

// Prices further edits to an edited theory against the labelled cases.
class Pricing {
 public:
  // The arguments must outlive it.
  Pricing(const EditedTheory& edited, const LabelledCases& labelled, const Options& options,
          Effort& effort);

  // The edits that put some case right, but for those whose odds are negligible. If one is known to
  // save `rival` bits, it is only those that can compete with it, which are far fewer.
  Moves Helpful(std::optional<float> rival = std::nullopt);
  // The best edits that remove one cause of a wrong result in this lane. They are priced as if that
  // were enough to put it right, so that edits can be found that help only together.
  // On the way they may break so many cases like it, which further edits have to put right again.
  Moves Hopeful(std::size_t lane, std::size_t may_break);

  // Mistakes that no case has shown: the edits that put nothing right. Those whose odds are far
  // below the others' are sampled, so that there are at most about `count`.
  Moves Unseen(std::size_t count, Random& random);
  // The single mistakes that probing has yet to rule out. They are the
  // ordinary edits that no case speaks against, and those that one slip could be hiding. If
  // there are more than `count`, it is a sample whose odds are the number that each stands for.
  Moves Untested(std::size_t count, Random& random);

 private:
  using Demands = ChoiceSieve::Demands;
  struct WrongCounts {
    int all = 0;
    int firm = 0;
  };

  const std::vector<LabelledCases::Stake>& StakesAt(const Site& site);
  Exposures ExposuresAt(const Site& site);
  Exposure ExposureIn(std::uint32_t block, Evaluation::Flips flips, float bits) const;
  int FewestToFix(const Site& site, const Exposures& exposures, WrongCounts wrong) const;
  void KeepOrSample(Move move, Moves& moves);
  void AddHelpful(std::uint32_t site, const Exposures& exposures, int fewest, float least,
                  float& best, Moves& moves);
  template <typename Visit>
  void ForEachChoice(std::uint32_t site, const Exposures& exposures, Demands demands, Visit visit);

  const EditedTheory& edited_;
  const EditPrior& prior_;
  const LabelledCases& labelled_;
  const Options& options_;
  Effort& effort_;
  Evaluation evaluation_;
  std::vector<float> missed_;
  struct Peers {
    float best = 0;
    float owed = 0.5;
  };
  absl::flat_hash_map<std::uint64_t, Peers> peers_;  // By the lanes that they put right.
  ChoiceSieve sieve_;
  std::map<Evaluation::Pivot, std::vector<LabelledCases::Stake>> stakes_;
};

}  // namespace emend
