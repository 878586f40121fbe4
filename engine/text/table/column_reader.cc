#include "engine/text/table/column_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/logic/nearest.h"
#include "engine/text/json.h"
#include "engine/text/names.h"
#include "engine/text/table/cell.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

using Kind = ColumnType::Kind;

tl::unexpected<Error> BadCell(std::string_view text, std::string_view why) {
  return Fail(Code::kInvalidArgument, "BAD_CELL", fmt::format("'{}' {}", Abridge(text), why));
}

bool IsAmong(std::string_view text, const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return FoldCase(NameIn(word)) == FoldCase(NameIn(text));
  });
}

Kind KindOf(const std::vector<Value>& values) {
  if (values.empty()) return Kind::kWord;
  if (std::ranges::any_of(values, &Value::is_object)) return Kind::kStructure;
  if (std::ranges::all_of(values, &Value::is_truth)) return Kind::kTruth;
  return std::ranges::all_of(values, &Value::is_number) ? Kind::kNumber : Kind::kWord;
}

}  // namespace

ColumnType ColumnType::OfInput(const Vocabulary& vocabulary, InputId id) {
  const Input& input = vocabulary.inputs()[id];
  ColumnType type{.range = input.range(),
                  .is_listed = input.declared,
                  .takes_null = !input.is_flag(),
                  .is_exact = input.nullable,
                  .accept = [&vocabulary, id](const Value& value) {
                    return InputFromJson(vocabulary, id, value);
                  }};
  for (const AtomId atom : input.atoms) {
    const Value& constant = vocabulary.atom(atom).constant;
    if (!constant.is_null()) type.known.push_back(constant);
  }
  type.kind = input.is_flag()     ? Kind::kTruth
              : input.is_number() ? Kind::kNumber
                                  : KindOf(type.known);
  return type;
}

ColumnType ColumnType::OfOutput(const Theory& theory, std::uint32_t position,
                                const std::string& field) {
  ColumnType type{.kind = Kind::kTruth, .is_label = true};
  type.accept = [&theory, position, field](const Value& value) {
    return field.empty() ? OutputFromJson(theory, position, value) : value;
  };
  const ConceptId id = theory.outputs()[position];
  if (theory.concepts()[id].role != Role::kOutcome) return type;
  const Outcome& outcome = theory.OutcomeOf(id);
  std::set<Value> known;
  for (const auto& [key, each] : outcome.values) {
    const Value* value = field.empty()           ? &key.first
                         : key.first.is_object() ? key.first.Find(field)
                                                 : nullptr;
    if (value != nullptr && !value->is_null()) known.insert(*value);
  }
  type.known.assign(known.begin(), known.end());
  const bool is_total = outcome.policy == HitPolicy::kSum || outcome.policy == HitPolicy::kCount;
  type.kind = is_total ? Kind::kNumber : outcome.collects() ? Kind::kStructure : KindOf(type.known);
  type.takes_null = true;
  type.is_exact = !outcome.input_columns.empty() || !outcome.outcome_columns.empty();
  return type;
}

ColumnReader::ColumnReader(const Sheet& sheet, std::size_t column, ColumnType type,
                           const TableOptions& options, std::vector<std::string>& notes)
    : sheet_(&sheet), column_(column), type_(std::move(type)), options_(&options), notes_(&notes) {
  if (type_.kind == Kind::kWord) {
    for (std::size_t i = 0; i < type_.known.size(); ++i) words_.Add(type_.known[i].ToString(), i);
  }
  if (type_.kind != Kind::kTruth) return;
  std::set<std::string_view> texts;
  if (sheet.is_cross_table || !options.true_words.empty() || !options.false_words.empty()) {
    for (const std::size_t row : sheet.rows) texts.insert(sheet.grid().text(row, column));
  }
  empty_is_false_ =
      sheet.is_cross_table && (HasCrosses(sheet.source, column) || sheet.all_valid ||
                               (!type_.is_label && std::ranges::all_of(texts, [](auto text) {
                                 return IsAllSpace(text) || text == ".";
                               })));
  // `--true no` turns a label around, but not every input that has a "no".
  has_own_truth_words_ = std::ranges::any_of(texts, [&](std::string_view text) {
    return (IsAmong(text, options.true_words) || IsAmong(text, options.false_words)) &&
           (type_.is_label || !ParseTruth(text, /*known_boolean=*/true));
  });
}

Expected<Value> ColumnReader::Read(std::size_t row) {
  return ReadCell(sheet_->grid().cell(row, column_)).map_error([&](const Error& error) {
    const bool is_own = error.reason == "NUMBER_TOO_LONG";
    return sheet_->CellError(row, column_, is_own ? error.reason : "BAD_CELL", error.message);
  });
}

Expected<Value> ColumnReader::ReadCell(Cell cell) {
  if (cell.type == Cell::Type::kFormula) {
    return Fail(Code::kInvalidArgument, "BAD_CELL",
                "this formula was saved without its result; open the workbook in a spreadsheet "
                "and save it again");
  }
  // Only in a decision table can a number be null. Elsewhere it is how programs write a gap.
  if (cell.is_json_null() && type_.kind == Kind::kNumber && !type_.is_label && !type_.is_exact) {
    Note(cell.text, "counts as a missing value");
    return Value::Missing();
  }
  const bool is_taken_as_json =
      cell.is_json_null() || (cell.is_json() && type_.is_exact) ||
      (cell.type == Cell::Type::kJson && (type_.is_label || cell.text.find_first_of("[{") == 0));
  if (is_taken_as_json) return type_.accept(JsonIn(cell));
  if (type_.kind == Kind::kNumber) {
    const Expected<Decimal> number = ReadNumber(cell, style_);
    if (number) return type_.accept(Value::Of(*number));
    if (auto absent = ReadAbsence(cell)) return *absent;
    return Fail(number.error());
  }
  // Most cells repeat an earlier one.
  if (const auto found = seen_.find(cell.text); found != seen_.end()) return found->second;
  Expected<Value> value = ReadText(cell);
  if (value) seen_.emplace(cell.text, *value);
  return value;
}

Expected<Value> ColumnReader::ReadText(Cell cell) {
  if (type_.kind == Kind::kTruth) return ReadTruth(cell);
  if (type_.kind == Kind::kWord) return ReadWord(cell);
  if (auto absent = ReadAbsence(cell)) return absent->is_null() ? type_.accept(*absent) : *absent;
  const Expected<Value> json = ParseJson(cell.text);
  if (json) return type_.accept(*json);
  return BadCell(Trim(cell.text), R"(has to be written as JSON, as in ["a", "b"] or {"rate": 2})");
}

// Missing or null, if the cell says so.
std::optional<Value> ColumnReader::ReadAbsence(Cell cell) {
  const std::string_view text = Trim(cell.text);
  if (text.empty() && !cell.is_json() && sheet_->source.form == TableSource::Form::kJsonLines &&
      !type_.is_label) {
    Note("", "a line that leaves it out says nothing of it");
  }
  if (IsMissing(text)) return Value::Missing();
  if (type_.takes_null && IsNoValue(text)) return Value::Null();
  if (type_.is_exact && type_.takes_null && FoldCase(text) == "null") return Value::Null();
  if (IsNoValue(text) || !(type_.kind == Kind::kWord ? IsNullWord(text) : SaysNoNumber(cell))) {
    return std::nullopt;
  }
  Note(text, "counts as a missing value");
  return Value::Missing();
}

Expected<Value> ColumnReader::ReadTruth(Cell cell) {
  const std::string word = NameIn(cell.text);
  if (has_own_truth_words_ && IsAmong(word, options_->true_words)) return Value::Of(true);
  if (has_own_truth_words_ && IsAmong(word, options_->false_words)) return Value::Of(false);
  if (empty_is_false_ && IsCross(word)) return Value::Of(true);
  if (empty_is_false_ && (word.empty() || word == "." || word == "-")) return Value::Of(false);
  if (auto absent = ReadAbsence(cell)) return *absent;
  if (has_own_truth_words_) return ReadOwnTruthWord(word);
  if (const auto truth = ParseTruth(word, /*known_boolean=*/true)) {
    return Value::Of(truth == Truth::kTrue);
  }
  if (options_->true_words.empty()) {
    return BadCell(
        word,
        "is neither true nor false; name the table's word for true with --true, or write "
        "true/false, yes/no or 1/0, or ? if it is not known");
  }
  if (IsPairedWithTrue(word)) return Value::Of(false);
  // A short table may have only the other word, but in a long one the option is likelier wrong.
  const bool is_only_word = std::ranges::all_of(sheet_->rows, [&](std::size_t row) {
    const std::string_view text = sheet_->grid().text(row, column_);
    return IsMissing(text) || IsAmong(text, {word});
  });
  if (is_only_word && type_.is_label && !NearestName(word, options_->true_words)) {
    Note(word, "counts as false, and no row has the word for true");
    return Value::Of(false);
  }
  return BadCell(word, fmt::format("is neither true nor false, and the column does not have '{}', "
                                   "which --true names",
                                   Abridge(options_->true_words.front())));
}

// Whether some column has just this word and those for true. A gene that is never on has only a
// `-`, and it takes another gene's column to show that this is the opposite of `+`.
bool ColumnReader::IsPairedWithTrue(const std::string& word) const {
  const std::vector<std::string> other = {word};
  for (std::size_t column = 0; column < sheet_->columns.size(); ++column) {
    bool has_true = false;
    bool has_word = false;
    const bool has_no_third = std::ranges::all_of(sheet_->rows, [&](std::size_t row) {
      const std::string_view text = sheet_->grid().text(row, column);
      const bool is_true = IsAmong(text, options_->true_words);
      const bool is_word = IsAmong(text, other);
      has_true = has_true || is_true;
      has_word = has_word || is_word;
      return is_true || is_word || IsMissing(text) || IsNullWord(text);
    });
    if (has_no_third && has_true && has_word) return true;
  }
  return false;
}

// A word that the options do not name is the opposite of those that they do, if it is the only one.
Expected<Value> ColumnReader::ReadOwnTruthWord(const std::string& word) {
  const bool knows_true = !options_->true_words.empty();
  if (other_word_.empty()) other_word_ = word;
  if (knows_true && !options_->false_words.empty()) {
    return BadCell(word,
                   "is named by neither --true nor --false; add it to one, or leave the cell "
                   "empty if it is not known");
  }
  if (IsAmong(word, {other_word_})) return Value::Of(!knows_true);
  return BadCell(
      word,
      fmt::format("is a third word, beside '{}' and '{}'; name every word with "
                  "--true or --false, or leave the cell empty if it is not known",
                  Abridge((knows_true ? options_->true_words : options_->false_words).front()),
                  Abridge(other_word_)));
}

Expected<Value> ColumnReader::ReadWord(Cell cell) {
  const std::string word = NameIn(cell.text);
  const bool is_absent = IsMissing(cell.text) || Trim(cell.text) == kNoValueCell;
  const std::uint32_t found = is_absent ? kNone : words_.Find(cell.text);
  if (found == NameIndex::kAmbiguous) {
    return BadCell(word, "could be several of the rules' values; spell it exactly");
  }
  // A word that the rules know is a value, even if it looks like a mark for none.
  if (found >= type_.known.size()) {
    if (auto absent = ReadAbsence(cell)) return *absent;
  }
  if (found != kNone) {
    NoteSpelling(found, word);
    return found < type_.known.size() ? type_.known[found]
                                      : Value::Text(new_words_[found - type_.known.size()]);
  }
  if (word.empty()) return Value::Missing();
  if (auto checked = CheckNewWord(word); !checked) return Fail(std::move(checked.error()));
  const std::uint32_t index = type_.known.size() + new_words_.size();
  words_.Add(word, index);
  NoteSpelling(index, word);
  new_words_.push_back(word);
  return Value::Text(word);
}

// Letter case can matter, as between the alleles A and a.
void ColumnReader::NoteSpelling(std::uint32_t index, const std::string& word) {
  const std::string& first = spellings_.try_emplace(index, word).first->second;
  if (first == word) return;
  Note(first, "and", fmt::format(" '{}' count as the same value", Abridge(word)));
}

Expected<void> ColumnReader::CheckNewWord(const std::string& word) {
  // Short codes and numbers are all nearly alike, so only words are taken for typing mistakes.
  constexpr std::size_t kShortestWord = 4;
  constexpr std::size_t kLongestListChecked = 100;
  if (sheet_->is_export()) return {};
  const std::optional<Truth> truth = ParseTruth(word, /*known_boolean=*/false);
  std::vector<std::string> known;
  for (const Value& value : type_.known) {
    if (truth && ParseTruth(value.ToString(), /*known_boolean=*/false) == truth) {
      return BadCell(word, fmt::format("may or may not be the rules' value '{}'; spell it so{}",
                                       Abridge(value.ToString()),
                                       type_.is_label ? "" : ", or list it in an `inputs` line"));
    }
    if (type_.known.size() > kLongestListChecked && !truth) break;
    known.push_back(value.ToString());
  }
  const bool is_word =
      word.size() >= kShortestWord && word.find_first_of("0123456789") == std::string::npos;
  // Two keystrokes already lead from north to south, and from employed to unemployed.
  const bool is_slip = is_word && Nearest(word, known, /*reach=*/1);
  const std::string hint = is_slip ? DidYouMean(word, known) : "";
  if (type_.is_listed && !hint.empty() && !type_.is_exact) {
    return BadCell(word, "is not among the values that the rules list" + hint);
  }
  if (type_.is_listed || type_.is_label || !hint.empty()) {
    Note(word, "is a value that the rules do not know", hint);
  }
  return {};
}

void ColumnReader::Note(std::string_view word, std::string_view kind, std::string_view detail) {
  if (!noted_.insert(kind).second) return;
  notes_->push_back(fmt::format("in column '{}', {}{}{}", Abridge(sheet_->columns[column_].name),
                                word.empty() ? "" : fmt::format("'{}' ", Abridge(word)), kind,
                                detail));
}

}  // namespace emend
