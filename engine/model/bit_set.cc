#include "engine/model/bit_set.h"

#include <algorithm>
#include <cassert>

namespace emend {
namespace {

template <typename Operation>
void Combine(std::span<Word> left, std::span<const Word> right, Operation operation) {
  assert(left.size() == right.size());
  std::ranges::transform(left, right, left.begin(), operation);
}

}  // namespace

BitSet::BitSet(std::size_t size, bool value)
    : size_(size), words_(WordsFor(size), value ? kAllOnes : 0) {
  if (size % kWordBits != 0) words_.back() &= (Word{1} << (size % kWordBits)) - 1;
}

BitSet BitSet::Of(std::size_t size, std::span<const std::uint32_t> members) {
  BitSet set(size);
  for (const std::uint32_t member : members) set.Set(member);
  return set;
}

std::size_t BitSet::Count() const {
  std::size_t count = 0;
  for (const Word word : words_) count += std::popcount(word);
  return count;
}

bool BitSet::Any() const {
  return std::ranges::any_of(words_, [](Word word) { return word != 0; });
}

bool BitSet::IsSubsetOf(const BitSet& other) const {
  return std::ranges::equal(words_, other.words_, [](Word a, Word b) { return (a & ~b) == 0; });
}

std::vector<std::uint32_t> BitSet::Members() const {
  std::vector<std::uint32_t> members;
  ForEach([&](std::uint32_t member) { members.push_back(member); });
  return members;
}

std::strong_ordering BitSet::operator<=>(const BitSet& other) const {
  if (size_ != other.size_) return size_ <=> other.size_;
  return std::lexicographical_compare_three_way(words_.begin(), words_.end(), other.words_.begin(),
                                                other.words_.end());
}

BitSet& BitSet::operator&=(const BitSet& other) {
  Combine(words_, other.words_, [](Word a, Word b) { return a & b; });
  return *this;
}

BitSet& BitSet::operator|=(const BitSet& other) {
  Combine(words_, other.words_, [](Word a, Word b) { return a | b; });
  return *this;
}

BitSet& BitSet::operator^=(const BitSet& other) {
  Combine(words_, other.words_, [](Word a, Word b) { return a ^ b; });
  return *this;
}

BitSet& BitSet::operator-=(const BitSet& other) {
  Combine(words_, other.words_, [](Word a, Word b) { return a & ~b; });
  return *this;
}

}  // namespace emend
