#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "engine/belief/effort.h"
#include "engine/belief/moves.h"

namespace emend {

// Finds the few conditions that are worth writing at a site, among thousands. They pass through
// loops without branches, one exposure at a time. Use one sieve for one evaluation only.
class ChoiceSieve {
 public:
  // What an edit has to do.
  struct Demands {
    int fewest_fixed = 1;    // At 0 it must put no case right.
    int least_net = kNoNet;  // The cases that it puts right, less those that it breaks.
    float least_saving = 0;
  };
  static constexpr int kNoNet = -(1 << 30);

  // As much of a Move as it takes to rule it out.
  struct Sifted {
    Literal literal;  // As it acts.
    float bits = 0;   // Without the site's.
    float gain = 0;
    float loss = 0;
    int fixed_count = 0;
    int broken_count = 0;

    float saving() const { return gain - loss - bits; }
  };

  explicit ChoiceSieve(Effort& effort) : effort_(effort) {}

  // If nothing can break, the result may include some that save too little. It lasts until the next
  // call.
  std::span<const Sifted> Sift(const EditPrior& prior, const Site& site, const Exposures& exposures,
                               Demands demands);

 private:
  const std::vector<Sifted>& Fixing(const EditPrior& prior, const Site& site,
                                    std::span<const Exposure> gains, int fewest);

  Effort& effort_;
  // Many sites have the same choices and bear on the same wrong cases. The key is a digest of
  // those.
  absl::flat_hash_map<std::uint64_t, std::vector<Sifted>> shared_;
  std::vector<Sifted> unshared_;
  std::vector<Sifted> left_;
};

}  // namespace emend
