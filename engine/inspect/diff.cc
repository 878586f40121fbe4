#include "engine/inspect/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "engine/logic/check.h"
#include "engine/logic/compare.h"
#include "engine/logic/encoding.h"
#include "engine/text/names.h"

namespace emend {
namespace {

// "only a.rules has x and y", or nothing.
std::optional<std::string> OutputsOnlyIn(const std::string& file, const Theory& own,
                                         const Theory& other) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> others = other.OutputNames();
  std::ranges::sort(others);
  std::vector<std::string> names = own.OutputNames();
  std::erase_if(names,
                [&](const std::string& name) { return std::ranges::binary_search(others, name); });
  if (names.empty()) return std::nullopt;
  std::ranges::sort(names);
  for (std::string& name : names) name = OutputInWords(name);
  const std::size_t count = names.size();
  if (count > kMostNamed) {
    names.resize(kMostNamed);
    names.push_back(fmt::format("{} more", count - kMostNamed));
  }
  const std::string last = std::move(names.back());
  names.pop_back();
  return fmt::format("only {} has {}{}{}", file, fmt::join(names, ", "),
                     names.empty() ? "" : " and ", last);
}

// The numbers that both ranges have, if there are any.
std::optional<Range> Intersect(const Range& a, const Range& b) {
  Range both{.places = std::min(a.places, b.places)};
  both.low = std::max(a.low, b.low).Ceil(both.step());
  both.high = std::min(a.high, b.high).Floor(both.step());
  return both.low <= both.high ? std::optional(both) : std::nullopt;
}

std::string RangeInWords(const Range& range) {
  return fmt::format("{}..{}", range.low.ToString(range.places), range.high.ToString(range.places));
}

// Like an `assume` line, a range says which cases exist. So each number keeps only the values that
// both files allow, whichever is named first. Returns a note for each that they limit differently.
Expected<std::vector<std::string>> NarrowRanges(Vocabulary& merged, const Vocabulary& second) {
  std::vector<std::string> notes;
  for (const Input& other : second.inputs()) {
    const InputId id = merged.FindInput(other.name).value();
    if (other.whole) merged.MarkWhole(id);
    const std::optional<Range> own = merged.inputs()[id].range();
    if (own == other.range()) continue;
    const std::optional<Range> both = !own             ? other.range()
                                      : !other.range() ? own
                                                       : Intersect(*own, *other.range());
    if (!both) {
      return Fail(
          Code::kInvalidArgument, "NO_CASES",
          fmt::format("the files have no case in common: '{}' is in {} in one and in {} in "
                      "the other",
                      Abridge(other.name), RangeInWords(*own), RangeInWords(*other.range())));
    }
    merged.SetRange(id, *both);
    notes.push_back(fmt::format(
        "the files do not give '{}' the same range, and are compared only where it is in {}",
        Abridge(other.name), RangeInWords(*both)));
  }
  return notes;
}

// The table's reader knows only what the first theory needs.
Expected<void> RequireInputsOf(const Theory& theory, const TextFile& file, const Table& records) {
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind != Literal::Kind::kAtom) continue;
    const InputId input = theory.vocabulary().atom(node.literal.id).input;
    if (std::ranges::all_of(records,
                            [&](const Row& row) { return row.input[input].is_missing(); })) {
      return Fail({.reason = "MISSING_COLUMN",
                   .message = fmt::format("no record has a value for the input '{}'",
                                          Abridge(theory.vocabulary().inputs()[input].name)),
                   .position = {.file = file.name}});
    }
  }
  return {};
}

std::vector<RecordsDiff::Transition> TransitionsOf(const RecordsDiff& diff) {
  std::map<std::tuple<std::size_t, Value, Value>, std::vector<std::uint32_t>> groups;
  for (const auto& [record, before, after] : diff.changed) {
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!Agree({before[i]}, {after[i]})) groups[{i, before[i], after[i]}].push_back(record);
    }
  }
  const std::vector<std::string> names = diff.theories.first.OutputNames();
  std::vector<RecordsDiff::Transition> transitions;
  transitions.reserve(groups.size());
  for (auto& [key, records] : groups) {
    const auto& [output, before, after] = key;
    transitions.push_back({names[output], before, after, std::move(records)});
  }
  std::ranges::stable_sort(transitions, std::greater(),
                           [](const auto& each) { return each.records.size(); });
  return transitions;
}

}  // namespace

Expected<AlignedTheories> Align(const Theory& first, const std::string& first_name,
                                const Theory& second, const std::string& second_name) {
  const auto only_first = OutputsOnlyIn(first_name, first, second);
  const auto only_second = OutputsOnlyIn(second_name, second, first);
  if (only_first || only_second) {
    return Fail(Code::kInvalidArgument, "OUTPUTS_DIFFER",
                fmt::format("the outputs differ: {}{}{}. In a .rules file, an `outputs` line says "
                            "which names count",
                            only_first.value_or(""), only_first && only_second ? ", and " : "",
                            only_second.value_or("")));
  }
  const auto vocabulary = std::make_shared<Vocabulary>(first.vocabulary());
  if (auto merged = vocabulary->Merge(second.vocabulary()); !merged) return Fail(merged.error());
  Expected<std::vector<std::string>> notes = NarrowRanges(*vocabulary, second.vocabulary());
  if (!notes) return Fail(notes.error());
  return AlignedTheories{first.Over(vocabulary),
                         *second.Over(vocabulary).WithOutputs(first.OutputNames()),
                         std::move(*notes)};
}

Expected<std::optional<Difference>> FindDifference(const AlignedTheories& theories,
                                                   int max_conflicts) {
  const Theory& first = theories.first;
  const Theory& second = theories.second;
  if (auto shared = RequireSharedCase(first, second); !shared) return Fail(shared.error());
  Comparison comparison = CompareWhereBothApply(first, second, max_conflicts);
  switch (comparison.result) {
    case Comparison::Result::kEquivalent:
      return std::nullopt;
    case Comparison::Result::kUndecided:
      return Fail(Code::kResourceExhausted, "OUT_OF_EFFORT",
                  "the solver found neither a difference nor a proof that there is none; compare "
                  "the files on records instead");
    case Comparison::Result::kDifferent:
      break;
  }
  const Record& input = comparison.witness;
  return Difference{input, VerdictsAgainst(first, input, Evaluate(second, input)),
                    VerdictsAgainst(second, input, Evaluate(first, input))};
}

Expected<RecordsDiff> DiffRecords(const AlignedTheories& theories, const TextFile& records,
                                  const TableOptions& options) {
  TableOptions narrow = options;
  narrow.known_inputs_only = true;  // No other column can matter to these rules.
  Expected<TableFile> table = ReadTable(records, theories.first, TableUse::kRecords, narrow);
  if (!table) return Fail(std::move(table.error()));
  if (auto has = RequireInputsOf(theories.second, records, table->rows); !has)
    return Fail(has.error());
  RecordsDiff diff{
      .theories = theories, .records = std::move(table->rows), .notes = std::move(table->notes)};
  const std::vector<const Record*> inputs = RecordsOf(diff.records);
  std::vector<Label> before = EvaluateEach(theories.first, inputs);
  std::vector<Label> after = EvaluateEach(theories.second, inputs);
  const auto has_gap = [](const Label& label) {
    return std::ranges::any_of(label, &Value::is_missing);
  };
  for (std::uint32_t i = 0; i < inputs.size(); ++i) {
    if (!Agree(before[i], after[i])) {
      diff.changed.push_back({i, std::move(before[i]), std::move(after[i])});
    } else if (has_gap(before[i]) || has_gap(after[i])) {
      diff.undecided.push_back(i);
    }
  }
  diff.transitions = TransitionsOf(diff);
  return diff;
}

std::string ExportChanges(const RecordsDiff& diff) {
  RowsExport what{.added = {{"emend:row"}}};
  for (const std::string& name : diff.theories.first.OutputNames()) {
    what.added.push_back({OutputInWords(name) + " before"});
    what.added.push_back({OutputInWords(name) + " after"});
  }
  for (const auto& [record, before, after] : diff.changed) {
    what.chosen.push_back(record);
    what.added[0].values.push_back(Value::Of(Decimal::Of(diff.records[record].line)));
    for (std::size_t i = 0; i < before.size(); ++i) {
      what.added[2 * i + 1].values.push_back(before[i]);
      what.added[2 * i + 2].values.push_back(after[i]);
    }
  }
  return WriteRows(diff.records, what);
}

}  // namespace emend
