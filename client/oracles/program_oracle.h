#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "client/io/line_reader.h"
#include "client/io/screen.h"
#include "client/oracles/program_protocol.h"
#include "client/oracles/subprocess.h"
#include "emend/oracle.h"

namespace emend::client {

// Puts the questions to a shell command, which is started once, at the first of them. If it exits,
// or its answer is malformed or refused, the run ends with the cause.
class ProgramOracle : public Oracle {
 public:
  ProgramOracle(std::string command, Screen& screen, std::stop_token stop = {});

  ErrorOr<void> Begin(const v1::Session& session) override;
  ErrorOr<v1::Answer> Ask(const v1::Session& session) override;
  ErrorOr<void> Hear(const v1::Receipt& receipt) override;

 private:
  ErrorOr<void> ReadAnswerLine();

  std::string command_;
  Screen& screen_;
  std::stop_token stop_;
  ProgramProtocol protocol_;
  std::unique_ptr<Subprocess> process_;
  std::optional<LineReader> lines_;
  std::string line_;  // The latest answer.
  bool may_be_buffering_ = true;
};

}  // namespace emend::client
