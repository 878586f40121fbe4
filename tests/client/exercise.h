#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "client/oracles/target_oracle.h"
#include "emend/revise.h"

namespace emend::client {

// Seeded rules with a few mistakes, and an oracle that knows better and keeps a record.
class Exercise : public Oracle {
 public:
  explicit Exercise(unsigned seed);

  ErrorOr<void> Begin(const v1::Session& session) override { return target_.Begin(session); }
  ErrorOr<v1::Answer> Ask(const v1::Session& session) override;
  ErrorOr<void> Hear(const v1::Receipt& receipt) override;

  ErrorOr<v1::Session> Run(const Connection& connection, RunOptions options = {});
  // Expects that the session found the right rules, asked nothing twice, counted every reply once,
  // and holds each acknowledged label as a fact.
  void ExpectNothingLostOrRepeated(const Connection& connection,
                                   const ErrorOr<v1::Session>& session) const;

  const std::string id = NewSessionId();
  v1::Specification specification;
  // Runs between finding an answer and sending it. Its error ends the run.
  std::function<ErrorOr<void>(const v1::Session&, v1::Answer&)> before_sending;

  int asked = 0;
  std::vector<v1::Receipt> receipts;

 private:
  std::string right_rules_;
  TargetOracle target_;
  std::multiset<std::string> questions_;
  std::string pending_;
  std::set<std::string> acknowledged_;
};

}  // namespace emend::client
