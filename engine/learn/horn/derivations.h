#pragma once

#include "engine/learn/learner.h"

namespace emend {

// Two learners for any Horn target, which ask about clauses and not about cases. Let D count the
// user's wrong clauses, and the target's clauses that the right ones do not imply. Both ask at most
// D + 1 equivalence questions.

// Angluin's NIHL. Over n inputs it asks at most D(n + 2) derivation questions.
Learner DerivationsLearner();

// Her IHL, which asks for a hint when a clause is implied in several steps. It asks at most
// D(2n + 3) questions besides those of equivalence, and far fewer if the hints are good.
Learner HintsLearner();

}  // namespace emend
