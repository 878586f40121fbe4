#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "emend/connection.h"

namespace emend::client {

// Looks at a session and corrects it, for `emend sessions` and the terminal's prompt alike. Each
// change returns a sentence on what it did.
class SessionEditor {
 public:
  SessionEditor(Connection connection, std::string session_id, std::string author);

  // As it stands, or once it is no longer computing if that takes at most `patience` seconds.
  ErrorOr<v1::Session> Get(v1::SessionView view, int patience = 0) const;
  ErrorOr<std::vector<v1::Fact>> Facts() const;
  // Those of the ids that name facts, in the session's order.
  ErrorOr<std::vector<v1::Fact>> Facts(std::span<const std::string> ids) const;
  ErrorOr<v1::EvaluateResponse> Evaluate(const v1::Case& input) const;
  ErrorOr<std::string> ExportCsv() const;

  // Fails if the session is no longer at this revision.
  ErrorOr<std::string> Undo(std::int64_t revision) const;
  // The value is `yes`, `no`, `unknown` or some `OUTPUT=yes`; outputs that are not named stay. For
  // a clause it is `not_implied`, `subsumed`, `unknown`, or `implied` and perhaps a hint.
  ErrorOr<std::string> Amend(const std::string& fact_id, std::span<const std::string> value) const;
  ErrorOr<std::string> Retract(std::span<const std::string> fact_ids) const;
  ErrorOr<std::string> Import(const std::string& path) const;
  ErrorOr<std::string> Restart(const v1::Settings& settings) const;
  ErrorOr<std::string> Cancel() const;
  ErrorOr<std::string> Delete() const;
  ErrorOr<std::string> RevokeLinks() const;

 private:
  template <typename Request>
  Request Addressed() const {
    Request request;
    request.set_session_id(id_);
    return request;
  }

  Connection connection_;
  std::string id_;
  std::string author_;
};

}  // namespace emend::client
