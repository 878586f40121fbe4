#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/logic/bit_set.h"
#include "engine/logic/label.h"
#include "engine/logic/theory.h"

namespace emend {

// Cases laid out for evaluation 64 at a time: bit i of an atom's word in block b belongs to case
// 64 b + i, called a lane.
class CaseBlocks {
 public:
  explicit CaseBlocks(std::size_t atom_count) : atom_count_(atom_count) {}

  void Add(const Case& input);

  std::size_t size() const { return size_; }
  std::size_t block_count() const { return WordsFor(size_); }
  // One word for each atom.
  std::span<const Word> block(std::size_t b) const {
    return std::span(words_).subspan(b * atom_count_, atom_count_);
  }

 private:
  std::size_t atom_count_;
  std::size_t size_ = 0;
  std::vector<Word> words_;
};

// The value of every node and concept of a theory in 64 cases.
struct Values {
  std::vector<Word> nodes;
  std::vector<Word> concepts;
};

Values EvaluateBlock(const Theory& theory, std::span<const Word> atoms);
// Brings one concept and its nodes up to date with the concepts that it uses.
void EvaluateConcept(const Theory& theory, ConceptId id, std::span<const Word> atoms,
                     Values& values);

inline Word LiteralValue(Literal literal, std::span<const Word> atoms, const Values& values) {
  const Word plain = literal.kind == Literal::Kind::kAtom      ? atoms[literal.id]
                     : literal.kind == Literal::Kind::kConcept ? values.concepts[literal.id]
                                                               : kAllOnes;
  return literal.negated ? ~plain : plain;
}

// The lanes in which at least `threshold` of the given nodes hold.
Word AtLeast(std::uint32_t threshold, std::span<const NodeId> nodes, std::span<const Word> values);

// One case in every lane, so that a word is non-zero where its node holds.
Values EvaluateAll(const Theory& theory, const Case& input);
Label Evaluate(const Theory& theory, const Case& input);

// Whether a case may be asked about: it breaks no assumption and gives no attribute two values.
bool IsPossible(const Theory& theory, const Case& input);

}  // namespace emend
