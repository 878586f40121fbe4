#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/logic/encoding.h"
#include "engine/model/domain.h"
#include "engine/model/random.h"

namespace emend {

// Makes up cases at random, with a value from each region that a vocabulary's atoms tell apart.
// They keep to declared ranges, but may break an assumption.
class CaseMaker {
 public:
  // Which value stands for a region of numbers.
  enum class Numbers : std::uint8_t {
    kRound,  // The one that a person would write.
    kAny,    // That, or one at either end, or any between.
  };

  // The vocabulary must outlive it.
  CaseMaker(const Vocabulary& vocabulary, Numbers numbers);

  // The share of flags that are true differs from case to case.
  Record Make(Random& random) const;
  // Gives an input a new value, which may happen to be the old one.
  void Change(Record& record, InputId input, Random& random) const;
  // The record with this many changes.
  Record Near(Record record, std::size_t changes, Random& random) const;
  // Gives each missing input a value.
  Record Complete(Record record, Random& random) const;
  // A record in which just these atoms hold, with the values of `near` wherever they do.
  Record Decode(const Case& atoms, Record near, Random& random) const;

  // The nearest case in which these literals, which are atoms, hold. An input of which they ask too
  // much stays as it is.
  Record Meeting(std::span<const Literal> literals, Record near, Random& random) const;

 private:
  Value AnyValue(InputId input, Random& random) const;
  Value ValueIn(InputId input, const Partition::Region& region, Random& random) const;

  const Vocabulary& vocabulary_;
  Numbers numbers_;
  std::vector<Partition> partitions_;            // By input, and empty for a flag.
  std::vector<std::vector<std::size_t>> usual_;  // By input: the regions to draw from.
  std::vector<Range> ranges_;
};

}  // namespace emend
