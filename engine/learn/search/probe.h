#pragma once

#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "engine/learn/learner.h"

namespace emend {

// What a hypothesis has survived, and what that does not rule out.
struct ProbeSummary {
  std::vector<std::string> sentences;
};

// Stands in for an equivalence question that nobody can answer. It asks cases that tell the
// hypothesis from many theories one edit away at once, until none of those fits the facts, and then
// some random cases. The hypothesis must fit the evidence, on which alone the next case depends.
std::variant<MembershipQuery, ProbeSummary> NextProbe(const Problem& problem,
                                                      const Revision& hypothesis,
                                                      const std::stop_token& stop);

}  // namespace emend
