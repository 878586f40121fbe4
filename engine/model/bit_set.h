#pragma once

#include <absl/container/inlined_vector.h>

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emend {

using Word = std::uint64_t;
inline constexpr std::size_t kWordBits = 64;
inline constexpr Word kAllOnes = ~Word{0};

constexpr std::size_t WordsFor(std::size_t bits) { return (bits + kWordBits - 1) / kWordBits; }

// A set of numbers below a fixed size. Both sides of an operator must have the same size.
class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(std::size_t size, bool value = false);
  static BitSet Of(std::size_t size, std::span<const std::uint32_t> members);

  std::size_t size() const { return size_; }
  std::span<const Word> words() const { return {words_.data(), words_.size()}; }

  bool operator[](std::size_t i) const { return (words_[i / kWordBits] >> (i % kWordBits)) & 1; }
  void Set(std::size_t i, bool value = true) {
    Word& word = words_[i / kWordBits];
    word = (word & ~(Word{1} << (i % kWordBits))) | (Word{value} << (i % kWordBits));
  }
  void Flip(std::size_t i) { words_[i / kWordBits] ^= Word{1} << (i % kWordBits); }

  std::size_t Count() const;
  bool Any() const;
  bool IsSubsetOf(const BitSet& other) const;
  std::vector<std::uint32_t> Members() const;

  // Visits the members in ascending order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (std::size_t w = 0; w < words_.size(); ++w) {
      for (Word rest = words_[w]; rest != 0; rest &= rest - 1) {
        visit(static_cast<std::uint32_t>(w * kWordBits + std::countr_zero(rest)));
      }
    }
  }

  BitSet& operator&=(const BitSet& other);
  BitSet& operator|=(const BitSet& other);
  BitSet& operator^=(const BitSet& other);
  BitSet& operator-=(const BitSet& other);
  friend BitSet operator&(BitSet a, const BitSet& b) { return std::move(a &= b); }
  friend BitSet operator|(BitSet a, const BitSet& b) { return std::move(a |= b); }
  friend BitSet operator^(BitSet a, const BitSet& b) { return std::move(a ^= b); }
  friend BitSet operator-(BitSet a, const BitSet& b) { return std::move(a -= b); }
  bool operator==(const BitSet&) const = default;
  std::strong_ordering operator<=>(const BitSet& other) const;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const BitSet& set) {
    return Hash::combine(std::move(hash), set.words_);
  }

 private:
  std::size_t size_ = 0;
  // Bits past the size are zero. The sets of most cases need no allocation.
  absl::InlinedVector<Word, 2> words_;
};

}  // namespace emend
