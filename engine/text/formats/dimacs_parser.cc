#include "engine/text/formats/dimacs_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "engine/text/draft.h"
#include "engine/text/limits.h"
#include "engine/text/unicode.h"

namespace emend {
namespace {

// The words of one line.
class Words {
 public:
  Words(std::string_view text, Span line) : text_(text), rest_(line) {}

  // Empty at the end of the line.
  Span Next() {
    const auto is_space = [&] { return text_[rest_.begin] == ' ' || text_[rest_.begin] == '\t'; };
    while (!rest_.empty() && is_space()) ++rest_.begin;
    const Offset begin = rest_.begin;
    while (!rest_.empty() && !is_space()) ++rest_.begin;
    return {begin, rest_.begin};
  }
  std::string_view NextText() { return Next().In(text_); }
  Span rest() const { return rest_; }

 private:
  std::string_view text_;
  Span rest_;
};

class DimacsParser {
 public:
  explicit DimacsParser(const TextFile& file) : file_(file), text_(file.content), lines_(text_) {
    builder_.AddConcept(kValid, Role::kConstraints);
  }

  Expected<DimacsFile> Run() && {
    for (Offset at = StartOfText(text_); at < text_.size(); at = StartOfNextLine(text_, at)) {
      Words words(text_, {at, EndOfLine(text_, at)});
      const Span first = words.Next();
      if (first.empty()) continue;
      const char kind = text_[first.begin];
      if (kind == '%') break;  // How the SATLIB files end.
      const auto read = kind == 'c'              ? ReadComment(first, words)
                        : layout_.header.empty() ? ReadHeader(first, words)
                                                 : ReadLiterals(first, words);
      if (!read) return Fail(read.error());
    }
    auto vocabulary = CheckEnd().and_then([&] { return NameVariables(); });
    if (!vocabulary) return Fail(vocabulary.error());
    return DimacsFile{std::move(builder_).Build(std::move(*vocabulary), {0}).value(),
                      std::move(layout_)};
  }

 private:
  tl::unexpected<Error> Refuse(Offset at, std::string message) const {
    return Fail(SyntaxErrorAt(file_, at, std::move(message)));
  }

  // Prose may look like a name line too. Of several for one number the last before the header
  // counts.
  Expected<void> ReadComment(Span first, Words words) {
    std::string_view digits = words.NextText();
    if (digits.ends_with('$')) digits.remove_suffix(1);  // FeatureIDE's mark for a helper.
    const std::size_t number = ParseCount(digits).value_or(0);
    if (first.In(text_) != "c" || number == 0 || number > kMaxLiterals) return {};
    const std::string_view name = DimacsName(words.rest().In(text_));
    if (name.empty()) return {};
    names_.resize(std::max(names_.size(), number));
    if (layout_.header.empty()) layout_.names_end = StartOfNextLine(text_, first.end);
    if (layout_.header.empty() || names_[number - 1].empty()) names_[number - 1] = name;
    layout_.has_names = true;
    return {};
  }

  Expected<void> ReadHeader(Span first, Words words) {
    const bool is_cnf = first.In(text_) == "p" && words.NextText() == "cnf";
    layout_.variable_count = words.Next();
    layout_.clause_count = words.Next();
    const auto variables = ParseCount(layout_.variable_count.In(text_));
    if (!is_cnf || !variables || !ParseCount(layout_.clause_count.In(text_)) ||
        !words.Next().empty()) {
      return Refuse(first.begin, "expected the header 'p cnf VARIABLES CLAUSES'");
    }
    if (*variables > kMaxLiterals) {
      return Fail(LimitErrorAt(file_, layout_.variable_count.begin, kMaxLiterals, "variables"));
    }
    layout_.variables = *variables;
    layout_.header = {first.begin, layout_.clause_count.end};
    if (!layout_.has_names) layout_.names_end = StartOfLine(text_, first.begin);
    return {};
  }

  Expected<void> ReadLiterals(Span word, Words words) {
    for (; !word.empty(); word = words.Next()) {
      const bool negated = text_[word.begin] == '-';
      const auto variable = ParseCount(word.In(text_).substr(negated ? 1 : 0));
      if (!variable || (negated && *variable == 0)) {
        return Refuse(word.begin, fmt::format("expected a variable's number or 0, but found '{}'",
                                              Abridge(word.In(text_))));
      }
      if (*variable > layout_.variables) {
        return Refuse(word.begin, fmt::format("the header allows only the variables up to {}",
                                              layout_.variables));
      }
      if (*variable > 0) {
        AddLeaf(Literal::OfAtom(*variable - 1, negated), word);
      } else {
        EndClause(word);
      }
      if (leaf_count_ > kMaxLiterals) {
        return Fail(LimitErrorAt(file_, word.begin, kMaxLiterals, "literals"));
      }
    }
    return {};
  }

  void AddLeaf(Literal literal, Span word) {
    clause_.push_back(builder_.AddLeaf(literal));
    layout_.nodes.push_back(word);
    ++leaf_count_;
  }

  void EndClause(Span zero) {
    if (clause_.empty()) AddLeaf(Literal::Constant(false), {zero.begin, zero.begin});
    if (clause_.size() > 1) {
      builder_.AddGate(Op::kOr, clause_);
      layout_.nodes.emplace_back();
    }
    const Offset begin = layout_.nodes[clause_.front()].begin;
    builder_.EndRule(0, lines_.LineAt(begin));
    layout_.clauses.push_back({begin, zero.end});
    clause_.clear();
  }

  Expected<void> CheckEnd() const {
    if (layout_.header.empty()) {
      return Refuse(StartOfText(text_), "the file has no header 'p cnf VARIABLES CLAUSES'");
    }
    if (!clause_.empty()) return Refuse(layout_.nodes.back().end, "the last clause lacks its 0");
    const std::string_view stated = layout_.clause_count.In(text_);
    if (ParseCount(stated) != layout_.clauses.size()) {
      return Refuse(layout_.clause_count.begin,
                    fmt::format("the header counts {} clauses, but the file has {}; correct the "
                                "header if the file is complete",
                                Abridge(stated), layout_.clauses.size()));
    }
    return {};
  }

  // A variable without a name goes by its number.
  Expected<std::shared_ptr<Vocabulary>> NameVariables() {
    names_.resize(layout_.variables);
    auto vocabulary = std::make_shared<Vocabulary>();
    for (AtomId atom = 0; atom < names_.size(); ++atom) {
      const std::string name =
          names_[atom].empty() ? std::to_string(atom + 1) : std::string(names_[atom]);
      const AtomId first = vocabulary->AddBoolean(name).value();
      if (first == atom) continue;
      const Offset at = names_[names_[atom].empty() ? first : atom].data() - text_.data();
      return Fail(ErrorAt(file_, at, "NAME_CONFLICT",
                          fmt::format("the variables {} and {} are both named '{}'", first + 1,
                                      atom + 1, Abridge(name))));
    }
    return vocabulary;
  }

  const TextFile& file_;
  std::string_view text_;
  LineCounter lines_;
  TheoryBuilder builder_;
  DimacsLayout layout_;
  std::vector<std::string_view> names_;
  std::vector<NodeId> clause_;
  std::size_t leaf_count_ = 0;
};

}  // namespace

Expected<DimacsFile> ParseDimacs(const TextFile& file) { return DimacsParser(file).Run(); }

std::string_view DimacsName(std::string_view rest_of_line) {
  constexpr auto kTypes =
      std::to_array<std::string_view>({"bool", "nonbool", "tristate", "string", "int", "hex"});
  Words words(rest_of_line, {0, static_cast<Offset>(rest_of_line.size())});
  const std::string_view first = words.NextText();
  const std::string_view second = words.NextText();
  const std::string_view type = second.substr(second.rfind('_') + 1);  // As in hidden_bool.
  return Trim(std::ranges::find(kTypes, type) != kTypes.end() ? first : rest_of_line);
}

}  // namespace emend
