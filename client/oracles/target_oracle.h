#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "emend/oracle.h"
#include "engine/oracle/target.h"
#include "engine/text/text_file.h"

namespace emend::client {

// Answers from rules that are taken to be right. Inputs and outputs are matched by name, and an
// acceptance is a proof.
class TargetOracle : public Oracle {
 public:
  // `name` is for messages.
  TargetOracle(std::string name, Theory theory, std::stop_token stop = {});

  // A session has to be given these as its extra inputs, in case its own rules lack some.
  google::protobuf::RepeatedPtrField<v1::Input> inputs() const;

  // The rules under revision, if they are at hand. An edit may change a name that an `assume` line
  // uses, and it is these rules, not a proposal, that say which cases can occur.
  void SetInitialRules(TextFile rules) { initial_rules_ = std::move(rules); }

  ErrorOr<void> Begin(const v1::Session& session) override;
  ErrorOr<v1::Answer> Ask(const v1::Session& session) override;

 private:
  Expected<v1::Answer> Classify(const v1::MembershipQuestion& question) const;
  Expected<v1::Answer> Judge(const v1::EquivalenceQuestion& question);
  Expected<Theory> Read(const TextFile& rules) const;
  Expected<v1::Answer> Derive(const v1::Clause& clause, bool wants_hint);

  std::string name_;
  Target target_;
  std::stop_token stop_;
  std::optional<TextFile> initial_rules_;
  std::optional<Theory> bounds_;  // Those rules, read only if they have assumptions.
};

// Fails, naming the difference, unless two rule files have the same outputs.
ErrorOr<void> RequireSameOutputs(const std::string& first, std::vector<std::string> first_outputs,
                                 const std::string& second,
                                 std::vector<std::string> second_outputs);

}  // namespace emend::client
