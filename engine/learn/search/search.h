#pragma once

#include "engine/learn/learner.h"

namespace emend {

// The general learner. It finds the cheapest repairs that fit every fact. While they disagree it
// asks the case that splits them most evenly, and once they agree it proposes one.
//
// Each question is worked out afresh from the evidence. A waiting session therefore holds no
// solver, and bringing one back costs a single pause however long it has run.
Learner SearchLearner();

}  // namespace emend
