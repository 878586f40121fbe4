#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "client/io/line_reader.h"
#include "client/io/screen.h"
#include "client/oracles/case_view.h"
#include "client/oracles/session_editor.h"
#include "emend/oracle.h"

namespace emend::client {

// Asks the person at the terminal. Every prompt also takes commands that correct the session.
class TerminalOracle : public Oracle {
 public:
  TerminalOracle(SessionEditor editor, int input_fd, Screen& screen, std::stop_token stop = {});

  ErrorOr<void> Begin(const v1::Session& session) override;
  ErrorOr<v1::Answer> Ask(const v1::Session& session) override;
  ErrorOr<void> Hear(const v1::Receipt& receipt) override;
  ErrorOr<bool> Unstick(const v1::Session& session) override;

 private:
  ErrorOr<v1::Answer> Classify(const v1::Question& question);
  ErrorOr<v1::Answer> Judge(const v1::EquivalenceQuestion& question);
  ErrorOr<v1::Answer> Derive(const v1::Clause& clause, bool wants_hint);
  // These two return nothing if the person goes back.
  ErrorOr<std::optional<v1::Answer>> AskForCase();
  ErrorOr<std::optional<v1::Answer>> AskForClause();
  ErrorOr<v1::Label> AskWhatIsWrong(const v1::Evaluation& evaluation);

  ErrorOr<std::string> ReadLine(std::string_view prompt);
  // The next line that is no command. A first word that `is_name` is never one. If a command
  // changes the session, this fails with a reason that only this class sees.
  ErrorOr<std::string> ReadEntry(std::string_view prompt,
                                 const std::function<bool(const std::string&)>& is_name);
  // The same where inputs are typed, and where a choice is, which it gives in lower case.
  ErrorOr<std::string> ReadInputs(std::string_view prompt);
  ErrorOr<std::string> Choose(std::string_view prompt);
  ErrorOr<v1::Truth> AskTruth(std::string_view question);
  // False if the words are no command.
  ErrorOr<bool> Obey(std::span<const std::string> words);
  std::optional<ErrorOr<std::string>> Change(const std::string& command,
                                             std::span<const std::string> arguments);
  ErrorOr<void> Export(const std::string& path);

  SessionEditor editor_;
  LineReader lines_;
  bool echoes_;  // A terminal shows what is typed; for a pipe we do.
  Screen& screen_;
  CaseView cases_;
  std::vector<std::string> notes_;        // For the greeting.
  const v1::Session* session_ = nullptr;  // During Ask and Unstick.
  bool amid_label_ = false;               // Some outputs of this question have been answered.
  bool skipping_ = false;                 // The others are to be left.
  bool greeted_ = false;
};

}  // namespace emend::client
