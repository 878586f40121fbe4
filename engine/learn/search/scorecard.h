#pragma once

#include <cstdint>
#include <vector>

#include "engine/logic/sample.h"

namespace emend {

// Lanes of one block in which flipping a concept would lower the error by one, or raise it.
struct Stake {
  std::uint32_t block = 0;
  Word fixes = 0;
  Word breaks = 0;
};

// What flipping one concept would do. An edit changes a single concept directly, so this prices
// every edit to its rules exactly, with no further evaluation.
struct Influence {
  std::vector<Stake> stakes;
  // For each block, where the concept must flip for no case to be wrong, and where it must not.
  std::vector<Word> must_flip;
  std::vector<Word> must_stay;
  bool can_cure_all = true;
  bool can_fix_any = false;
};

// How a theory does on a sample. Both must outlive it.
class Scorecard {
 public:
  Scorecard(const Theory& theory, const Sample& sample);

  std::size_t block_count() const { return values_.size(); }
  const Values& values(std::size_t block) const { return values_[block]; }
  Word Value(Literal literal, std::size_t block) const {
    return LiteralValue(literal, sample_.atoms(block), values_[block]);
  }

  // The number of wrong cases.
  int misfits() const { return misfits_; }
  // With several outputs, this also counts each wrong one, so that half a cure shows as progress.
  int error() const { return error_; }
  // Equal for theories that are wrong in the same places.
  std::uint64_t signature() const { return signature_; }

  // The concepts on which a wrong output depends; if none is wrong, those on which any does.
  std::vector<ConceptId> Suspects() const;
  Influence InfluenceOf(ConceptId id);

 private:
  Word WrongOutput(std::size_t block, std::size_t output, const Values& values) const;
  void Propagate(ConceptId flipped, std::size_t block);

  const Theory& theory_;
  const Sample& sample_;
  std::vector<Values> values_;
  std::vector<Word> wrong_;
  BitSet wrong_outputs_;
  int misfits_ = 0;
  int error_ = 0;
  std::uint64_t signature_ = 0;

  // For InfluenceOf, made on first use.
  std::vector<std::vector<std::uint32_t>> users_;  // By concept: places in the evaluation order.
  Values scratch_;
};

}  // namespace emend
