#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/query/fact.h"
#include "engine/text/document.h"

namespace emend {

// How far a result is known to be right. kNone marks the best so far of an unfinished session.
enum class Basis : std::uint8_t { kNone, kProved, kAccepted, kProbed, kExamples };

struct ReportedEdit {
  EditKind kind = EditKind::kDeleteCondition;
  int line = 0;
  std::string text;
  std::vector<std::string> facts;  // Those that call for it: "f3", or "row 12" of a table.

  bool operator==(const ReportedEdit&) const = default;
};

// Rows are named by their lines.
struct FitReport {
  int rows = 0;
  int errors_before = 0;
  int errors_after = 0;
  std::vector<int> misfit_rows;
  std::vector<int> undecided_rows;
  int folds = 0;
  int held_out_errors = 0;

  bool operator==(const FitReport&) const = default;
};

// It is stored, so it holds text, and no id that a later release's parser might give differently.
struct Result {
  Basis basis = Basis::kNone;
  std::string algorithm;
  std::vector<ReportedEdit> edits;
  std::vector<Hunk> diff;
  std::string revised_text;
  std::vector<FactId> assumed;
  std::vector<std::vector<ReportedEdit>> alternatives;
  std::vector<std::string> notes;
  std::optional<FitReport> fit;

  bool operator==(const Result&) const = default;
};

}  // namespace emend
