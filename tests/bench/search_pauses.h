#pragma once

namespace emend {

// The pauses of `search`, and how soon it stops when it is told to.
void ReportSearchPauses();

}  // namespace emend
