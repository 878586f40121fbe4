#pragma once

#include <string>
#include <vector>

#include "engine/learn/learner.h"
#include "engine/session/subject.h"

namespace emend {

struct Stage {
  const Learner* learner = nullptr;
  std::string reason;  // Why this one.
};

// The learners to run, each only if the one before it is stuck. A named learner is a plan of one.
using Plan = std::vector<Stage>;

// Fails on bad settings, and on a learner that cannot take the file.
Expected<Plan> MakePlan(const Subject& subject, const Settings& settings);

}  // namespace emend
