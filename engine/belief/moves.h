#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/belief/bits.h"
#include "engine/belief/sites.h"

namespace emend {

// One more edit to an edited theory, with its price.
struct Move {
  std::uint32_t site = 0;
  Literal literal;             // Its condition as it acts, unless it has a body.
  std::uint32_t body = kNone;  // A position in Moves::bodies.
  float bits = 0;              // To name it.
  float gain = 0;              // The bits that it saves on cases that were wrong.
  float loss = 0;              // The bits that it costs on cases that were right.
  // The logarithm of the posterior odds of the edits that it stands for: itself, or if it was
  // sampled, its share of all the edits that it was sampled from.
  float log_odds = 0;
  std::uint32_t fixed_count = 0;
  std::uint32_t broken_count = 0;
  std::uint64_t fixed_key = 0;  // Tells which lanes it puts right.

  Word fixed_lanes = 0;  // Those of all blocks, laid over each other.

  float saving() const { return gain - loss - bits; }
  void NoteFixed(std::uint32_t block, Word lanes) {
    fixed_key += LanesKey(block, lanes);
    fixed_lanes |= lanes;
  }
};

struct Moves {
  Conjunction BodyOf(const Move& move) const {
    return move.body == kNone ? Conjunction{move.literal} : bodies[move.body];
  }
  Edit EditOf(const EditPrior& prior, const Move& move) const {
    return prior.EditAt(prior.sites()[move.site], BodyOf(move));
  }

  std::vector<Move> all;
  std::vector<Conjunction> bodies;
  double log_odds = kNever;  // Of all the helpful ones together.
};

// Lanes of one block that gain or lose the same number of bits if an edit at some site flips them.
struct Exposure {
  Word Value(Literal literal) const {
    // It has no branch, which the processor could not foresee.
    return words[static_cast<int>(literal.kind)][literal.id] ^ -Word{literal.negated};
  }
  Word Holds(const Condition& condition) const {
    Word listed = 0;
    for (const AtomId atom : condition.more_values) listed |= Value(Literal::OfAtom(atom));
    const Word first = Value(condition.literal);
    return condition.literal.negated ? first & ~listed : first | listed;
  }
  Word Flipped(Word condition) const { return (condition & if_true) | (~condition & if_false); }
  float BitsOf(Word lanes) const { return bits * static_cast<float>(std::popcount(lanes)); }

  std::array<const Word*, 3> words{};  // By a literal's kind and its id.
  Word if_true = 0;
  Word if_false = 0;
  float bits = 0;  // Positive for gains and losses alike.
  std::uint32_t block = 0;
};

// All that pricing an edit at one site takes.
struct Exposures {
  std::vector<Exposure> gains;
  std::vector<Exposure> losses;
};

}  // namespace emend
