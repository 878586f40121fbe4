#include "client/oracles/program_oracle.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "client/io/errors.h"
#include "client/io/text.h"

namespace emend::client {
namespace {

constexpr std::size_t kExcerptBytes = 200;
constexpr std::chrono::milliseconds kSuspiciousSilence = std::chrono::seconds(10);

tl::unexpected<v1::Error> ProgramFailed(std::string_view what) {
  return Failure("ORACLE_FAILED", fmt::format("the oracle program {}", what));
}

tl::unexpected<v1::Error> BadAnswer(std::string_view what, std::string_view line) {
  return ProgramFailed(
      fmt::format("{}\n  its line: {}", what, Printable(Head(line, kExcerptBytes))));
}

}  // namespace

ProgramOracle::ProgramOracle(std::string command, Screen& screen, std::stop_token stop)
    : command_(std::move(command)), screen_(screen), stop_(std::move(stop)) {}

ErrorOr<void> ProgramOracle::Begin(const v1::Session& session) {
  protocol_ = ProgramProtocol(session.signature());
  return {};
}

ErrorOr<v1::Answer> ProgramOracle::Ask(const v1::Session& session) {
  if (!process_) {
    auto started = Subprocess::Start(command_);
    if (!started) return Pass(started);
    process_ = std::move(*started);
    lines_.emplace(process_->output(), stop_, process_->input());
  }
  lines_->Tell(protocol_.Write(session.question()));
  if (const ErrorOr<void> read = ReadAnswerLine(); !read) return Pass(read);
  auto answer = protocol_.Read(line_, session.question());
  if (!answer) return BadAnswer("gave a malformed answer: " + answer.error(), line_);
  return std::move(*answer);
}

ErrorOr<void> ProgramOracle::ReadAnswerLine() {
  for (;;) {
    auto line =
        std::exchange(may_be_buffering_, false) ? lines_->Read(kSuspiciousSilence) : lines_->Read();
    if (line) {
      line_ = std::move(*line);
      if (line_.find_first_not_of(" \t") != std::string::npos) return {};
      continue;
    }
    switch (lines_->gap()) {
      case LineReader::Gap::kTimeUp:
        screen_.Line("The oracle program has not answered yet. Does it flush after each line?");
        break;
      case LineReader::Gap::kStopped:
        return Failure(kStopped, "stopped before the session ended");
      case LineReader::Gap::kTooLong:
        return ProgramFailed("wrote a line of more than 64 MiB");
      case LineReader::Gap::kEnd:
        return ProgramFailed(process_->End() + " without answering");
    }
  }
}

ErrorOr<void> ProgramOracle::Hear(const v1::Receipt& receipt) {
  if (!receipt.has_refusal() || IsLostRace(receipt.refusal())) return {};
  return BadAnswer("gave an answer that was refused: " + receipt.refusal().message(), line_);
}

}  // namespace emend::client
