#pragma once

#include <stop_token>

#include "engine/logic/solver.h"
#include "engine/logic/theory.h"

namespace emend {

struct Comparison {
  enum class Verdict { kEquivalent, kDifferent, kUndecided };

  Verdict verdict = Verdict::kUndecided;
  Case witness;  // If different: a case that they label differently, with few atoms set.
};

// Compares two theories on the cases that the first allows. They must share a vocabulary (see
// Theory::Over) and have the same output names, in any order.
Comparison Compare(const Theory& first, const Theory& second, std::stop_token stop = {},
                   int max_conflicts = Solver::kNoLimit);
// The same on the cases that `bounds` allows. Revisions of a theory are compared within that
// theory, since an edit may change a name that an assumption uses.
Comparison CompareWithin(const Theory& bounds, const Theory& first, const Theory& second,
                         std::stop_token stop = {}, int max_conflicts = Solver::kNoLimit);
// The same on the cases that both allow.
Comparison CompareWhereBothApply(const Theory& first, const Theory& second);
// False if their assumptions are shown to leave no case, on which any theories would agree.
bool ShareACase(const Theory& first, const Theory& second);

}  // namespace emend
