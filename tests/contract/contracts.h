#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "tests/contract/exercises.h"

namespace emend {

struct Bounds {
  std::size_t equivalence = 0;
  std::size_t others = 0;
};

// What a learner promises, and the exercises on which it is held to that.
struct Contract {
  std::string learner;
  std::vector<Exercise> (*small)();
  Exercise (*seeded)(std::uint64_t seed);
  // For an honest oracle. The distance is that of the exercise, if it has one.
  Bounds (*bounds)(const Theory& initial, const Theory& target, std::size_t distance);
  // A file over a, b and c that is set against every function, in its class or not. Empty if no
  // oracle could answer for those outside.
  std::string against_anything;
  // A slow learner does only every so-manyth of those functions, and of the runs with a slip.
  std::size_t stride = 1;
};

// One for every learner in the registry.
const std::vector<Contract>& AllContracts();

inline void PrintTo(const Contract& contract, std::ostream* out) { *out << contract.learner; }

}  // namespace emend
