#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/io/screen.h"
#include "emend/v1/session.pb.h"

namespace emend::client {

// The API's messages in plain words. Long lists are cut after `at_most` names.

// In double quotes if Words would not read it back as one.
std::string AsWord(std::string_view name);
// "y", "yes", "true" or "1" and their opposites, in any letter case; "?" is TRUTH_UNSPECIFIED.
std::optional<v1::Truth> TruthIn(std::string_view word);
// What holds in a case: "light", "colour=red".
std::vector<std::string> Holding(const v1::Case& input);

// "light and colour=red hold"
std::string InWords(const v1::Case& input, std::size_t at_most = 12);
// "cup = yes"
std::string InWords(const v1::Label& label, std::size_t at_most = 12);
// "whenever a and b hold, so does c"
std::string InWords(const v1::Clause& clause);
// "cup = yes when just light and colour=red hold"
std::string InWords(const v1::Fact& fact, std::size_t at_most = 12);
// "9 questions (7 membership, 2 equivalence)"
std::string InWords(const v1::QuestionCounts& counts);
// In local time, to the minute.
std::string InWords(const google::protobuf::Timestamp& time);

int Total(const v1::QuestionCounts& counts);
// An enum value's name without its prefix: "delete_rule".
std::string NameOf(v1::EditKind kind);
std::string NameOf(v1::SessionState state);
std::string NameOf(v1::Basis basis);
std::string NameOf(v1::Entailment entailment);

// Very long lines are cut down to the part that changes.
void ShowDiff(Screen& screen, const google::protobuf::RepeatedPtrField<v1::Hunk>& diff);
// With its id, author and time.
void ShowFact(Screen& screen, const v1::Fact& fact, std::size_t at_most = 12);
// The same for many. Rows of a table are only counted, unless somebody has answered for them or the
// session's result cites them.
void ShowFacts(Screen& screen, const std::vector<v1::Fact>& facts, const v1::Session& session);
// A rule that decides a case. Line 0 stands for a new rule.
void ShowRule(Screen& screen, int line, bool holds, std::string_view text);

}  // namespace emend::client
