#pragma once

#include "client/cli/arguments.h"
#include "client/io/screen.h"
#include "emend/error.h"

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

using Outcome = ErrorOr<ExitStatus>;

Outcome RunSession(const Arguments& arguments, Console& console);  // revise and resume
Outcome ManageSessions(const Arguments& arguments, Console& console);
Outcome Check(const Arguments& arguments, Console& console);
Outcome Diff(const Arguments& arguments, Console& console);
Outcome Convert(const Arguments& arguments, Console& console);
Outcome Serve(const Arguments& arguments, Console& console);

}  // namespace emend::client
