#include "engine/session/subject.h"

#include <fmt/core.h>

#include <utility>

#include "engine/logic/evaluate.h"
#include "engine/session/limits.h"
#include "engine/text/table_file.h"

namespace emend {
namespace {

Expected<Document> WithExtraInputs(const Document& document, const std::vector<ExtraInput>& extra) {
  if (extra.empty()) return document;
  Vocabulary more;
  for (const ExtraInput& input : extra) {
    if (input.values.empty()) {
      if (const auto added = more.AddBoolean(input.name); !added) return Fail(added.error());
    }
    for (const std::string& value : input.values) {
      if (const auto added = more.AddValue(input.name, value); !added) return Fail(added.error());
    }
  }
  return document.WithInputs(more);
}

// A fact is about one whole, possible case.
Expected<void> KeepFactRows(Subject& subject) {
  const auto drop = [&](const char* why, auto unfit) {
    if (const std::size_t count = std::erase_if(subject.table, unfit); count > 0) {
      subject.notes.push_back(fmt::format("{} {} of {} went unused: {}.", count,
                                          count == 1 ? "row" : "rows", subject.table_name, why));
    }
  };
  drop("no label", [](const Row& row) { return IsBlank(row.label); });
  drop("a missing input", [](const Row& row) { return row.missing.Any(); });
  drop("an `assume` line rules it out",
       [&](const Row& row) { return !IsPossible(subject.theory(), row.input); });
  const std::size_t limit = MaxFacts(subject.theory().vocabulary().size());
  if (subject.table.size() <= limit) return {};
  return Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
              fmt::format("{} has {} rows, but this session's limit is {} facts; use fewer rows",
                          subject.table_name, subject.table.size(), limit));
}

Expected<void> CheckFit(const Subject& subject) {
  const auto refuse = [](std::string message) {
    return Fail(Code::kInvalidArgument, "INVALID_FIT", std::move(message));
  };
  const int folds = subject.fit->folds;
  const int most_folds = std::min<std::size_t>(subject.table.size(), kMaxFolds);
  if (subject.table.empty()) return refuse("fitting needs a table of examples with labelled rows");
  if (subject.table.size() * subject.theory().nodes().size() > kMaxFitCells) {
    return Fail(Code::kResourceExhausted, "LIMIT_EXCEEDED",
                fmt::format("a fit is limited to {} rows times conditions and operators; use a "
                            "sample of the {} rows",
                            kMaxFitCells, subject.table.size()));
  }
  if (folds < 0 || folds == 1 || folds > most_folds) {
    return refuse(
        fmt::format("cross-validation takes from 2 folds up to one for each row, and at "
                    "most {}; {} folds of {} rows will not do",
                    kMaxFolds, folds, subject.table.size()));
  }
  return {};
}

Expected<void> AddTable(Subject& subject, const TextFile& file) {
  auto table = ReadTable(file, subject.document);
  if (!table) return Fail(std::move(table.error()));
  auto widened = subject.document.WithInputs(table->vocabulary);
  if (!widened) return Fail(std::move(widened.error()));
  subject.document = std::move(*widened);
  subject.table_name = file.name.empty() ? "the table" : file.name;
  subject.table = std::move(table->rows);
  subject.notes = std::move(table->notes);
  if (!subject.fit) return KeepFactRows(subject);
  std::erase_if(subject.table, [](const Row& row) { return IsBlank(row.label); });
  return {};
}

}  // namespace

Expected<Subject> Subject::Read(Specification specification) {
  auto document = Document::Read(std::move(specification.rules)).and_then([&](const auto& read) {
    return WithExtraInputs(read, specification.extra_inputs);
  });
  if (!document) return Fail(std::move(document.error()));
  Subject subject{std::move(*document), std::move(specification.settings), specification.fit};
  if (specification.examples) {
    if (auto added = AddTable(subject, *specification.examples); !added) return Fail(added.error());
  }
  if (subject.fit) {
    if (auto checked = CheckFit(subject); !checked) return Fail(checked.error());
  }
  return subject;
}

}  // namespace emend
