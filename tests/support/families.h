#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// Seeded rule files with a target at most a given number of edits away. Both declare the same
// inputs, x0, x1 and so on. One edit may hide another, and a few change nothing.

namespace emend {

struct RulePair {
  std::string initial;
  std::string target;
};

struct FamilyOptions {
  std::size_t inputs = 0;
  std::size_t size = 0;  // Rules, terms or defined names. Read-once and parity do not use it.
  std::size_t edits = 0;
  bool additions = false;  // Otherwise all the edits are deletions. Parity always has both.
  std::uint64_t seed = 0;
};

// Rules of 2 to 5 conditions, a tenth of them with the head `false`. It needs 6 inputs.
RulePair HornPair(const FamilyOptions& options);
// One output with a rule for each term of 4 to 7 conditions. It needs 7 inputs.
RulePair DnfPair(const FamilyOptions& options);
// Names with 1 to 3 rules, whose conditions are inputs or earlier names. It needs 4 inputs.
RulePair LayeredPair(const FamilyOptions& options);
// A random binary tree over all the inputs, or one as deep as it can be. Only deletions.
RulePair ReadOncePair(const FamilyOptions& options);
RulePair ReadOnceChainPair(const FamilyOptions& options);
// An exclusive or of half the inputs. An edit adds or deletes an input or the constant.
RulePair ParityPair(const FamilyOptions& options);

}  // namespace emend
