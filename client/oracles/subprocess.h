#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "client/io/descriptor.h"
#include "emend/error.h"

namespace emend::client {

// A shell command with pipes for its stdin and stdout. Its stderr is ours.
class Subprocess {
 public:
  static ErrorOr<std::unique_ptr<Subprocess>> Start(const std::string& command);
  ~Subprocess() { End(); }

  // Writes to this one do not block.
  int input() const { return input_.get(); }
  int output() const { return output_.get(); }

  // Closes its stdin and waits. A command that does not take the hint is terminated. Returns how
  // it ended: "exited with status 1".
  const std::string& End();

 private:
  Subprocess() = default;
  std::optional<int> AwaitExit() const;

  pid_t pid_ = 0;
  Descriptor input_;
  Descriptor output_;
  std::string ending_;
};

}  // namespace emend::client
