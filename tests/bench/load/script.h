#pragma once

#include <string>
#include <vector>

#include "emend/connection.h"
#include "tests/support/families.h"

namespace emend::bench {

// One whole session, recorded with an honest oracle. Learners are deterministic, so every session
// from the same request asks the same questions, and the load needs no oracle.
struct Script {
  struct Exchange {
    int request_bytes = 0;
    int response_bytes = 0;
  };

  v1::CreateSessionRequest create;
  std::vector<v1::Answer> answers;
  // The opening, and then one for each answer.
  std::vector<Exchange> exchanges;
};

Script RecordScript(const RulePair& rules, const std::string& algorithm,
                    const client::Connection& connection);

// A benchmark that meets an error has nothing to report.
[[noreturn]] void Die(const std::string& why);

template <typename T>
T Must(client::ErrorOr<T> result) {
  if (!result) Die(result.error().message());
  return std::move(*result);
}

}  // namespace emend::bench
