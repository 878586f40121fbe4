#pragma once

#include <span>
#include <string_view>

#include "engine/text/formula_plan.h"
#include "engine/text/patch.h"

namespace emend {

// A file that is being edited.
struct Manuscript {
  std::string_view text;
  const Theory& theory;
  const Layout& layout;
  const Speller& speller;
};

// The patches that carry out the plans for a rule's formula, and touch nothing else.
Patches PatchFormula(const Manuscript& manuscript, const Rule& rule,
                     std::span<const NodePlan> plans);

}  // namespace emend
