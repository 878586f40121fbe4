#pragma once

#include <optional>

#include "engine/learn/learner.h"
#include "engine/learn/search/edit_space.h"

namespace emend {

// A long new rule has too many rivals to sample, and a counterexample says little about it. So its
// conditions are found one at a time, by halving the distance from a case that needs the rule to
// one that it must spare. Returns the next such case, or nothing once every spared case lacks a
// condition that is known to matter.
std::optional<MembershipQuery> BisectNewRule(const EditSpace& space, const Evidence& evidence,
                                             const Revision& repair);

}  // namespace emend
