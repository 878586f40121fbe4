#pragma once

#include "engine/session/command.h"
#include "engine/session/ledger.h"
#include "engine/session/status.h"

namespace emend {

// Judges a reply against the pending question.
Decision DecideReply(const Ledger& ledger, const Status& status, const command::Reply& reply,
                     const Stamp& stamp);

// These judge the commands that change the evidence from outside a question.
Decision DecideImport(const Ledger& ledger, const command::Import& import, const Stamp& stamp);
Decision DecideAmend(const Ledger& ledger, const command::Amend& amend, const Stamp& stamp);
Decision DecideRetract(const Ledger& ledger, const command::Retract& retract, const Stamp& stamp);
Decision DecideUndo(const Ledger& ledger, const command::Undo& undo, const Stamp& stamp);

// What the deciders share.

inline Decision Refuse(Error error) { return {.refusal = std::move(error)}; }
inline Decision Refuse(Code code, std::string reason, std::string message) {
  return Refuse({code, std::move(reason), std::move(message)});
}
// Why a case cannot occur, if it cannot.
std::optional<std::string> WhyImpossible(const Theory& theory, const Case& input);
// "f3 (given by NAME)".
std::string Mention(const Evidence& evidence, FactId id);
Expected<void> CheckRoom(const Ledger& ledger, std::size_t new_facts);
Expected<void> CheckHint(const ClauseVerdict& verdict);

}  // namespace emend
