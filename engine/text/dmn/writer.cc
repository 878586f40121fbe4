#include "engine/text/dmn/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "engine/model/cells.h"
#include "engine/text/dmn/feel.h"
#include "engine/text/dmn/unary_tests.h"
#include "engine/text/dmn/xml.h"
#include "engine/text/normal_form.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

struct TableRow {
  Cells cells;
  Value result;
};

// Makes one row of those that differ in one column only, which brings lists of values back.
std::vector<Cells> Merged(std::vector<Cells> rows) {
  std::set<InputColumn> columns;
  for (const Cells& row : rows) {
    for (const auto& [column, values] : row) columns.insert(column);
  }
  for (const InputColumn& column : columns) {
    std::map<Cells, std::size_t> by_rest;
    std::vector<Cells> fewer;
    for (Cells& row : rows) {
      if (row.contains(column)) {
        Cells rest = row;
        rest.erase(column);
        if (const auto [like, is_new] = by_rest.emplace(std::move(rest), fewer.size()); !is_new) {
          fewer[like->second][column] = fewer[like->second][column] | row[column];
          continue;
        }
      }
      fewer.push_back(std::move(row));
    }
    rows = std::move(fewer);
  }
  return rows;
}

std::string_view TypeOf(const Value& value) {
  return value.is_truth() ? "boolean" : value.is_number() ? "number" : "string";
}

class ModelWriter {
 public:
  explicit ModelWriter(const Theory& theory) : theory_(theory) {}

  Expected<std::string> Run() && {
    if (auto checked = Check(); !checked) return Fail(std::move(checked.error()));
    std::map<bool, std::vector<RuleId>> rules;  // By the value of their formula that decides.
    for (RuleId id = 0; id < theory_.rules().size(); ++id) {
      rules[!theory_.concepts()[theory_.rules()[id].head].needs_all_rules()].push_back(id);
    }
    std::vector<Clauses> terms(theory_.rules().size());
    for (const auto& [value, ids] : rules) {
      auto found = TermsOf(DmnFormat(), theory_, ids, value);
      if (!found) return Fail(std::move(found.error()));
      for (std::size_t i = 0; i < ids.size(); ++i) terms[ids[i]] = std::move((*found)[i]);
    }
    Line(0, R"(<?xml version="1.0" encoding="UTF-8"?>)");
    Line(
        0,
        R"(<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="rules" name="rules" namespace="urn:emend:rules">)");
    const std::vector<Input>& inputs = theory_.vocabulary().inputs();
    for (InputId id = 0; id < inputs.size(); ++id) {
      Line(1, fmt::format(R"(<inputData id="input_{}" name="{}">)", id + 1,
                          EscapeXmlAttribute(inputs[id].name)));
      Variable(InputColumn::OfInput(id));
      Line(1, "</inputData>");
    }
    for (ConceptId id = 0; id < theory_.concepts().size(); ++id) {
      if (theory_.concepts()[id].role != Role::kValue) WriteDecision(id, RowsOf(id, terms));
    }
    Line(0, "</definitions>");
    return std::move(text_);
  }

 private:
  Expected<void> Check() const {
    if (auto plain = CheckNothingFixed(DmnFormat(), theory_); !plain) return plain;
    std::vector<std::string_view> names;
    for (const Input& input : theory_.vocabulary().inputs()) names.push_back(input.name);
    for (const Concept& each : theory_.concepts()) {
      if (each.role != Role::kValue) names.push_back(each.name);
    }
    std::set<std::string_view> seen;
    for (const std::string_view name : names) {
      if (FitsInXml(name) && Trim(name) == name && seen.insert(name).second) continue;
      return CannotExpress(DmnFormat(), fmt::format("the name '{}'", Abridge(name)));
    }
    return {};
  }

  // A true-or-false value is never null here, and nor is a number.
  ValueSet Possible(const InputColumn& column) const {
    const bool is_truth = column.is_concept ? theory_.concepts()[column.id].role != Role::kOutcome
                                            : theory_.vocabulary().inputs()[column.id].is_flag();
    if (is_truth)
      return ValueSet::Of(Test::kEquals, Value::Of(true)) |
             ValueSet::Of(Test::kEquals, Value::Of(false));
    return !column.is_concept && theory_.vocabulary().inputs()[column.id].is_number()
               ? ValueSet::Numbers()
               : ValueSet::All();
  }

  // `terms` say when each rule holds, or for a constraint, when it is violated.
  std::vector<TableRow> RowsOf(ConceptId id, const std::vector<Clauses>& terms) const {
    const Concept& head = theory_.concepts()[id];
    std::vector<TableRow> rows;
    for (const RuleId rule : head.rules) {
      std::vector<Cells> ways;
      for (const auto& term : terms[rule]) {
        Cells cells;
        for (const Literal literal : term) {
          const auto [column, values] = CellOf(theory_, literal);
          AddCell(cells, column, values & Possible(column));
        }
        if (std::ranges::none_of(cells, [](const auto& cell) { return cell.second.empty(); }))
          ways.push_back(std::move(cells));
      }
      const Value result = head.role == Role::kOutcome ? theory_.rules()[rule].value
                                                       : Value::Of(!head.needs_all_rules());
      for (Cells& cells : Merged(std::move(ways))) rows.push_back({std::move(cells), result});
    }
    // Not every engine has default outputs, so the last row stands in for one.
    if (head.role != Role::kOutcome) rows.push_back({{}, Value::Of(head.needs_all_rules())});
    return rows;
  }

  const std::string& NameOf(const InputColumn& column) const {
    return column.is_concept ? theory_.concepts()[column.id].name
                             : theory_.vocabulary().inputs()[column.id].name;
  }

  std::string_view TypeOfColumn(const InputColumn& column) const {
    if (!column.is_concept) {
      const Input& input = theory_.vocabulary().inputs()[column.id];
      return input.is_flag() ? "boolean" : input.is_number() ? "number" : "string";
    }
    const Concept& head = theory_.concepts()[column.id];
    if (head.role != Role::kOutcome) return "boolean";
    std::set<std::string_view> types;
    for (const RuleId rule : head.rules) types.insert(TypeOf(theory_.rules()[rule].value));
    return types.size() == 1 ? *types.begin() : "Any";
  }

  // The range or the list that the rules declare for an input.
  std::string AllowedValues(const InputColumn& column) const {
    if (column.is_concept) return "";
    const Input& input = theory_.vocabulary().inputs()[column.id];
    if (const auto& range = input.range()) {
      return fmt::format("[{}..{}]", range->low.ToString(range->places),
                         range->high.ToString(range->places));
    }
    std::string list;
    for (const AtomId atom : input.atoms) {
      if (input.declared)
        list += (list.empty() ? "" : ", ") + WriteFeel(theory_.vocabulary().atom(atom).constant);
    }
    return list;
  }

  void Line(std::size_t depth, std::string_view line) {
    text_.append(2 * depth, ' ').append(line).append("\n");
  }

  void WithText(std::size_t depth, std::string_view name, std::string_view attributes,
                std::string_view text) {
    Line(depth, fmt::format("<{}{}>", name, attributes));
    Line(depth + 1, fmt::format("<text>{}</text>", XmlTextStyle().Write(text)));
    Line(depth, fmt::format("</{}>", name));
  }

  void Variable(const InputColumn& column) {
    Line(2, fmt::format(R"(<variable name="{}" typeRef="{}" />)",
                        EscapeXmlAttribute(NameOf(column)), TypeOfColumn(column)));
  }

  void WriteDecision(ConceptId id, const std::vector<TableRow>& rows) {
    const InputColumn own = InputColumn::OfConcept(id);
    const std::string name = EscapeXmlAttribute(NameOf(own));
    std::set<InputColumn> columns;
    for (const TableRow& row : rows) {
      for (const auto& [column, values] : row.cells) columns.insert(column);
    }
    Line(1, fmt::format(R"(<decision id="decision_{}" name="{}">)", id + 1, name));
    Variable(own);
    for (const InputColumn& column : columns) {
      Line(2, "<informationRequirement>");
      Line(3, column.is_concept
                  ? fmt::format(R"(<requiredDecision href="#decision_{}" />)", column.id + 1)
                  : fmt::format(R"(<requiredInput href="#input_{}" />)", column.id + 1));
      Line(2, "</informationRequirement>");
    }
    Line(2, fmt::format(R"(<decisionTable id="table_{}" hitPolicy="FIRST">)", id + 1));
    for (const InputColumn& column : columns) {
      Line(3, fmt::format(R"(<input id="column_{}" label="{}">)", ++column_count_,
                          EscapeXmlAttribute(NameOf(column))));
      WithText(4, "inputExpression", fmt::format(R"( typeRef="{}")", TypeOfColumn(column)),
               NameOf(column));
      if (const std::string allowed = AllowedValues(column); !allowed.empty())
        WithText(4, "inputValues", "", allowed);
      Line(3, "</input>");
    }
    Line(3, fmt::format(R"(<output id="column_{}" name="{}" typeRef="{}" />)", ++column_count_,
                        name, TypeOfColumn(own)));
    for (const TableRow& row : rows) WriteRow(columns, row);
    Line(2, "</decisionTable>");
    Line(1, "</decision>");
  }

  void WriteRow(const std::set<InputColumn>& columns, const TableRow& row) {
    Line(3, fmt::format(R"(<rule id="row_{}">)", ++row_count_));
    for (const InputColumn& column : columns) {
      const auto cell = row.cells.find(column);
      const bool is_any = cell == row.cells.end() || cell->second == Possible(column);
      WithText(4, "inputEntry", "", is_any ? "-" : WriteUnaryTests(cell->second, "", {}).value());
    }
    WithText(4, "outputEntry", "", WriteFeel(row.result));
    Line(3, "</rule>");
  }

  const Theory& theory_;
  std::string text_;
  std::size_t column_count_ = 0;
  std::size_t row_count_ = 0;
};

}  // namespace

Expected<std::string> WriteDmn(const Theory& theory) { return ModelWriter(theory).Run(); }

}  // namespace emend
