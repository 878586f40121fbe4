#pragma once

#include <map>
#include <string>
#include <string_view>

#include "emend/error.h"
#include "emend/v1/service.pb.h"

namespace emend::client {

// Whoever knows what the rules should say. All calls come from the thread that called Revise or
// Resume, and may take as long as they like. An error ends the run, and leaves the session as it
// is.
class Oracle {
 public:
  virtual ~Oracle() = default;

  // Answers `session.question()`; the library fills in the question's id. No question comes twice
  // unless its answer was refused. An oracle that has changed the session instead, say by an undo,
  // returns an empty answer to get the question as it now stands.
  virtual ErrorOr<v1::Answer> Ask(const v1::Session& session) = 0;

  // Comes first, and only this session has the signature and the setup.
  virtual ErrorOr<void> Begin(const v1::Session& /*session*/) { return {}; }

  // What became of the latest answer. By default a refusal ends the run, unless it is a lost race.
  virtual ErrorOr<void> Hear(const v1::Receipt& receipt);

  // The session is STUCK. Return true after changing it, to go on.
  virtual ErrorOr<bool> Unstick(const v1::Session& /*session*/) { return false; }
};

// Whether an answer was refused only because somebody else answered or changed the session first.
bool IsLostRace(const v1::Error& refusal);

bool Holds(const v1::Case& input, std::string_view boolean_input);

// The answers. Labels are by output name: Labelled({{"cup", true}}).
v1::Answer Labelled(const std::map<std::string, bool>& label);
v1::Answer Counterexample(v1::Case input, const std::map<std::string, bool>& label);
v1::Answer Accepted(bool proved = false);
v1::Answer DontKnow();

}  // namespace emend::client
