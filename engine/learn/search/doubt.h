#pragma once

#include <vector>

#include "engine/logic/edit.h"
#include "engine/query/evidence.h"

namespace emend {

// `search` can fit any answer, so a wrong one shows only in how awkwardly it fits. These name the
// facts that are worth asking again, confirmed or not.

// Answers that nearly right rules would hardly give: most of many outputs are against them.
std::vector<FactId> OutlandishFacts(const Theory& theory, const Evidence& evidence);

// Facts that alone call for an edit of the repair, though several questions have been asked since.
// Those questions were about the same edit, and would have borne out a true answer.
std::vector<FactId> LoneWitnesses(const Theory& theory, const Evidence& evidence,
                                  const Revision& repair);

// How many of the latest facts are "don't know".
std::size_t DontKnowsInARow(const Evidence& evidence);

}  // namespace emend
