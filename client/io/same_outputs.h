#pragma once

#include <string>
#include <vector>

#include "emend/error.h"

namespace emend::client {

// Fails, naming the difference, unless two rule files have the same outputs.
ErrorOr<void> RequireSameOutputs(const std::string& first, std::vector<std::string> first_outputs,
                                 const std::string& second,
                                 std::vector<std::string> second_outputs);

}  // namespace emend::client
