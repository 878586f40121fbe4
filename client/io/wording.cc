#include "client/io/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <set>
#include <utility>

#include "client/io/text.h"

namespace emend::client {
namespace {

constexpr std::size_t kLongestLine = 200;
constexpr std::size_t kContext = 40;

std::string WithoutPrefix(std::string_view name, std::string_view prefix) {
  return Lowercase(name.substr(std::min(name.size(), prefix.size())));
}

// What `line` shares with `other` at either end is cut down to a little context.
std::string AroundChange(std::string_view line, std::string_view other) {
  if (std::max(line.size(), other.size()) <= kLongestLine) return std::string(line);
  const auto continues = [&](std::size_t at) { return (line[at] & 0xc0) == 0x80; };
  std::size_t start = std::ranges::mismatch(line, other).in1 - line.begin();
  const std::size_t shared = std::min(line.size(), other.size()) - start;
  const auto last = std::mismatch(line.rbegin(), line.rbegin() + shared, other.rbegin()).first;
  std::size_t end = line.rend() - last;
  while (start > 0 && start < line.size() && continues(start)) --start;
  while (end < line.size() && continues(end)) ++end;
  return Ends(line.substr(0, start), 2 * kContext) +
         Ends(line.substr(start, end - start), kLongestLine) + Head(line.substr(end), kContext);
}

std::string InWords(const v1::ClauseVerdict& verdict) {
  const std::string clause = client::InWords(verdict.clause());
  switch (verdict.entailment()) {
    case v1::ENTAILMENT_NOT_IMPLIED:
      return "it does not follow that " + clause;
    case v1::ENTAILMENT_SUBSUMED:
      return "one rule says that " + clause;
    case v1::ENTAILMENT_IMPLIED:
      return fmt::format("several rules together say that {}{}", clause,
                         verdict.has_hint() ? ", by way of " + AsWord(verdict.hint()) : "");
    case v1::ENTAILMENT_HOLDS:
      return "it follows that " + clause;
    default:
      return "don't know whether " + clause;
  }
}

}  // namespace

std::string AsWord(std::string_view name) {
  if (!name.empty() && name.find_first_of(" \t,&\"") == std::string_view::npos) {
    return std::string(name);
  }
  std::string word = "\"";
  for (const char c : name) {
    if (c == '"' || c == '\\') word += '\\';
    word += c;
  }
  return word + '"';
}

std::optional<v1::Truth> TruthIn(std::string_view word) {
  const std::string lower = Lowercase(word);
  if (lower == "y" || lower == "yes" || lower == "true" || lower == "1") return v1::TRUTH_TRUE;
  if (lower == "n" || lower == "no" || lower == "false" || lower == "0") return v1::TRUTH_FALSE;
  if (lower == "?" || lower == "unknown") return v1::TRUTH_UNSPECIFIED;
  return std::nullopt;
}

std::vector<std::string> Holding(const v1::Case& input) {
  std::vector<std::string> names;
  for (const auto& [name, value] : input.attributes()) {
    names.push_back(AsWord(name) + "=" + AsWord(value));
  }
  std::ranges::sort(names);
  for (const std::string& name : input.true_inputs()) names.push_back(AsWord(name));
  return names;
}

std::string InWords(const v1::Case& input, std::size_t at_most) {
  const std::vector<std::string> names = Holding(input);
  if (names.empty()) return "no input holds";
  return fmt::format("just {} {}", Listed(names, at_most), names.size() == 1 ? "holds" : "hold");
}

std::string InWords(const v1::Label& label, std::size_t at_most) {
  std::vector<std::string> values;
  for (const auto& [output, truth] : label.outputs()) {
    if (truth == v1::TRUTH_UNSPECIFIED) continue;
    values.push_back(AsWord(output) + (truth == v1::TRUTH_TRUE ? " = yes" : " = no"));
  }
  std::ranges::sort(values);
  return values.empty() ? "don't know" : Listed(values, at_most);
}

std::string InWords(const v1::Clause& clause) {
  std::vector<std::string> body;
  for (const std::string& name : clause.body()) body.push_back(AsWord(name));
  const std::string all = Listed(body, body.size());
  if (!clause.has_head()) {
    if (body.empty()) return "no case at all is valid";
    return all + (body.size() == 1 ? " never holds" : " never hold together");
  }
  if (body.empty()) return AsWord(clause.head()) + " always holds";
  return fmt::format("whenever {} {}, so does {}", all, body.size() == 1 ? "holds" : "hold",
                     AsWord(clause.head()));
}

std::string InWords(const v1::Fact& fact, std::size_t at_most) {
  if (fact.has_verdict()) return InWords(fact.verdict());
  return fmt::format("{} when {}", InWords(fact.example().label(), at_most),
                     InWords(fact.example().case_(), at_most));
}

int Total(const v1::QuestionCounts& counts) {
  return counts.membership() + counts.equivalence() + counts.derivation() + counts.hint();
}

std::string InWords(const v1::QuestionCounts& counts) {
  std::vector<std::string> kinds;
  for (const auto& [count, kind] : {std::pair{counts.membership(), "membership"},
                                    {counts.equivalence(), "equivalence"},
                                    {counts.derivation(), "derivation"},
                                    {counts.hint(), "hint"}}) {
    if (count > 0) kinds.push_back(fmt::format("{} {}", count, kind));
  }
  if (kinds.empty()) return "no questions";
  return fmt::format("{} ({})", Counted(Total(counts), "question"), Joined(kinds, ", "));
}

std::string InWords(const google::protobuf::Timestamp& time) {
  const std::time_t seconds = time.seconds();
  std::tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R", &local)};
}

std::string NameOf(v1::EditKind kind) { return WithoutPrefix(EditKind_Name(kind), "EDIT_KIND_"); }

std::string NameOf(v1::SessionState state) {
  return WithoutPrefix(SessionState_Name(state), "SESSION_STATE_");
}

std::string NameOf(v1::Basis basis) { return WithoutPrefix(Basis_Name(basis), "BASIS_"); }

std::string NameOf(v1::Entailment entailment) {
  if (entailment == v1::ENTAILMENT_UNSPECIFIED) return "unknown";
  return WithoutPrefix(Entailment_Name(entailment), "ENTAILMENT_");
}

void ShowDiff(Screen& screen, const google::protobuf::RepeatedPtrField<v1::Hunk>& diff) {
  for (const v1::Hunk& hunk : diff) {
    screen.Line(fmt::format("@@ line {}", hunk.line()), Style::kFaint);
    const auto show = [&](const auto& lines, const auto& others, const char* mark, Style style) {
      for (int i = 0; i < lines.size(); ++i) {
        screen.Line(mark + AroundChange(lines[i], i < others.size() ? others[i] : ""), style);
      }
    };
    show(hunk.removed(), hunk.added(), "- ", Style::kRemoved);
    show(hunk.added(), hunk.removed(), "+ ", Style::kAdded);
  }
}

void ShowFact(Screen& screen, const v1::Fact& fact, std::size_t at_most) {
  std::vector<std::string> origin;
  if (fact.source() == v1::FACT_SOURCE_TABLE) origin.emplace_back("from the table");
  if (!fact.author().empty()) origin.push_back(fact.author());
  if (fact.time().seconds() != 0) origin.push_back(InWords(fact.time()));
  if (fact.confirmed()) origin.emplace_back("confirmed");
  const std::string note = origin.empty() ? "" : fmt::format(" [{}]", Joined(origin, ", "));
  screen.Paragraph(fmt::format("  {:<4} ", fact.id()), InWords(fact, at_most) + note);
}

void ShowFacts(Screen& screen, const std::vector<v1::Fact>& facts, const v1::Session& session) {
  std::set<std::string_view> cited;
  for (const v1::Edit& edit : session.result().edits()) {
    cited.insert(edit.facts().begin(), edit.facts().end());
  }
  std::size_t rows = 0;
  for (const v1::Fact& fact : facts) {
    const bool answered = fact.confirmed() || fact.has_time();
    if (fact.source() == v1::FACT_SOURCE_TABLE && !answered && !cited.contains(fact.id())) {
      ++rows;
    } else {
      ShowFact(screen, fact);
    }
  }
  if (facts.empty()) screen.Line("  No facts yet.");
  if (rows > 0)
    screen.Line(fmt::format("  {} from the table.",
                            Counted(rows, rows < facts.size() ? "more fact" : "fact")));
}

void ShowRule(Screen& screen, int line, bool holds, std::string_view text) {
  screen.Line(fmt::format("    {} {}: {}", line == 0 ? "a new rule" : fmt::format("line {}", line),
                          holds ? "holds" : "fails", Ends(text, kLongestLine)),
              Style::kFaint);
}

}  // namespace emend::client
