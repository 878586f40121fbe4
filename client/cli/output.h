#pragma once

#include "client/cli/arguments.h"
#include "emend/error.h"
#include "emend/v1/session.pb.h"

// Keeps --output away from the files that a command or its session depends on.

namespace emend::client {

// Has a new session remember the files that the command reads, from whatever folder it is resumed.
void ProtectInputs(const Arguments& arguments, v1::Specification& specification);

// Fails if --output cannot be written, or is an input, a journal or a file of this session, which
// has to be in its full view.
ErrorOr<void> CheckOutput(const Arguments& arguments, const v1::Session& session = {});

}  // namespace emend::client
