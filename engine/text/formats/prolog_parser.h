#pragma once

#include <string>
#include <string_view>

#include "engine/text/draft.h"

namespace emend {

// Reads propositional Prolog. A name without clauses is an input. A fact's formula is a `true` with
// an empty place. An error is that of the first faulty clause, and its message lists the others.
Expected<PlacedTheory> ParseProlog(const TextFile& file);

// As an atom in any Prolog.
std::string WritePrologName(std::string_view name, bool force_quotes);

}  // namespace emend
