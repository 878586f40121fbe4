#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/model/bit_set.h"
#include "engine/model/value.h"

namespace emend {

using InputId = std::uint32_t;

// A case as a user states it: a value for each input. It knows nothing of any rule's conditions, so
// it stays valid when a repair brings in a new constant. A true-or-false value takes two bits.
class Record {
 public:
  Record() = default;
  // Every input is null. Vocabulary::EmptyRecord is usually the better start.
  explicit Record(std::size_t input_count) : true_(input_count), false_(input_count) {}

  std::size_t size() const { return true_.size(); }
  // The reference lasts until the next Set.
  const Value& operator[](InputId input) const;
  void Set(InputId input, Value value);
  // The same as Set with a true-or-false value, but quicker.
  void SetTruth(InputId input, bool truth) {
    if (!others_.empty()) return Set(input, Value::Of(truth));
    true_.Set(input, truth);
    false_.Set(input, !truth);
  }

  // The inputs that are true, those that are false, and the other values but null, by input.
  const BitSet& true_inputs() const { return true_; }
  const BitSet& false_inputs() const { return false_; }
  const std::vector<std::pair<InputId, Value>>& other_values() const { return others_; }
  bool has_missing() const;

  auto operator<=>(const Record&) const = default;

 private:
  BitSet true_;
  BitSet false_;
  std::vector<std::pair<InputId, Value>> others_;
};

void AddTo(Digest& digest, const Record& record);

}  // namespace emend
