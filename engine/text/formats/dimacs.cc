// DIMACS CNF, with the variables' names in `c NUMBER NAME` lines.

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "engine/text/edited_rules.h"
#include "engine/text/format.h"
#include "engine/text/formats/dimacs_parser.h"
#include "engine/text/normal_form.h"

namespace emend {
namespace {

bool IsTrue(Literal literal) { return literal == Literal::Constant(true); }

class DimacsReviser {
 public:
  DimacsReviser(std::string_view text, const Theory& theory, const DimacsLayout& layout)
      : text_(text),
        theory_(theory),
        layout_(layout),
        lines_(text, 'c'),
        clause_count_(layout.clauses.size()) {}

  Patches Run(const Revision& revision) && {
    const SortedEdits edits(theory_, revision);
    for (RuleId id = 0; id < theory_.rules().size(); ++id) {
      if (edits.Deletes(id)) {
        RemoveClause(id);
      } else if (const auto inside = edits.Inside(theory_.rules()[id]); !inside.empty()) {
        EditClause(id, inside);
      }
    }
    for (const Edit* edit : edits.NewRulesOf(0)) AddClause(*edit);
    if (!new_numbers_.empty()) {
      patches_.push_back(
          {layout_.variable_count, std::to_string(layout_.variables + new_numbers_.size())});
    }
    if (clause_count_ != layout_.clauses.size()) {
      patches_.push_back({layout_.clause_count, std::to_string(clause_count_)});
    }
    return std::move(patches_);
  }

 private:
  // An atom that the file lacks gets the next number, and a line with its name.
  std::string Number(Literal literal) {
    std::size_t number = literal.id + 1;
    if (number > layout_.variables) {
      const auto [entry, is_new] =
          new_numbers_.try_emplace(literal.id, layout_.variables + new_numbers_.size() + 1);
      number = entry->second;
      const std::string name = theory_.vocabulary().Name(literal.id);
      if (is_new && (layout_.has_names || name != std::to_string(number))) {
        patches_.push_back(
            lines_.InsertAt(layout_.names_end, fmt::format("c {} {}", number, name)));
      }
    }
    return fmt::format("{}{}", literal.negated ? "-" : "", number);
  }

  // Each followed by a space.
  std::string Numbers(const std::vector<Literal>& literals) {
    std::string text;
    for (const Literal literal : literals) {
      if (literal.kind == Literal::Kind::kAtom) text += Number(literal) + " ";
    }
    return text;
  }

  Span ZeroOf(RuleId id) const {
    const Span clause = layout_.clauses[id];
    const Offset begin = clause.begin + clause.In(text_).find_last_not_of('0') + 1;
    return {begin, clause.end};
  }

  void RemoveClause(RuleId id) {
    --clause_count_;
    const Span clause = layout_.clauses[id];
    if (clause.In(text_).find('c') == std::string_view::npos) {
      patches_.push_back(lines_.Remove(clause));
      return;
    }
    // A comment line stands inside the clause, and stays.
    const Rule& rule = theory_.rules()[id];
    for (NodeId node = rule.first; node <= rule.root; ++node) {
      if (!layout_.nodes[node].empty()) patches_.push_back(lines_.Remove(layout_.nodes[node]));
    }
    patches_.push_back(lines_.Remove(ZeroOf(id)));
  }

  void EditClause(RuleId id, SortedEdits::Edits edits) {
    std::vector<Literal> added;
    std::vector<std::pair<Span, Literal>> rewritten;
    bool holds = false;
    for (const Edit* edit : edits) {
      const Literal literal = edit->kind == EditKind::kNegateCondition
                                  ? !theory_.node(edit->place).literal
                                  : edit->literal;
      assert(edit->kind != EditKind::kAddCondition || edit->op == Op::kOr);
      holds = holds || IsTrue(literal);
      if (edit->kind == EditKind::kAddCondition || layout_.nodes[edit->place].empty()) {
        added.push_back(literal);
      } else {
        rewritten.emplace_back(layout_.nodes[edit->place], literal);
      }
    }
    if (holds) return RemoveClause(id);
    for (const auto& [span, literal] : rewritten) {
      patches_.push_back(literal.kind == Literal::Kind::kAtom ? Patch{span, Number(literal)}
                                                              : lines_.Remove(span));
    }
    const Offset zero = ZeroOf(id).begin;
    patches_.push_back({{zero, zero}, Numbers(added)});
  }

  void AddClause(const Edit& edit) {
    std::vector<Literal> clause = edit.body;
    for (Literal& literal : clause) literal = !literal;
    clause.insert(clause.end(), edit.conclusions.begin(), edit.conclusions.end());
    if (std::ranges::any_of(clause, IsTrue)) return;
    ++clause_count_;
    const Span last = layout_.clauses.empty() ? layout_.header : layout_.clauses.back();
    patches_.push_back(lines_.InsertAfter(last, Numbers(clause) + "0"));
  }

  std::string_view text_;
  const Theory& theory_;
  const DimacsLayout& layout_;
  LinePatcher lines_;
  std::size_t clause_count_;
  std::map<AtomId, std::size_t> new_numbers_;
  Patches patches_;
};

class DimacsEditor final : public Editor {
 public:
  explicit DimacsEditor(DimacsLayout layout) : layout_(std::move(layout)) {}

  Patches Revise(std::string_view text, const Theory& theory,
                 const Revision& revision) const override {
    return DimacsReviser(text, theory, layout_).Run(revision);
  }

 private:
  DimacsLayout layout_;
};

Expected<ParsedFile> Parse(const TextFile& file) {
  return ParseDimacs(file).map([](DimacsFile read) {
    return ParsedFile{std::move(read.theory),
                      std::make_unique<DimacsEditor>(std::move(read.layout))};
  });
}

std::string WriteClauses(const Vocabulary& vocabulary, const std::vector<Clauses>& rules) {
  std::string names;
  for (AtomId atom = 0; atom < vocabulary.size(); ++atom) {
    names += fmt::format("c {} {}\n", atom + 1, vocabulary.Name(atom));
  }
  std::string lines;
  std::size_t count = 0;
  for (const Clauses& clauses : rules) {
    count += clauses.size();
    for (const auto& clause : clauses) {
      for (const Literal literal : clause) {
        lines += fmt::format("{}{} ", literal.negated ? "-" : "", literal.id + 1);
      }
      lines += "0\n";
    }
  }
  return fmt::format("{}p cnf {} {}\n{}", names, vocabulary.size(), count, lines);
}

Expected<std::string> Write(const Theory& theory) {
  const auto constraints = theory.Find(Role::kConstraints);
  if (!constraints) {
    return CannotExpress(DimacsFormat(), fmt::format("the output '{}': it holds only constraints",
                                                     Abridge(theory.OutputNames().front())));
  }
  return CheckPlainRules(DimacsFormat(), theory)
      .and_then(
          [&] { return ClausesOf(DimacsFormat(), theory, theory.concepts()[*constraints].rules); })
      .map([&](const auto& rules) { return WriteClauses(theory.vocabulary(), rules); });
}

bool CanName(const Vocabulary& vocabulary, AtomId atom) {
  const Input& input = vocabulary.InputOf(atom);
  return !input.is_attribute && DimacsName(input.name) == input.name;
}

}  // namespace

const Format& DimacsFormat() {
  static constexpr Format kFormat = {.name = "dimacs",
                                     .title = "DIMACS",
                                     .extensions = {"cnf"},
                                     .expressiveness = {.thresholds = false,
                                                        .parity = false,
                                                        .nesting = false,
                                                        .references = false},
                                     .parse = Parse,
                                     .write = Write,
                                     .can_name = CanName};
  return kFormat;
}

}  // namespace emend
