#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "tests/support/conversation.h"

// Small rules and shorthands that the session tests share.

namespace emend {

inline constexpr std::string_view kCup =
    "cup := concave & white & flat & light & (handle | narrow & foam)\n";
inline constexpr std::string_view kRightCup =
    "cup := concave & flat & light & (handle | narrow & foam)\n";

inline const Label kYes = {Truth::kTrue};
inline const Label kNo = {Truth::kFalse};

inline Settings Using(std::string algorithm, int max_questions = 0) {
  return {.algorithm = std::move(algorithm), .max_questions = max_questions};
}

inline const Question& Pending(Conversation& talk) { return talk.Think().question.value(); }

inline const Case& AskedCase(Conversation& talk) {
  return std::get<MembershipQuery>(Pending(talk).query).input;
}

inline void AnswerHonestly(Conversation& talk, int times = 1) {
  for (int i = 0; i < times; ++i) talk.Say(talk.HonestAnswer(Pending(talk)));
}

inline command::Import ImportOf(Example example) { return {{{std::move(example), {}}}, {}}; }

inline std::string Reason(const Decision& decision) {
  return decision.refusal ? decision.refusal->reason : "";
}

}  // namespace emend
