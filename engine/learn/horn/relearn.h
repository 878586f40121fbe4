#pragma once

#include "engine/learn/learner.h"

namespace emend {

// Two learners that set the user's Horn rules aside, once those prove wrong, and learn the target
// anew. Their questions grow with the number of rules, however few of them are wrong.

// For a target that comes from the m rules by e deletions: at most m(3m + e + 2) + 2 equivalence
// and 2m^2(m + 1)(2m + e + 1) membership questions.
Learner HornDeletionsLearner();

// For any Horn target, of k clauses over n inputs: at most k(2n + 2) + 2 equivalence and
// k^2(n + 1) membership questions.
Learner HornScratchLearner();

}  // namespace emend
