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

// Facts or rows, by number.
struct Witnesses {
  // Those that a theory gets wrong, in ascending order.
  std::function<std::vector<std::uint32_t>(const Theory&)> wrong_in;
  std::function<std::string(std::uint32_t)> name;
};

// A repair as the user sees it, with no basis yet. Each edit names a few witnesses that call for
// it.
Result Report(const Subject& subject, const std::string& algorithm, const Repair& repair,
              const Witnesses& witnesses);
// The same with the ledger's facts.
Result Report(const Ledger& ledger, const std::string& algorithm, const Repair& repair);

}  // namespace emend
