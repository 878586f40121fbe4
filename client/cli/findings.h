#pragma once

#include <string>
#include <vector>

#include "emend/v1/evidence.pb.h"
#include "engine/session/explain.h"

namespace emend::client {

// What `check` and `diff` find, for the text and the JSON alike.

// What some rules say of one output, and which of them decide it.
struct Verdict {
  std::string output;
  bool value = false;
  std::vector<RuleText> rules;
};

struct WrongRow {
  int line = 0;
  std::vector<Verdict> verdicts;  // Only of the outputs for which the row says the opposite.
  std::vector<RuleText> broken_assumptions;
};

struct CheckFindings {
  std::size_t rows = 0;
  std::vector<WrongRow> wrong;
  std::vector<int> undecided;
  std::vector<std::string> notes;
};

// The two lists have the same outputs, in the same order.
struct Difference {
  v1::Case input;
  std::vector<Verdict> first;
  std::vector<Verdict> second;
};

}  // namespace emend::client
