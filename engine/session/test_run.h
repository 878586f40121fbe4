#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <deque>
#include <stop_token>
#include <vector>

#include "engine/session/history.h"

namespace emend {

// Tests one repair on generated cases. Its tests are a sequence of distinct cases that depends on
// the repair and the seed alone, so a batch is known by its stretch of that sequence, and the tests
// that pass need not be stored. It must be dropped once the history's past is rewritten.
class TestRun {
 public:
  struct Step {
    std::int64_t survived = 0;
    bool passed_every_case = false;  // No more cases can be generated, and all of them passed.
    // None once the repair has survived enough tests, or there are no more.
    std::vector<Question> questions;
  };

  TestRun(const History& history, Hypothesis repair);

  std::uint64_t digest() const { return digest_; }

  // The next questions on the way to `wanted` tests, with at most `most_cases` cases in all. If a
  // stop is requested, the step means nothing.
  Step Advance(std::int64_t wanted, std::int64_t most_cases, const std::stop_token& stop);

 private:
  // Null if the sequence ends before it. Positions before `first_` are forgotten.
  const Record* At(std::int64_t position, const std::stop_token& stop);
  void Forget(std::int64_t end);
  void Generate();

  const History& history_;
  const Hypothesis repair_;
  const Theory revised_;
  const std::uint64_t digest_;
  std::int64_t first_ = 0;     // The position of the first of `tests_`.
  std::int64_t answered_ = 0;  // Batches have covered all the positions before this one.
  std::deque<Record> tests_;
  absl::flat_hash_set<std::uint64_t> seen_;
  std::uint64_t rounds_ = 0;
  bool exhausted_ = false;
};

}  // namespace emend
