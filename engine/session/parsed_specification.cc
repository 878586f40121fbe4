#include "engine/session/parsed_specification.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/logic/check.h"
#include "engine/logic/compare.h"
#include "engine/session/limits.h"
#include "engine/session/wording.h"
#include "engine/text/slips.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

Expected<void> AddInput(Vocabulary& vocabulary, const ExtraInput& input) {
  if (input.number) {
    return vocabulary.AddInput(input.name, InputKind::kNumber).map([&](InputId id) {
      if (input.range) vocabulary.SetRange(id, *input.range);
    });
  }
  if (input.values.empty()) return vocabulary.AddBoolean(input.name).map([](AtomId) {});
  for (const std::string& value : input.values) {
    if (auto added = vocabulary.AddValue(input.name, value); !added) return Fail(added.error());
  }
  return {};
}

Expected<Document> WithExtraInputs(const Document& document, const std::vector<ExtraInput>& extra) {
  if (extra.empty()) return document;
  Vocabulary more;
  for (const ExtraInput& input : extra) {
    // A table's column takes any value, and learns new ones from cases.
    if (document.expressiveness().rows && document.theory().vocabulary().FindInput(input.name))
      continue;
    if (auto added = AddInput(more, input); !added) return Fail(std::move(added.error()));
  }
  return document.WithInputs(more);
}

const Input* FirstMissing(const Theory& theory, const Record& record) {
  for (const auto& [input, value] : record.other_values()) {
    if (value.is_missing()) return &theory.vocabulary().inputs()[input];
  }
  return nullptr;
}

// Why a row of the examples is of no use, if it is not. No edit touches an `assume` line, so the
// rules need not be right on a row that breaks one.
std::optional<std::string> WhyUnused(const ParsedSpecification& parsed, const Row& row) {
  if (IsBlank(row.label)) {
    // An exported "don't know" is kept, so that its case is not asked again. Sessions of journal
    // format 1 dropped it, and their facts have to keep their ids.
    const bool exported = !row.author.empty() || row.time_ms != 0;
    if (parsed.fit || !exported || parsed.table_options.known_inputs_only) return "no label";
  }
  const Input* missing = FirstMissing(parsed.theory(), row.input);
  if (missing != nullptr && !parsed.fit && !parsed.records.given()) {
    return fmt::format("no value for '{}'", Abridge(missing->name));
  }
  if (!IsPossible(parsed.theory(), row.input)) return "against an `assume` line";
  return std::nullopt;
}

Expected<void> DropUnusedExamples(ParsedSpecification& parsed) {
  NamedTable& examples = parsed.examples;
  std::map<std::string, std::vector<std::string>> unused;  // Rows, by the reason.
  std::erase_if(examples.rows, [&](const Row& row) {
    const std::optional<std::string> why = WhyUnused(parsed, row);
    if (why) unused[*why].push_back(row.Name());
    return why.has_value();
  });
  for (const auto& [why, rows] : unused) {
    parsed.notes.push_back(
        fmt::format("{} of {} went unused: {}", ListRows(rows), examples.name, why));
  }
  if (parsed.fit) return {};
  if (examples.rows.empty() && !unused.empty()) {
    return Fail(Code::kInvalidArgument, "EMPTY_TABLE",
                "beside an oracle only whole, possible cases count, and the table has none; " +
                    parsed.notes.back());
  }
  const std::size_t rows = examples.rows.size() + parsed.must.rows.size();
  const std::size_t limit = MaxFacts(parsed.theory().vocabulary().size());
  if (rows <= limit) return {};
  return Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
              fmt::format("{} has {} rows, but this session's limit is {} facts; use fewer rows",
                          examples.given() ? examples.name : parsed.must.name, rows, limit));
}

// A case that has to come out right is never dropped with a note, as an example may be.
Expected<void> CheckMust(const ParsedSpecification& parsed) {
  const auto refuse = [&](const Row& row, std::string message) {
    return Fail(
        {Code::kInvalidArgument, "INVALID_FACT", std::move(message), {parsed.must.name, row.line}});
  };
  for (const Row& row : parsed.must.rows) {
    if (IsBlank(row.label)) {
      return refuse(row, "this case has no label, so nothing says how it must come out");
    }
    if (!IsPossible(parsed.theory(), row.input)) {
      return refuse(row, "this case breaks an `assume` line, and no repair changes those");
    }
  }
  if (const auto rows = FindContradiction(parsed.must.rows)) {
    return refuse(*rows->second,
                  fmt::format("line {} has the same case with another label", rows->first->line));
  }
  return {};
}

Expected<void> CheckFit(const ParsedSpecification& parsed) {
  const auto refuse = [](std::string message) {
    return Fail(Code::kInvalidArgument, "INVALID_FIT", std::move(message));
  };
  const std::size_t rows = parsed.examples.rows.size();
  const int folds = parsed.fit->folds;
  if (rows == 0 && (parsed.examples.given() || parsed.must.rows.empty())) {
    return refuse("fitting needs a table with labelled rows that keep to any `assume` lines");
  }
  if (rows * parsed.theory().nodes().size() > kMaxFitCells) {
    return Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
                fmt::format("a fit is limited to {} rows times conditions and operators; use a "
                            "sample of the {} rows",
                            kMaxFitCells, rows));
  }
  if (folds < 0 || folds == 1 || folds > std::min<std::int64_t>(rows, kMaxFolds)) {
    return refuse(
        fmt::format("cross-validation takes from 2 folds up to one for each row, and at "
                    "most {}; {} folds of {} rows will not do",
                    kMaxFolds, folds, rows));
  }
  return {};
}

Expected<void> AddTables(ParsedSpecification& parsed, const Specification& specification) {
  std::vector<TableRequest> requests;
  std::vector<NamedTable*> places;
  const auto request = [&](const std::optional<TextFile>& file, TableUse use, NamedTable& place,
                           const char* default_name) {
    if (!file) return;
    requests.push_back({&*file, use});
    place.name = file->name.empty() ? default_name : file->name;
    places.push_back(&place);
  };
  const TableUse labelled =
      parsed.fit || specification.records ? TableUse::kExamples : TableUse::kFacts;
  request(specification.examples, labelled, parsed.examples, "the table");
  request(specification.records, TableUse::kRecords, parsed.records, "the records");
  request(specification.must, labelled, parsed.must, "the required cases");
  if (requests.empty()) return {};

  auto tables = ReadTables(requests, parsed.document, parsed.table_options);
  if (!tables) return Fail(std::move(tables.error()));
  auto widened = parsed.document.WithInputs(tables->front().vocabulary);
  if (!widened) return Fail(std::move(widened.error()));
  parsed.document = std::move(*widened);
  for (std::size_t i = 0; i < places.size(); ++i) {
    TableFile& table = (*tables)[i];
    places[i]->rows = std::move(table.rows);
    parsed.notes.insert(parsed.notes.end(), table.notes.begin(), table.notes.end());
    if (parsed.fit && table.all_valid && places[i] == &parsed.examples &&
        parsed.theory().Find(Role::kConstraints)) {
      parsed.notes.emplace_back(
          "a context's rows are valid cases, which call for no new constraint; "
          "to find its implications, give it as the target");
    }
  }
  if (parsed.records.given() && parsed.records.rows.empty()) {
    return Fail(Code::kInvalidArgument, "EMPTY_TABLE",
                fmt::format("{} has no rows to ask about", parsed.records.name));
  }
  return CheckMust(parsed).and_then([&] { return DropUnusedExamples(parsed); });
}

}  // namespace

std::vector<ExtraInput> InputsOf(const Vocabulary& vocabulary) {
  std::vector<ExtraInput> inputs;
  for (const Input& input : vocabulary.inputs()) {
    ExtraInput extra{.name = input.name, .number = input.is_number(), .range = input.range()};
    if (input.is_attribute()) {
      for (const AtomId atom : input.atoms) {
        const Value& value = vocabulary.atom(atom).constant;
        if (value.is_text()) extra.values.push_back(value.text());
      }
      // With no value to list it would pass for a flag, and no rule can depend on it.
      if (extra.values.empty()) continue;
    }
    inputs.push_back(std::move(extra));
  }
  return inputs;
}

std::optional<std::pair<const Row*, const Row*>> FindContradiction(std::span<const Row> rows) {
  const auto by_value = [](const Record* a, const Record* b) { return *a < *b; };
  // For each case and output, the first row that has a value for it.
  std::map<const Record*, std::vector<const Row*>, decltype(by_value)> firsts(by_value);
  for (const Row& row : rows) {
    if (row.input.has_missing()) continue;
    auto& first = firsts.try_emplace(&row.input, row.label.size()).first->second;
    for (std::size_t output = 0; output < row.label.size(); ++output) {
      if (row.label[output].is_missing()) continue;
      if (first[output] == nullptr) first[output] = &row;
      if (first[output]->label[output] != row.label[output]) return std::pair(first[output], &row);
    }
  }
  return std::nullopt;
}

Expected<ParsedSpecification> ParsedSpecification::Read(Specification specification) {
  if (!std::isfinite(specification.miss_cost) || specification.miss_cost <= 0) {
    return Fail(Code::kInvalidArgument, "INVALID_SETTINGS",
                "the cost of a miss has to be a number above 0, such as 5");
  }
  auto document = Document::Read(std::move(specification.rules)).and_then([&](const auto& read) {
    return WithExtraInputs(read, specification.extra_inputs);
  });
  if (!document) return Fail(std::move(document.error()));
  if (auto shared = RequireSharedCase(document->theory(), document->theory()); !shared) {
    shared.error().reason = "NO_POSSIBLE_CASE";
    shared.error().position.file = document->file().name;
    return Fail(std::move(shared.error()));
  }
  ParsedSpecification parsed{.document = std::move(*document),
                             .settings = std::move(specification.settings),
                             .fit = specification.fit,
                             .path_digests = std::move(specification.path_digests),
                             .table_options = std::move(specification.table_options),
                             .miss_cost = specification.miss_cost};
  const std::vector<std::string> slips = LikelySlips(parsed.document);
  parsed.notes = slips;
  if (auto added = AddTables(parsed, specification); !added) {
    // A slip changes the outputs, so it may be why a table does not match.
    for (const std::string& slip : slips) added.error().message += "; note that " + slip;
    return Fail(std::move(added.error()));
  }
  if (parsed.fit) {
    if (auto checked = CheckFit(parsed); !checked) return Fail(std::move(checked.error()));
  }
  return parsed;
}

}  // namespace emend
