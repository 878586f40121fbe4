#include "server/api/requests.h"

#include <fmt/core.h>

#include <utility>

#include "proto/convert/evidence.h"
#include "proto/convert/session.h"
#include "server/limits.h"

namespace emend {
namespace {

Expected<FactId> FactNamed(const std::string& name) {
  if (const auto id = ParseFactName(name)) return *id;
  return Fail(Code::kNotFound, "FACT_NOT_FOUND",
              fmt::format("'{:.80}' is no fact's id; those are f1, f2 and so on", name));
}

Expected<Command> CommandOf(const v1::Answer& answer, const Theory& theory) {
  return FromProto(answer, theory).map([&](Answer read) -> Command {
    return command::Reply{answer.question_id(), std::move(read)};
  });
}

Expected<Command> CommandOf(const v1::AddFactsRequest& add, const Theory& theory) {
  command::Import import;
  for (const v1::Fact& fact : add.facts()) {
    auto finding = FindingOf(fact, theory);
    auto stamp = StampOf(fact);
    if (!finding || !stamp) {
      Error error = finding ? stamp.error() : finding.error();
      error.message =
          fmt::format("fact {} of the request: {}", import.findings.size() + 1, error.message);
      return Fail(std::move(error));
    }
    import.findings.push_back({std::move(*finding), std::move(*stamp)});
  }
  if (add.has_table()) import.table = FromProto(add.table());
  return import;
}

Expected<Command> CommandOf(const v1::AmendFactRequest& amend, const Theory& theory) {
  const auto fact = FactNamed(amend.fact_id());
  if (!fact) return Fail(fact.error());
  const auto with = [&](auto value) -> Command { return command::Amend{*fact, std::move(value)}; };
  if (amend.has_label()) return FromProto(amend.label(), theory).map(with);
  if (amend.has_derivation()) return FromProto(amend.derivation(), theory.vocabulary()).map(with);
  if (amend.has_dont_know()) return with(DontKnow{});
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              "the amendment is empty; set a label, a derivation or dont_know");
}

Expected<Command> CommandOf(const v1::RetractFactsRequest& retract, const Theory& /*theory*/) {
  command::Retract command;
  for (const std::string& name : retract.fact_ids()) {
    const auto fact = FactNamed(name);
    if (!fact) return Fail(fact.error());
    command.facts.push_back(*fact);
  }
  return command;
}

Expected<Command> CommandOf(const v1::UndoRequest& undo, const Theory& /*theory*/) {
  return undo.has_revision() ? command::Undo{undo.revision()} : command::Undo{};
}

Expected<Command> CommandOf(const v1::RestartSessionRequest& restart, const Theory& /*theory*/) {
  return restart.has_settings() ? command::Restart{FromProto(restart.settings())}
                                : command::Restart{};
}

Expected<Command> CommandOf(const v1::CancelSessionRequest& /*cancel*/, const Theory& /*theory*/) {
  return command::Cancel{};
}

template <typename Message>
Request Commanding(const Message& message) {
  Request request;
  request.change = [&message](const Session& session) {
    return CommandOf(message, session.document().theory()).map([](Command command) {
      return Change(std::move(command));
    });
  };
  if constexpr (requires { message.author(); }) request.author = message.author();
  return request;
}

}  // namespace

Expected<std::string> IdFor(const v1::CreateSessionRequest& create, const Grant& grant) {
  if (const auto allowed = RequireFullAccess(grant); !allowed) return Fail(allowed.error());
  if (!create.specification().has_rules()) {
    return Fail(Code::kInvalidArgument, "INVALID_REQUEST",
                "a session needs rules to repair; set specification.rules");
  }
  if (create.specification().rules().name().size() > kMaxFileNameBytes) {
    return Fail(Code::kInvalidArgument, "LIMIT_EXCEEDED",
                fmt::format("a file's name is limited to {} bytes", kMaxFileNameBytes));
  }
  if (create.session_id().empty()) return MakeSessionId();
  if (IsSessionId(create.session_id())) return create.session_id();
  return Fail(Code::kInvalidArgument, "INVALID_REQUEST",
              "a session's id has to be 22 to 64 letters, digits, '-' or '_', chosen at random; "
              "leave it out to have one chosen");
}

Request RequestFor(const v1::CreateSessionRequest& create) {
  return {.create = [&create] { return FromProto(create.specification()); }};
}

Request RequestFor(const v1::Answer& answer) {
  Request request = Commanding(answer);
  request.needs_status = true;
  return request;
}

Request RequestFor(const v1::AddFactsRequest& add) { return Commanding(add); }
Request RequestFor(const v1::AmendFactRequest& amend) { return Commanding(amend); }
Request RequestFor(const v1::RetractFactsRequest& retract) { return Commanding(retract); }
Request RequestFor(const v1::UndoRequest& undo) { return Commanding(undo); }
Request RequestFor(const v1::RestartSessionRequest& restart) { return Commanding(restart); }
Request RequestFor(const v1::CancelSessionRequest& cancel) { return Commanding(cancel); }

}  // namespace emend
