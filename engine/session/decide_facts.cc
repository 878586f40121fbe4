#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/session/decide.h"
#include "engine/session/explain.h"
#include "engine/session/limits.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

Decision NoSuchFact(FactId id) {
  return Refuse(
      Code::kNotFound, "FACT_NOT_FOUND",
      fmt::format("this session has no fact {}; list its facts to see their ids", FactName(id)));
}

// A finding to import, and what to call it in a message.
struct Candidate {
  StampedFinding stamped;
  std::string place;
};

// Returns the notes on the table.
Expected<std::vector<std::string>> AddRows(const Document& document, const TextFile& file,
                                           std::vector<Candidate>& candidates) {
  auto table = ReadTable(file, document, TableUse::kMoreFacts);
  if (!table) return Fail(table.error());
  for (const Row& row : table->rows) {
    if (row.missing.Any()) {
      const Input& input = table->vocabulary.InputOf(row.missing.Members().front());
      return Fail({Code::kInvalidArgument,
                   "INVALID_FACT",
                   fmt::format("this row has no value for '{}', and a fact needs every input; "
                               "fill it in or remove the row",
                               input.name),
                   {file.name, row.line}});
    }
    candidates.push_back({{Example{row.input, row.label}, {row.author, row.time_ms}},
                          fmt::format("the row on line {}", row.line)});
  }
  return std::move(table->notes);
}

Expected<void> CheckFinding(const Theory& theory, const Candidate& candidate) {
  const auto invalid = [&](const std::string& why) {
    return Fail(Code::kInvalidArgument, "INVALID_FACT",
                fmt::format("{} cannot be a fact: {}", candidate.place, why));
  };
  if (candidate.stamped.stamp.author.size() > kMaxAuthorBytes) {
    return invalid(fmt::format("its author is past the limit of {} bytes", kMaxAuthorBytes));
  }
  const auto* example = std::get_if<Example>(&candidate.stamped.finding);
  if (example == nullptr) return CheckHint(std::get<ClauseVerdict>(candidate.stamped.finding));
  if (const auto why = WhyImpossible(theory, example->input)) return invalid(*why);
  return {};
}

// Keeps the candidates that say something new. They must agree with the evidence and each other.
Expected<Imported> Sift(const Ledger& ledger, std::vector<Candidate> candidates) {
  const Evidence& evidence = ledger.evidence();
  const auto contradiction = [](const Candidate& candidate, const std::string& rival) {
    return Fail(Code::kFailedPrecondition, "CONTRADICTION",
                fmt::format("{} contradicts {}; nothing was imported", candidate.place, rival));
  };
  Evidence batch(ledger.subject().theory());
  std::vector<std::string> batch_places;
  Imported imported;
  for (Candidate& candidate : candidates) {
    if (auto valid = CheckFinding(ledger.subject().theory(), candidate); !valid) {
      return Fail(std::move(valid.error()));
    }
    const Finding& finding = candidate.stamped.finding;
    if (const auto known = evidence.Find(finding)) {
      const Finding& old = evidence[*known].finding;
      if (!Compatible(old, finding)) {
        return contradiction(candidate, Mention(evidence, *known) + ", which you can amend");
      }
      if (Merged(old, finding) == old) continue;
    }
    if (const auto twin = batch.Find(finding)) {
      const Finding& old = batch[*twin].finding;
      if (!Compatible(old, finding)) return contradiction(candidate, batch_places[*twin]);
      if (Merged(old, finding) == old) continue;
      batch.Replace(*twin, {Merged(old, finding)});
    } else {
      batch.Append({finding});
      batch_places.push_back(std::move(candidate.place));
    }
    imported.findings.push_back(std::move(candidate.stamped));
  }
  return imported;
}

Expected<Finding> AmendedFinding(Finding finding, const command::Amend& amend) {
  const bool dont_know = std::holds_alternative<DontKnow>(amend.value);
  if (auto* example = std::get_if<Example>(&finding)) {
    const auto* label = std::get_if<Label>(&amend.value);
    if (dont_know || (label != nullptr && !IsBlank(*label))) {
      example->label = dont_know ? Label(example->label.size()) : *label;
      return finding;
    }
  } else {
    const auto* given = std::get_if<Derivation>(&amend.value);
    if (dont_know || (given != nullptr && given->entailment != Entailment::kUnknown)) {
      auto& verdict = std::get<ClauseVerdict>(finding);
      verdict.entailment = dont_know ? Entailment::kUnknown : given->entailment;
      verdict.hint = verdict.entailment == Entailment::kImplied ? given->hint : std::nullopt;
      return CheckHint(verdict).map([&] { return finding; });
    }
  }
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              fmt::format("{} takes {}, or \"don't know\"", FactName(amend.fact),
                          std::holds_alternative<Example>(finding) ? "a label" : "an entailment"));
}

}  // namespace

std::optional<std::string> WhyImpossible(const Theory& theory, const Case& input) {
  if (!theory.vocabulary().IsWellFormed(input)) return "it gives an attribute two values";
  const std::vector<RuleText> broken = BrokenAssumptions(theory, input);
  if (broken.empty()) return std::nullopt;
  return fmt::format("it breaks line {}, `{}`", broken.front().line, broken.front().text);
}

std::string Mention(const Evidence& evidence, FactId id) {
  const std::string& author = evidence[id].stamp.author;
  return author.empty() ? FactName(id) : fmt::format("{} (given by {})", FactName(id), author);
}

Expected<void> CheckRoom(const Ledger& ledger, std::size_t new_facts) {
  const std::size_t limit = MaxFacts(ledger.subject().theory().vocabulary().size());
  if (ledger.evidence().facts().size() + new_facts <= limit) return {};
  return Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
              fmt::format("this session's limit is {} facts; export them, and go on in a new "
                          "session from the best theory so far",
                          limit));
}

Expected<void> CheckHint(const ClauseVerdict& verdict) {
  const HornClause& clause = verdict.clause;
  if (!verdict.hint) return {};
  if (verdict.hint != clause.head && !std::ranges::binary_search(clause.body, *verdict.hint)) {
    return {};
  }
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              "a hint is an input derived on the way, so it is neither in the clause's body nor "
              "its head");
}

Decision DecideImport(const Ledger& ledger, const command::Import& import, const Stamp& stamp) {
  if (ledger.subject().fit) {
    return Refuse(Code::kFailedPrecondition, "WRONG_STATE",
                  "this session fits its table and takes no facts; add the rows to the table and "
                  "start a new session");
  }
  std::vector<Candidate> candidates;
  candidates.reserve(import.findings.size());
  for (const StampedFinding& each : import.findings) {
    candidates.push_back({each, fmt::format("number {} of the list", candidates.size() + 1)});
  }
  Expected<std::vector<std::string>> notes;
  if (import.table) notes = AddRows(ledger.subject().document, *import.table, candidates);
  if (!notes) return Refuse(std::move(notes.error()));
  for (Candidate& candidate : candidates) {
    Stamp& own = candidate.stamped.stamp;
    if (own.author.empty()) own.author = stamp.author;
    if (own.time_ms == 0) own.time_ms = stamp.time_ms;
  }
  auto imported = Sift(ledger, std::move(candidates));
  if (!imported) return Refuse(std::move(imported.error()));
  const std::size_t count = imported->findings.size();
  if (count == 0) return {.notes = std::move(*notes)};
  if (auto room = CheckRoom(ledger, count); !room) return Refuse(std::move(room.error()));
  return {.event = Event{std::move(*imported), stamp},
          .added = static_cast<int>(count),
          .notes = std::move(*notes)};
}

Decision DecideAmend(const Ledger& ledger, const command::Amend& amend, const Stamp& stamp) {
  if (!ledger.evidence().Has(amend.fact)) return NoSuchFact(amend.fact);
  const Fact& fact = ledger.evidence()[amend.fact];
  auto finding = AmendedFinding(fact.finding, amend);
  if (!finding) return Refuse(std::move(finding.error()));
  if (*finding == fact.finding && fact.confirmed && !fact.disputed) return {.repeated = true};
  return {.event = Event{Amended{amend.fact, std::move(*finding)}, stamp}};
}

Decision DecideRetract(const Ledger& ledger, const command::Retract& retract, const Stamp& stamp) {
  std::set<FactId> facts;
  for (const FactId id : retract.facts) {
    if (id >= ledger.evidence().facts().size()) return NoSuchFact(id);
    if (ledger.evidence().Has(id)) facts.insert(id);
  }
  if (facts.empty()) return {.repeated = true};
  return {.event = Event{Retracted{{facts.begin(), facts.end()}}, stamp}};
}

Decision DecideUndo(const Ledger& ledger, const command::Undo& undo, const Stamp& stamp) {
  if (undo.at_revision && *undo.at_revision != ledger.revision()) {
    return Refuse(Code::kAborted, "STALE_REVISION",
                  "the session has changed since you last saw it; look again before undoing");
  }
  if (!ledger.can_undo()) {
    return Refuse(Code::kFailedPrecondition, "NOTHING_TO_UNDO", "there is no answer to take back");
  }
  return {.event = Event{Undone{}, stamp}};
}

}  // namespace emend
