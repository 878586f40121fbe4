#pragma once

#include <stop_token>

#include "engine/learn/horn/editor.h"
#include "engine/learn/learner.h"

namespace emend {

enum class Prefer {
  kFewerEdits,  // Deletions alone, unless other edits make a shorter list.
  kDeletions,   // Deletions alone wherever they are enough.
};

// A short list of edits that is equivalent to a learnt theory, found without a question. Where
// deletions are enough it is no longer than the fewest deletions, or else a note says so.
Repair ShortestRepair(const HornEditor& editor, const HornChanges& learnt, Prefer prefer,
                      const std::stop_token& stop);

}  // namespace emend
