#pragma once

#include <span>
#include <vector>

#include "engine/logic/evaluate.h"

namespace emend {

// Sets, for each node of a concept's rules, the lanes in which flipping that node alone would flip
// the concept. `pivotal` has a word for each node of the theory.
void FindPivotalNodes(const Theory& theory, ConceptId id, const Values& values,
                      std::span<Word> pivotal);

// A few atoms on which the outputs hang in this case: those with an occurrence that is pivotal all
// the way up. Atoms that hold come first.
std::vector<AtomId> PivotalAtoms(const Theory& theory, const Case& input, std::size_t at_most);

}  // namespace emend
