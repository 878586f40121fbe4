#include "client/oracles/terminal_oracle.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "client/io/errors.h"
#include "client/io/files.h"
#include "client/io/text.h"
#include "client/io/wording.h"

namespace emend::client {
namespace {

constexpr char kSessionChanged[] = "SESSION_CHANGED";
constexpr std::size_t kFewOutputs = 3;

struct Help {
  std::string_view command;
  std::string_view arguments;
  std::string_view purpose;
};

constexpr auto kHelp = std::to_array<Help>({
    {"y, n, ?", "", "yes, no, don't know"},
    {"skip", "", "don't know this output, nor the others of this case"},
    {"case", "[PART]", "the whole case, or the inputs with PART in their names"},
    {"undo", "", "take back the latest answer"},
    {"history", "", "the facts so far, with their ids"},
    {"amend", "FACT VALUE", "change one: amend f3 no, amend f3 OUTPUT=yes, amend f3 unknown"},
    {"retract", "FACT...", "forget some"},
    {"import", "FILE", "add the rows of a table as facts"},
    {"export", "FILE", "save the facts as a table"},
    {"restart", "[ALGORITHM]", "run a learner anew on the same facts"},
    {"quit", "", "stop for now"},
});

std::string Usage(const Help& help) { return fmt::format("{} {}", help.command, help.arguments); }

// No shell has seen what is typed at a prompt.
std::string WithHome(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/") ? home + path.substr(1) : path;
}

std::string AboutOutput(const std::string& output) {
  return output == "valid" ? "Is this case valid?"
                           : fmt::format("Should {} hold in this case?", AsWord(output));
}

}  // namespace

TerminalOracle::TerminalOracle(SessionEditor editor, int input_fd, Screen& screen,
                               std::stop_token stop)
    : editor_(std::move(editor)),
      lines_(input_fd, std::move(stop)),
      echoes_(isatty(input_fd) == 1),
      screen_(screen) {}

ErrorOr<void> TerminalOracle::Begin(const v1::Session& session) {
  cases_ = CaseView(session.signature());
  notes_.assign(session.setup().notes().begin(), session.setup().notes().end());
  return {};
}

ErrorOr<v1::Answer> TerminalOracle::Ask(const v1::Session& session) {
  session_ = &session;
  amid_label_ = false;
  if (!std::exchange(greeted_, true)) {
    screen_.Paragraph("", fmt::format("Revising {} in session {}. Type `help` to see what you can "
                                      "do besides answering.",
                                      session.title(), session.id()));
    for (const std::string& note : notes_) screen_.Paragraph("Note: ", Sentence(note));
  }
  const v1::Question& question = session.question();
  screen_.Line();
  screen_.Line(fmt::format("Question {}{}", Total(session.questions()) + 1,
                           question.membership().probe() ? ", a test" : ""),
               Style::kStrong);
  if (!question.confirms_fact().empty()) {
    screen_.Paragraph("  ", fmt::format("This was answered before ({}), but that answer does not "
                                        "sit well with the others. Please look again.",
                                        question.confirms_fact()));
  }
  ErrorOr<v1::Answer> answer = question.has_membership()    ? Classify(question)
                               : question.has_equivalence() ? Judge(question.equivalence())
                               : question.has_hint()
                                   ? Derive(question.hint().clause(), true)
                                   : Derive(question.derivation().clause(), false);
  if (!answer && answer.error().reason() == kSessionChanged) return v1::Answer();
  return answer;
}

ErrorOr<void> TerminalOracle::Hear(const v1::Receipt& receipt) {
  if (!receipt.notice().empty()) screen_.Paragraph("Note: ", receipt.notice());
  return {};
}

ErrorOr<bool> TerminalOracle::Unstick(const v1::Session& session) {
  const v1::Trouble& trouble = session.trouble();
  const bool attended = echoes_ || greeted_;
  if (!attended || trouble.reason() == "OUT_OF_QUESTIONS" || session.fact_count() == 0)
    return false;
  session_ = &session;
  amid_label_ = false;
  screen_.Line();
  screen_.Paragraph("Stuck: ", trouble.message(), Style::kWarning);
  const auto facts = editor_.Facts(std::vector(trouble.facts().begin(), trouble.facts().end()));
  if (!facts) return Pass(facts);
  for (const v1::Fact& fact : *facts) ShowFact(screen_, fact);
  for (;;) {
    const auto word = Choose("Type amend, retract, undo, restart or help, or Enter to end here:");
    if (!word) return word.error().reason() == kSessionChanged;
    if (word->empty()) return false;
  }
}

ErrorOr<v1::Answer> TerminalOracle::Classify(const v1::Question& question) {
  const v1::MembershipQuestion& asked = question.membership();
  cases_.Show(screen_, asked.case_(), {asked.key_inputs().begin(), asked.key_inputs().end()});
  v1::Answer answer = DontKnow();
  const auto& outputs = asked.outputs().empty() ? cases_.signature().outputs() : asked.outputs();
  if (std::cmp_greater(outputs.size(), kFewOutputs)) {
    screen_.Line(
        fmt::format("{} outputs matter here. `skip` leaves the rest unanswered.", outputs.size()));
  }
  skipping_ = false;
  for (const std::string& output : outputs) {
    if (skipping_) break;
    const ErrorOr<v1::Truth> truth = AskTruth(AboutOutput(output));
    if (!truth) return Pass(truth);
    if (*truth != v1::TRUTH_UNSPECIFIED)
      (*answer.mutable_label()->mutable_outputs())[output] = *truth;
    amid_label_ = true;
  }
  return answer;
}

ErrorOr<v1::Answer> TerminalOracle::Judge(const v1::EquivalenceQuestion& question) {
  ShowDiff(screen_, question.diff());
  const std::string prompt =
      fmt::format("Are the rules right {}? [y]es, [n]o, or [t]est me on cases:",
                  question.edits().empty()     ? "as they stand"
                  : question.edits_size() == 1 ? "with this edit"
                                               : "with these edits");
  for (;;) {
    const ErrorOr<std::string> word = Choose(prompt);
    if (!word) return Pass(word);
    const std::optional<v1::Truth> truth = TruthIn(*word);
    if (truth == v1::TRUTH_TRUE || *word == "accept") return Accepted();
    if (truth == v1::TRUTH_UNSPECIFIED || *word == "t" || *word == "test" || *word == "skip") {
      return DontKnow();
    }
    if (!truth) {
      screen_.Line("Type y, n, t or help.");
      continue;
    }
    auto counterexample = question.wants_clause() ? AskForClause() : AskForCase();
    if (!counterexample) return Pass(counterexample);
    if (*counterexample) return std::move(**counterexample);
  }
}

ErrorOr<std::optional<v1::Answer>> TerminalOracle::AskForCase() {
  screen_.Paragraph(
      "", fmt::format("Give a case that they get wrong: the inputs that hold (NAME=VALUE for an "
                      "attribute), or `none`. {}`?` lists the inputs, and Enter goes back.",
                      cases_.has_case() ? "`+ NAME !NAME` changes the last case shown. " : ""));
  for (;;) {
    const ErrorOr<std::string> line = ReadInputs("Case:");
    if (!line) return Pass(line);
    const std::vector<std::string> words = Words(*line);
    if (words.empty()) return std::nullopt;
    if (words[0] == "?") {
      CaseView(cases_.signature()).ShowLatest(screen_, words.size() > 1 ? words[1] : "");
      continue;
    }
    const ErrorOr<v1::Case> input = cases_.ReadCase(words);
    const auto verdict =
        input.and_then([&](const v1::Case& read) { return editor_.Evaluate(read); });
    if (!verdict) {
      screen_.Complain(verdict.error());
      continue;
    }
    if (!verdict->broken_assumptions().empty()) {
      screen_.Line("The file assumes that this case cannot occur:");
      for (const v1::RuleText& rule : verdict->broken_assumptions()) {
        ShowRule(screen_, rule.line(), rule.holds(), rule.text());
      }
      continue;
    }
    cases_.Show(screen_, *input, {});
    ErrorOr<v1::Label> label = AskWhatIsWrong(verdict->current());
    if (!label) return Pass(label);
    if (label->outputs().empty()) {
      screen_.Line("Then this is no counterexample. Try another case, or press Enter to go back.");
      continue;
    }
    v1::Answer answer;
    *answer.mutable_counterexample()->mutable_case_() = *input;
    *answer.mutable_counterexample()->mutable_label() = std::move(*label);
    return answer;
  }
}

// The right values of the outputs that the rules get wrong.
ErrorOr<v1::Label> TerminalOracle::AskWhatIsWrong(const v1::Evaluation& evaluation) {
  const auto& said = evaluation.label().outputs();
  screen_.Paragraph("The rules say ", InWords(evaluation.label(), said.size()) + ".");
  if (said.size() <= kFewOutputs) {
    std::set<std::string> shown;
    for (const v1::Explanation& why : evaluation.explanations()) {
      for (const v1::RuleText& rule : why.rules()) {
        if (shown.insert(rule.text()).second)
          ShowRule(screen_, rule.line(), rule.holds(), rule.text());
      }
    }
  }
  v1::Label wrong;
  if (said.size() == 1) {
    const auto& [output, value] = *said.begin();
    const ErrorOr<v1::Truth> truth = AskTruth(AboutOutput(output));
    if (!truth) return Pass(truth);
    if (*truth != v1::TRUTH_UNSPECIFIED && *truth != value)
      (*wrong.mutable_outputs())[output] = *truth;
    return wrong;
  }
  for (;;) {
    const ErrorOr<std::string> line =
        ReadEntry("Name the outputs that are wrong:",
                  [&](const std::string& word) { return said.contains(word); });
    if (!line) return Pass(line);
    const std::vector<std::string> names = Words(*line);
    const auto unknown =
        std::ranges::find_if(names, [&](auto& name) { return !said.contains(name); });
    if (unknown != names.end()) {
      screen_.Line(fmt::format("There is no output '{}'.", *unknown));
      continue;
    }
    for (const std::string& name : names) {
      (*wrong.mutable_outputs())[name] =
          said.at(name) == v1::TRUTH_TRUE ? v1::TRUTH_FALSE : v1::TRUTH_TRUE;
    }
    return wrong;
  }
}

ErrorOr<std::optional<v1::Answer>> TerminalOracle::AskForClause() {
  screen_.Paragraph("",
                    "Give a rule that should follow and does not, or that follows and should not, "
                    "as `a & b -> c` or `a & b -> false`. Enter goes back.");
  for (;;) {
    const ErrorOr<std::string> line = ReadInputs("Rule:");
    if (!line) return Pass(line);
    if (Words(*line).empty()) return std::nullopt;
    const ErrorOr<v1::Clause> clause = cases_.ReadClause(*line);
    if (clause) {
      v1::Answer answer;
      *answer.mutable_counterexample_clause() = *clause;
      return answer;
    }
    screen_.Complain(clause.error());
  }
}

ErrorOr<v1::Answer> TerminalOracle::Derive(const v1::Clause& clause, bool wants_hint) {
  screen_.Paragraph("  ", fmt::format("Claim: {}.", InWords(clause)));
  v1::Answer answer;
  v1::Derivation& derivation = *answer.mutable_derivation();
  for (const auto& [question, decisive, entailment] :
       {std::tuple{"Is that so?", v1::TRUTH_FALSE, v1::ENTAILMENT_NOT_IMPLIED},
        {"Does one rule alone say so, with no step between?", v1::TRUTH_TRUE,
         v1::ENTAILMENT_SUBSUMED}}) {
    const ErrorOr<v1::Truth> truth = AskTruth(question);
    if (!truth) return Pass(truth);
    if (*truth == v1::TRUTH_UNSPECIFIED) return DontKnow();
    derivation.set_entailment(entailment);
    if (*truth == decisive) return answer;
    amid_label_ = true;
  }
  derivation.set_entailment(v1::ENTAILMENT_IMPLIED);
  while (wants_hint && !derivation.has_hint()) {
    const ErrorOr<std::string> line = ReadInputs("Name one step between, or ? if you cannot:");
    if (!line) return Pass(line);
    const std::vector<std::string> words = Words(*line);
    if (words.size() != 1) continue;
    if (words[0] == "?") return DontKnow();
    const ErrorOr<v1::Case> known = cases_.ReadCase(words);
    if (known) derivation.set_hint(words[0]);
    if (!known) screen_.Complain(known.error());
  }
  return answer;
}

ErrorOr<std::string> TerminalOracle::ReadLine(std::string_view prompt) {
  screen_.Prompt(prompt);
  std::optional<std::string> line = lines_.Read();
  if (!line || !echoes_) screen_.Line(line.value_or(""));
  if (line) return Printable(*line);  // The API takes only UTF-8.
  // At a terminal, the end of the input is somebody's Ctrl-D.
  if (echoes_ || lines_.gap() == LineReader::Gap::kStopped) return Failure(kStopped, "stopped");
  return Failure("ORACLE_FAILED",
                 "the input ended, so nobody is there to answer; use a terminal, or "
                 "--target, --oracle, --examples or --web");
}

ErrorOr<std::string> TerminalOracle::ReadEntry(
    std::string_view prompt, const std::function<bool(const std::string&)>& is_name) {
  for (;;) {
    ErrorOr<std::string> line = ReadLine(prompt);
    if (!line) return line;
    const std::vector<std::string> words = Words(*line);
    if (words.empty() || is_name(words[0])) return line;
    const ErrorOr<bool> obeyed = Obey(words);
    if (!obeyed) return Pass(obeyed);
    if (!*obeyed) return line;
  }
}

ErrorOr<std::string> TerminalOracle::ReadInputs(std::string_view prompt) {
  return ReadEntry(prompt, [&](const std::string& word) { return cases_.Knows(word); });
}

ErrorOr<std::string> TerminalOracle::Choose(std::string_view prompt) {
  const auto line = ReadEntry(prompt, [](const std::string& /*word*/) { return false; });
  if (!line) return Pass(line);
  const std::string choice = Lowercase(Joined(Words(*line), " "));
  return choice.starts_with("test ") ? "test" : choice;
}

ErrorOr<v1::Truth> TerminalOracle::AskTruth(std::string_view question) {
  for (;;) {
    const ErrorOr<std::string> word = Choose(fmt::format("{} [y/n/?]", question));
    if (!word) return Pass(word);
    if (const std::optional<v1::Truth> truth = TruthIn(*word)) return *truth;
    skipping_ = *word == "skip";
    if (skipping_) return v1::TRUTH_UNSPECIFIED;
    screen_.Line("Type y for yes, n for no, ? if you don't know, or help.");
  }
}

ErrorOr<bool> TerminalOracle::Obey(std::span<const std::string> words) {
  const std::string command = Lowercase(words[0]);
  const std::span<const std::string> arguments = words.subspan(1);
  ErrorOr<void> done;
  if (command == "q" || command == "quit" || command == "exit") {
    return Failure(kStopped, "stopped");
  } else if (command == "h" || command == "help") {
    for (const Help& help : kHelp) {
      screen_.Line(fmt::format("  {:<21}{}", Usage(help), help.purpose));
    }
  } else if (command == "case") {
    cases_.ShowLatest(screen_, arguments.empty() ? "" : arguments[0]);
  } else if (command == "history") {
    done = editor_.Facts().map([&](const auto& facts) { ShowFacts(screen_, facts, *session_); });
  } else if (command == "export" && arguments.size() == 1) {
    done = Export(WithHome(arguments[0]));
  } else if (const auto change = Change(command, arguments)) {
    if (*change) screen_.Paragraph("", **change);
    if (!*change) screen_.Complain(change->error());
    if (*change || IsLostRace(change->error())) return Failure(kSessionChanged, "");
  } else {
    return false;
  }
  if (!done) screen_.Complain(done.error());
  return true;
}

std::optional<ErrorOr<std::string>> TerminalOracle::Change(const std::string& command,
                                                           std::span<const std::string> arguments) {
  if (command == "u" || command == "undo") {
    return amid_label_ ? "Starting this question over." : editor_.Undo(session_->revision());
  }
  if (command == "amend" && arguments.size() >= 2) {
    return editor_.Amend(arguments[0], arguments.subspan(1));
  }
  if (command == "retract" && !arguments.empty()) return editor_.Retract(arguments);
  if (command == "import" && arguments.size() == 1) return editor_.Import(WithHome(arguments[0]));
  if (command == "restart" && arguments.size() <= 1) {
    v1::Settings settings = session_->settings();
    if (!arguments.empty()) settings.set_algorithm(arguments[0]);
    return editor_.Restart(settings);
  }
  const auto help = std::ranges::find(kHelp, command, &Help::command);
  if (help == kHelp.end() || help->arguments.empty()) return std::nullopt;
  return BadInput("USAGE",
                  fmt::format("write {}; a name with spaces goes in double quotes", Usage(*help)));
}

ErrorOr<void> TerminalOracle::Export(const std::string& path) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
    return BadInput("FILE_ERROR", fmt::format("{} exists already; choose a new name", path));
  }
  const ErrorOr<void> written = CheckWritable(path, {}).and_then([&] {
    return editor_.ExportCsv().and_then(
        [&](const std::string& csv) { return WriteFile(path, csv); });
  });
  if (written) screen_.Line(fmt::format("Wrote {}.", path));
  return written;
}

}  // namespace emend::client
