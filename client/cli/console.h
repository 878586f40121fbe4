#pragma once

#include <string_view>

#include "client/cli/arguments.h"
#include "client/io/screen.h"

namespace emend::client {

// Results go to `out`, and all else to `err`.
struct Console {
  // Says what went wrong, and whose fault it is.
  ExitStatus Report(const v1::Error& error);
  // For JSON, tables and rule files, which reach anything but a terminal byte for byte.
  void Emit(std::string_view data);

  Screen out{stdout};
  Screen err{stderr};
};

}  // namespace emend::client
