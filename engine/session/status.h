#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/query/query.h"
#include "engine/session/event.h"
#include "engine/session/result.h"

namespace emend {

//                  +-------------- any change to the evidence, or a restart --------------+
//                  v                                                                      |
//   create -> kComputing -> kWaiting, kSucceeded, kStuck or kFailed ----------------------+
//
// Cancelling leads from any state but kSucceeded to kCancelled, which only a restart leaves.
enum class State : std::uint8_t { kComputing, kWaiting, kSucceeded, kStuck, kCancelled, kFailed };

// A query that the evidence cannot answer.
struct Question {
  std::string id;  // Epoch, digest and attempt.
  std::variant<MembershipQuery, EquivalenceQuery, DerivationQuery> query;
  std::optional<FactId> confirms;
  bool probe = false;

  QuestionKind kind() const;
};

struct Trouble {
  std::string reason;  // Stable: see Trouble in session.proto.
  std::string message;
  std::vector<FactId> facts;

  bool operator==(const Trouble&) const = default;
};

struct Status {
  State state = State::kComputing;
  std::string algorithm;
  std::string algorithm_reason;
  Revision best;  // The best theory so far.
  std::optional<Question> question;
  std::shared_ptr<const Result> result;  // Also when stuck, with no basis.
  std::optional<Trouble> trouble;
};

struct QuestionCounts {
  int membership = 0;
  int equivalence = 0;
  int derivation = 0;
  int hint = 0;

  int& Of(QuestionKind kind);
  int total() const { return membership + equivalence + derivation + hint; }
  bool operator==(const QuestionCounts&) const = default;
};

}  // namespace emend
