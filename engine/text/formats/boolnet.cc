// BoolNet's `targets, factors` lines. The rule of node A defines A', its next state, so a rule
// mentions only inputs and feedback makes no cycle.

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "engine/text/edited_rules.h"
#include "engine/text/formula_editor.h"
#include "engine/text/formula_parser.h"
#include "engine/text/normal_form.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

constexpr std::string_view kNextState = "'";

std::size_t NameLength(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const Character next = FirstCharacter(text.substr(length));
    if (!IsLetterOrDigit(next.code) && next.code != '_' && (length == 0 || next.code != '.')) break;
    length += next.size;
  }
  return length;
}

Token KindOfWord(std::string_view word) {
  const std::string folded = word.size() <= 5 ? FoldCase(word) : "";
  if (folded == "1" || folded == "true") return Token::kTrue;
  if (folded == "0" || folded == "false") return Token::kFalse;
  return Token::kName;
}

bool IsNodeName(std::string_view name) {
  return !name.empty() && NameLength(name) == name.size() && KindOfWord(name) == Token::kName;
}

const Style& BoolNetStyle() {
  static const Style kStyle = {
      .true_word = "1", .false_word = "0", .write_name = [](std::string_view name, bool) {
        return std::string(name);
      }};
  return kStyle;
}

class BoolNetLexer final : public Lexer {
 public:
  using Lexer::Lexer;

 private:
  Token Scan() override {
    SkipSpaces();
    if (rest().starts_with('#')) SkipRestOfLine();
    StartToken();
    if (rest().empty()) return Token::kEndOfFile;
    if (SkipLineEnd()) return Token::kEndOfStatement;
    if (SkipIf("&")) return Token::kAnd;
    if (SkipIf("|")) return Token::kOr;
    if (SkipIf("!")) return Token::kNot;
    if (SkipIf("(")) return Token::kOpen;
    if (SkipIf(")")) return Token::kClose;
    if (SkipIf(",")) return Token::kComma;
    Skip(NameLength(rest()));
    if (scanned().empty()) return BadCharacter("a rule is made of names, &, |, ! and brackets");
    if (rest().starts_with('[')) return Bad("BoolNet's time delays are not supported");
    if (rest().starts_with('(')) {
      return Bad(fmt::format("functions such as {}() are not supported; use &, | and !",
                             Abridge(scanned())));
    }
    return KindOfWord(scanned());
  }
};

class BoolNetParser {
 public:
  explicit BoolNetParser(const TextFile& file)
      : lexer_(file), draft_(file), formulas_(lexer_, draft_) {}

  Expected<PlacedTheory> Run() && {
    lexer_.Advance();
    while (lexer_.token() != Token::kEndOfFile) {
      if (lexer_.Take(Token::kEndOfStatement)) continue;
      const bool is_header = nodes_.empty() && FoldCase(lexer_.word()) == "targets";
      if (auto read = is_header ? ReadHeader() : ReadRule(); !read) return Fail(read.error());
    }
    if (nodes_.empty()) return Fail(lexer_.Unexpected("a rule such as 'A, B & !C'"));
    return std::move(draft_).Finish(
        {.unquote = [](std::string_view name) { return std::string(name); },
         .head_suffix = kNextState});
  }

 private:
  tl::unexpected<Error> RefuseProbabilities(Offset at) const {
    return Fail(SyntaxErrorAt(lexer_.file(), at,
                              "probabilistic networks are not supported; give each node one rule "
                              "and no probability"));
  }

  Expected<void> ExpectEnd() const {
    if (lexer_.token() == Token::kComma) return RefuseProbabilities(lexer_.span().begin);
    if (lexer_.token() == Token::kEndOfStatement || lexer_.token() == Token::kEndOfFile) return {};
    return Fail(lexer_.Unexpected("'&', '|' or the end of the line"));
  }

  // PyBoolNet leaves the header out, so it is optional.
  Expected<void> ReadHeader() {
    lexer_.Advance();
    const std::string second = lexer_.Take(Token::kComma) ? FoldCase(lexer_.word()) : "";
    if (second != "factors" && second != "functions") {
      return Fail(lexer_.Unexpected("the header 'targets, factors'"));
    }
    lexer_.Advance();
    return ExpectEnd();
  }

  Expected<void> ReadRule() {
    const Span node = lexer_.span();
    if (!lexer_.Take(Token::kName)) return Fail(lexer_.Unexpected("the name of a node"));
    if (!nodes_.insert(node.In(lexer_.file().content)).second) {
      return RefuseProbabilities(node.begin);
    }
    if (!lexer_.Take(Token::kComma)) return Fail(lexer_.Unexpected("',' and the node's rule"));
    if (const auto root = formulas_.Parse(); !root) return Fail(root.error());
    draft_.EndRule(Role::kDefinition, {{node.begin, lexer_.previous_end()}, node});
    return ExpectEnd();
  }

  BoolNetLexer lexer_;
  Draft draft_;
  FormulaParser formulas_;
  std::unordered_set<std::string_view> nodes_;
};

// Each node keeps its one line: a new rule is one more term there, and a deleted one leaves 0.
class BoolNetReviser {
 public:
  BoolNetReviser(const Manuscript& manuscript, const Revision& revision)
      : file_(manuscript), edits_(manuscript.theory, revision), edited_(manuscript, edits_) {}

  Patches Run() && {
    const Style& style = file_.speller.style();
    for (RuleId id = 0; id < file_.theory.rules().size(); ++id) {
      const Rule& rule = file_.theory.rules()[id];
      std::string terms;
      for (const Edit* edit : edits_.NewRulesOf(rule.head)) {
        terms += style.or_sign + file_.speller.Join(Op::kAnd, edit->body);
      }
      const Span formula = file_.layout.nodes[rule.root].outer;
      const bool was_zero = file_.theory.node(rule.root).literal == Literal::Constant(false) &&
                            edits_.Inside(rule).empty();
      if (terms.empty()) {
        if (edited_.gone[id]) edited_.patches.push_back({formula, std::string(style.false_word)});
      } else if (edited_.gone[id] || was_zero) {
        edited_.patches.push_back({formula, terms.substr(style.or_sign.size())});
      } else {
        edited_.patches.push_back({{formula.end, formula.end}, terms});
      }
    }
    return std::move(edited_.patches);
  }

 private:
  const Manuscript& file_;
  SortedEdits edits_;
  EditedRules edited_;
};

Expected<ParsedFile> Parse(const TextFile& file) {
  return BoolNetParser(file).Run().map([&](PlacedTheory read) {
    return WithEditor<BoolNetReviser>(file, std::move(read), BoolNetStyle());
  });
}

std::string_view NodeOf(std::string_view output) {
  return output.ends_with(kNextState) ? output.substr(0, output.size() - kNextState.size()) : "";
}

Expected<std::string> Write(const Theory& theory) {
  std::vector<RuleId> rules;
  for (const ConceptId id : theory.outputs()) {
    const Concept& output = theory.concepts()[id];
    if (!IsNodeName(NodeOf(output.name)) || FoldCase(NodeOf(output.name)) == "targets") {
      return CannotExpress(
          BoolNetFormat(),
          fmt::format("the output '{}': its outputs are next states, named like A'",
                      Abridge(output.name)));
    }
    rules.insert(rules.end(), output.rules.begin(), output.rules.end());
  }
  const auto formulas = CheckPlainRules(BoolNetFormat(), theory).and_then([&] {
    return SpellWithAndOrNot(BoolNetFormat(), theory, BoolNetStyle(), rules);
  });
  if (!formulas) return Fail(formulas.error());
  std::string text = "targets, factors\n";
  auto formula = formulas->begin();
  for (const ConceptId id : theory.outputs()) {
    const Concept& output = theory.concepts()[id];
    text += NodeOf(output.name);
    for (std::size_t i = 0; i < output.rules.size(); ++i)
      text += (i == 0 ? ", " : " | ") + *formula++;
    text += '\n';
  }
  return text;
}

bool CanName(const Vocabulary& vocabulary, AtomId atom) {
  const Input& input = vocabulary.InputOf(atom);
  return !input.is_attribute && IsNodeName(input.name);
}

}  // namespace

const Format& BoolNetFormat() {
  static constexpr Format kFormat = {
      .name = "bnet",
      .title = "BoolNet",
      .extensions = {"boolnet"},
      .expressiveness = {.thresholds = false, .parity = false, .references = false},
      .parse = Parse,
      .write = Write,
      .can_name = CanName};
  return kFormat;
}

}  // namespace emend
