#include "client/oracles/session_editor.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "client/io/errors.h"
#include "client/io/files.h"
#include "client/io/text.h"
#include "client/io/wording.h"
#include "proto/convert/session.h"

namespace emend::client {
namespace {

constexpr int kFactsInAPage = 1000;

ErrorOr<v1::Label> AmendedLabel(v1::Label label, std::span<const std::string> words,
                                const v1::Signature& signature) {
  // A bare value is for the one output that the fact has, or else that the rules have.
  std::string only = signature.outputs_size() == 1 ? signature.outputs(0) : "";
  if (label.outputs_size() == 1) only = label.outputs().begin()->first;
  for (const std::string& word : words) {
    const std::size_t equals = word.rfind('=');
    const std::string output = equals == std::string::npos ? only : word.substr(0, equals);
    const std::optional<v1::Truth> truth = TruthIn(word.substr(equals + 1));
    if (output.empty() || !truth) {
      return BadInput("BAD_VALUE",
                      fmt::format("'{}' is no label; write {}=yes, {}=no or unknown", word,
                                  AsWord(signature.outputs(0)), AsWord(signature.outputs(0))));
    }
    (*label.mutable_outputs())[output] = *truth;
  }
  return label;
}

ErrorOr<v1::Derivation> AmendedDerivation(std::span<const std::string> words) {
  v1::Derivation derivation;
  const std::string word = words.empty() ? "" : Lowercase(words[0]);
  if (word == "subsumed") derivation.set_entailment(v1::ENTAILMENT_SUBSUMED);
  if (word == "implied") derivation.set_entailment(v1::ENTAILMENT_IMPLIED);
  if (word == "not_implied" || TruthIn(word) == v1::TRUTH_FALSE) {
    derivation.set_entailment(v1::ENTAILMENT_NOT_IMPLIED);
  }
  if (words.size() == 2) derivation.set_hint(words[1]);
  if (derivation.entailment() != v1::ENTAILMENT_UNSPECIFIED && words.size() <= 2) return derivation;
  return BadInput("BAD_VALUE",
                  "a clause is not_implied, subsumed (one rule says it), implied (several rules "
                  "do; a hint may follow) or unknown");
}

}  // namespace

SessionEditor::SessionEditor(Connection connection, std::string session_id, std::string author)
    : connection_(std::move(connection)), id_(std::move(session_id)), author_(std::move(author)) {}

ErrorOr<v1::Session> SessionEditor::Get(v1::SessionView view, int patience) const {
  const auto take = [](auto response) { return std::move(*response.mutable_session()); };
  if (patience == 0) {
    auto request = Addressed<v1::GetSessionRequest>();
    request.set_view(view);
    return connection_.GetSession(request).map(take);
  }
  auto request = Addressed<v1::WaitSessionRequest>();
  request.set_view(view);
  request.set_timeout_seconds(patience);
  return connection_.WaitSession(request).map(take);
}

ErrorOr<std::vector<v1::Fact>> SessionEditor::Facts() const {
  auto request = Addressed<v1::ListFactsRequest>();
  request.set_page_size(kFactsInAPage);
  std::vector<v1::Fact> facts;
  do {
    auto page = connection_.ListFacts(request);
    if (!page) return Pass(page);
    for (v1::Fact& fact : *page->mutable_facts()) facts.push_back(std::move(fact));
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return facts;
}

ErrorOr<std::vector<v1::Fact>> SessionEditor::Facts(std::span<const std::string> ids) const {
  if (ids.empty()) return {};
  const std::set<std::string> wanted(ids.begin(), ids.end());
  auto facts = Facts();
  if (facts)
    std::erase_if(*facts, [&](const v1::Fact& fact) { return !wanted.contains(fact.id()); });
  return facts;
}

ErrorOr<v1::EvaluateResponse> SessionEditor::Evaluate(const v1::Case& input) const {
  auto request = Addressed<v1::EvaluateRequest>();
  *request.mutable_case_() = input;
  return connection_.Evaluate(request);
}

ErrorOr<std::string> SessionEditor::ExportCsv() const {
  auto response = connection_.ExportFacts(Addressed<v1::ExportFactsRequest>());
  if (!response) return Pass(response);
  return std::move(*response->mutable_csv());
}

ErrorOr<std::string> SessionEditor::Undo(std::int64_t revision) const {
  auto request = Addressed<v1::UndoRequest>();
  request.set_revision(revision);
  if (const auto response = connection_.Undo(request); !response) return Pass(response);
  return "Took back the latest change.";
}

ErrorOr<std::string> SessionEditor::Amend(const std::string& fact_id,
                                          std::span<const std::string> value) const {
  const auto facts = Facts({&fact_id, 1});
  if (!facts) return Pass(facts);
  auto request = Addressed<v1::AmendFactRequest>();
  request.set_fact_id(fact_id);
  request.set_author(author_);
  // The server says what is wrong with an unknown id.
  if (facts->empty() || (value.size() == 1 && TruthIn(value[0]) == v1::TRUTH_UNSPECIFIED)) {
    request.mutable_dont_know();
  } else if (facts->front().has_verdict()) {
    const auto derivation = AmendedDerivation(value);
    if (!derivation) return Pass(derivation);
    *request.mutable_derivation() = *derivation;
  } else {
    const auto label = Get(v1::SESSION_VIEW_FULL).and_then([&](const v1::Session& session) {
      return AmendedLabel(facts->front().example().label(), value, session.signature());
    });
    if (!label) return Pass(label);
    *request.mutable_label() = *label;
  }
  if (const auto response = connection_.AmendFact(request); !response) return Pass(response);
  const auto amended = Facts({&fact_id, 1});
  if (!amended || amended->empty()) return fmt::format("Amended {}.", fact_id);
  return fmt::format("Amended {}: {}.", fact_id, InWords(amended->front()));
}

ErrorOr<std::string> SessionEditor::Retract(std::span<const std::string> fact_ids) const {
  auto request = Addressed<v1::RetractFactsRequest>();
  request.mutable_fact_ids()->Assign(fact_ids.begin(), fact_ids.end());
  if (const auto response = connection_.RetractFacts(request); !response) return Pass(response);
  return fmt::format("Retracted {}.", Listed({fact_ids.begin(), fact_ids.end()}));
}

ErrorOr<std::string> SessionEditor::Import(const std::string& path) const {
  const ErrorOr<TextFile> table = ReadFile(path);
  if (!table) return Pass(table);
  auto request = Addressed<v1::AddFactsRequest>();
  *request.mutable_table() = ToProto(*table);
  request.set_author(author_);
  const auto response = connection_.AddFacts(request);
  if (!response) return Pass(response);
  std::string done =
      fmt::format("Imported {} from {}.", Counted(response->added(), "new fact"), path);
  for (const std::string& note : response->notes()) done += " Note: " + Sentence(note);
  return done;
}

ErrorOr<std::string> SessionEditor::Restart(const v1::Settings& settings) const {
  auto request = Addressed<v1::RestartSessionRequest>();
  *request.mutable_settings() = settings;
  const auto response = connection_.RestartSession(request);
  if (!response) return Pass(response);
  return fmt::format("Restarted with {}, keeping {}.",
                     settings.algorithm().empty() ? "auto" : settings.algorithm(),
                     Counted(response->session().fact_count(), "fact"));
}

ErrorOr<std::string> SessionEditor::Cancel() const {
  const auto response = connection_.CancelSession(Addressed<v1::CancelSessionRequest>());
  if (!response) return Pass(response);
  return "Cancelled. The facts are kept, and `emend sessions restart` goes on.";
}

ErrorOr<std::string> SessionEditor::Delete() const {
  const auto response = connection_.DeleteSession(Addressed<v1::DeleteSessionRequest>());
  if (!response) return Pass(response);
  return "Deleted.";
}

ErrorOr<std::string> SessionEditor::RevokeLinks() const {
  const auto response = connection_.RevokeLinks(Addressed<v1::RevokeLinksRequest>());
  if (!response) return Pass(response);
  return "Revoked all the links to this session.";
}

}  // namespace emend::client
