#pragma once

#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <unordered_set>
#include <vector>

#include "emend/v1/session.pb.h"

namespace emend::client {

// The lines of JSON that oracle programs read and write. docs/oracles.md defines them.
class ProgramProtocol {
 public:
  explicit ProgramProtocol(v1::Signature signature = {});

  // With its line end.
  std::string Write(const v1::Question& question) const;
  // The error says what is wrong with the line. Whether its names exist is for the server to say.
  tl::expected<v1::Answer, std::string> Read(std::string_view line,
                                             const v1::Question& question) const;

 private:
  std::string WriteCase(const v1::Case& input) const;

  v1::Signature signature_;
  std::vector<std::string> keys_;  // Of the inputs, as JSON.
  std::unordered_set<std::string> attributes_;
};

}  // namespace emend::client
