#pragma once

#include "engine/learn/learner.h"

namespace emend {

// For one output that is an exclusive or of inputs. With D inputs to toggle it asks at most D + 2
// equivalence questions and 1 + D ceil(log2 n) membership questions.
Learner ParityLearner();

}  // namespace emend
