#include "engine/belief/choice_sieve.h"

#include <bit>

namespace emend {

// The choices that put enough cases right.
const std::vector<ChoiceSieve::Sifted>& ChoiceSieve::Fixing(const EditPrior& prior,
                                                            const Site& site,
                                                            std::span<const Exposure> gains,
                                                            int fewest) {
  constexpr std::size_t kMostShared = 512;
  std::vector<Sifted>* fixing = &unshared_;
  if (site.choices == Site::Choices::kAny) {
    Digest digest;
    digest.Add(std::bit_cast<std::uintptr_t>(prior.ChoicesAt(site).data())).Add(fewest);
    for (const Exposure& each : gains) {
      digest.Add(each.block).Add(each.if_true).Add(each.if_false);
      digest.Add(std::bit_cast<std::uint32_t>(each.bits));
    }
    if (const auto known = shared_.find(digest.value()); known != shared_.end())
      return known->second;
    if (shared_.size() < kMostShared) fixing = &shared_[digest.value()];
  }

  const Choice only{site.literal, 1, 0};
  const std::span<const Choice> choices =
      site.choices == Site::Choices::kFixed ? std::span(&only, 1) : prior.ChoicesAt(site);
  const bool negates = EditPrior::Acting(site, Literal()).negated;
  if (left_.size() < choices.size()) left_.resize(choices.size());
  std::ptrdiff_t count = 0;
  for (const Choice& choice : choices) {
    Sifted sifted{negates ? !choice.literal : choice.literal, choice.bits};
    for (const Exposure& exposure : gains) {
      const Word fixed = exposure.Flipped(exposure.Value(sifted.literal));
      sifted.gain += exposure.BitsOf(fixed);
      sifted.fixed_count += std::popcount(fixed);
    }
    left_[count] = sifted;
    count += static_cast<int>(fewest == 0 ? sifted.fixed_count == 0 : sifted.fixed_count >= fewest);
  }
  effort_.Spend(choices.size() * (2 + gains.size()));
  fixing->assign(left_.begin(), left_.begin() + count);
  return *fixing;
}

std::span<const ChoiceSieve::Sifted> ChoiceSieve::Sift(const EditPrior& prior, const Site& site,
                                                       const Exposures& exposures,
                                                       Demands demands) {
  std::span<const Sifted> left = Fixing(prior, site, exposures.gains, demands.fewest_fixed);
  const float least = demands.least_saving + site.bits;
  for (const Exposure& loss : exposures.losses) {
    std::size_t count = 0;
    for (Sifted sifted : left) {
      const Word broken = loss.Flipped(loss.Value(sifted.literal));
      sifted.loss += loss.BitsOf(broken);
      sifted.broken_count += std::popcount(broken);
      left_[count] = sifted;
      count += static_cast<int>(sifted.saving() >= least) &
               static_cast<int>(sifted.fixed_count - sifted.broken_count >= demands.least_net);
    }
    effort_.Spend(2 * left.size());
    left = std::span(left_).first(count);
  }
  return left;
}

}  // namespace emend
