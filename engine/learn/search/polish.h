#pragma once

#include <span>
#include <stop_token>

#include "engine/learn/learner.h"
#include "engine/learn/search/rivals.h"

namespace emend {

// Turns the accepted repair, which is the first rival, into the equivalent one with the fewest
// edits that can be found. It asks nobody: the accepted theory labels any case that it needs.
Repair Polish(const EditSpace& space, Sample sample, std::span<const Rival> rivals, bool proved,
              const std::stop_token& stop);

}  // namespace emend
