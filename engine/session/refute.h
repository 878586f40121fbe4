#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/query/evidence.h"
#include "engine/session/result.h"
#include "engine/session/subject.h"

namespace emend {

// The oldest facts about clauses that a theory gets wrong. A theory that is not Horn has no say.
std::vector<FactId> WrongClauses(const Theory& theory, const Evidence& evidence,
                                 std::size_t at_most);

// The oldest facts of either kind that a theory gets wrong.
std::vector<FactId> WrongFacts(const Theory& theory, const Evidence& evidence, std::size_t at_most);

// A stored result's theory, read back from its text, with the session's atoms and outputs.
Expected<Theory> ReadBack(const Subject& subject, const Result& result);

bool IsRefuted(const Subject& subject, const Result& result, const Evidence& evidence);

}  // namespace emend
