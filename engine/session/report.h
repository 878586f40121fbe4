#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/learn/learner.h"
#include "engine/session/ledger.h"
#include "engine/session/result.h"

namespace emend {

// The edits in words, in the order of the file.
std::vector<ReportedEdit> Describe(const Document& document, const Revision& revision);

// The facts that a theory gets wrong, by name: a few of them, oldest first.
using NameWrongFacts = std::function<std::vector<std::string>(const Theory&)>;
inline constexpr std::size_t kFactsPerEdit = 10;

// A repair as the user sees it, with no basis yet. Each edit names the facts that would be wrong
// without it.
Result Report(const Subject& subject, const std::string& algorithm, const Repair& repair,
              const NameWrongFacts& name_wrong_facts);
// The same with the ledger's facts.
Result Report(const Ledger& ledger, const std::string& algorithm, const Repair& repair);

}  // namespace emend
