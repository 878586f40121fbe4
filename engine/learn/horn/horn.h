#pragma once

#include "engine/learn/learner.h"

namespace emend {

// For Horn constraints and any Horn target. Its questions grow with the number of wrong and missing
// clauses, and hardly with the number of right ones. With w wrong clauses, d missing ones and n
// inputs it asks at most w + d(3n + 3) + 1 equivalence questions, and usually one or two an edit.
Learner HornLearner();

}  // namespace emend
