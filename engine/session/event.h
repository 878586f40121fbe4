#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "engine/query/fact.h"
#include "engine/session/result.h"
#include "engine/session/specification.h"

namespace emend {

// A session is its specification and a list of these events. Each records an effect, never a
// learner's insides, so any release can replay them without running a learner.

enum class QuestionKind : std::uint8_t { kMembership, kEquivalence, kDerivation, kHint };

// The effects that a reply can have.
namespace effect {

// A new fact, or more about a known case or clause.
struct Learned {
  Finding finding;
  Source source = Source::kAnswer;
  bool incomplete = false;  // As in Fact.
};
// A doubted fact was asked again. "Don't know" withdraws what it said.
struct Reasked {
  FactId fact = 0;
  Finding finding;
};
// A counterexample contradicts this fact.
struct Disputed {
  FactId fact = 0;
};
// The hypothesis with this digest was accepted or, with no basis, could not be judged.
struct Judged {
  std::uint64_t hypothesis = 0;
  Basis basis = Basis::kNone;
};
// A "counterexample" that was none.
struct Refused {
  std::string why;
};

}  // namespace effect

using Effect = std::variant<effect::Learned, effect::Reasked, effect::Disputed, effect::Judged,
                            effect::Refused>;

struct Replied {
  std::string question_id;
  QuestionKind kind = QuestionKind::kMembership;
  std::uint64_t answer_digest = 0;  // Tells a resent answer from a rival one.
  Effect effect;
};

struct StampedFinding {
  Finding finding;
  Stamp stamp;
};

struct Imported {
  std::vector<StampedFinding> findings;
};

struct Amended {
  FactId fact = 0;
  Finding finding;
};

struct Retracted {
  std::vector<FactId> facts;
};

struct Undone {};

struct Restarted {
  Settings settings;
};

struct Cancelled {};

struct Finished {
  Result result;
};

struct Event {
  std::variant<Replied, Imported, Amended, Retracted, Undone, Restarted, Cancelled, Finished>
      change;
  Stamp stamp;
};

}  // namespace emend
