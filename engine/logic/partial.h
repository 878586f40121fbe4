#pragma once

#include "engine/logic/table.h"
#include "engine/logic/theory.h"

namespace emend {

// The label of a row in Kleene's logic: an output is unknown if it hangs on a missing cell.
Label EvaluatePartial(const Theory& theory, const Row& row);

enum class RowVerdict { kRight, kWrong, kUndecided };

// Wrong if some output is; or else undecided if a labelled output is unknown.
RowVerdict Judge(const Theory& theory, const Row& row);

}  // namespace emend
