#pragma once

#include "engine/learn/learner.h"

namespace emend {

// For one output in which no input occurs twice, and a target that comes from it by deletions. For
// k constant subformulas it asks k + 1 equivalence and at most 12 k log2 n membership questions.
Learner ReadOnceLearner();

// The same with every question of the paper's algorithm, also those that earlier answers settle.
Learner PlainReadOnceLearner();

}  // namespace emend
