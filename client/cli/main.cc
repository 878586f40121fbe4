#include <absl/synchronization/mutex.h>
#include <grpc/support/log.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "client/cli/commands.h"
#include "engine/logic/error.h"
#include "engine/text/limits.h"

namespace emend::client {
namespace {

Outcome Dispatch(const Arguments& arguments, Console& console) {
  switch (arguments.verb) {
    case Verb::kRevise:
    case Verb::kResume:
      return RunSession(arguments, console);
    case Verb::kCheck:
      return Check(arguments, console);
    case Verb::kDiff:
      return Diff(arguments, console);
    case Verb::kConvert:
      return Convert(arguments, console);
    case Verb::kServe:
      return Serve(arguments, console);
    default:
      return ManageSessions(arguments, console);
  }
}

ExitStatus Main(int argc, const char* const* argv) {
  const auto parsed = ParseArguments(argc, argv);
  if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
  const auto& arguments = std::get<Arguments>(parsed);
  // What gRPC logs of a failed call comes back as that call's error, in better words.
  if (arguments.verb != Verb::kServe && std::getenv("GRPC_VERBOSITY") == nullptr) {
    gpr_set_log_function([](gpr_log_func_args* /*message*/) {});
  }
  Console console;
  const Outcome outcome = Dispatch(arguments, console);
  if (!outcome) return console.Report(outcome.error());
  // A reader that has seen enough, such as `head`, is no fault.
  const bool is_pipe = lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0 && errno == ESPIPE;
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && !is_pipe) {
    console.err.Line("emend: cannot write the result to stdout");
    return ExitStatus::kBadInput;
  }
  return *outcome;
}

}  // namespace

ExitStatus Console::Report(const v1::Error& error) {
  err.EndProgress();
  err.Complain(error, "emend: ");
  switch (static_cast<Code>(error.code())) {
    case Code::kInvalidArgument:
    case Code::kNotFound:
    case Code::kAlreadyExists:
      return ExitStatus::kBadInput;
    case Code::kFailedPrecondition:
      return error.reason().starts_with("JOURNAL_") ? ExitStatus::kFailure : ExitStatus::kBadInput;
    case Code::kResourceExhausted:
      return error.reason() == kLimitExceeded ? ExitStatus::kBadInput : ExitStatus::kFailure;
    default:
      return ExitStatus::kFailure;
  }
}

void Console::Emit(std::string_view data) {
  err.EndProgress();
  if (isatty(STDOUT_FILENO) == 1) {
    std::istringstream lines{std::string(data)};
    for (std::string line; std::getline(lines, line);) {
      out.Line(line.substr(0, line.find_last_not_of('\r') + 1));
    }
  } else {
    std::fwrite(data.data(), 1, data.size(), stdout);
  }
  std::fflush(stdout);
}

}  // namespace emend::client

int main(int argc, char** argv) {
  // Debian builds Abseil with a slow check that gRPC does not need.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A closed pipe, or a file size limit, is then an error that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(emend::client::Main(argc, argv));
}
