#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/cli/findings.h"
#include "emend/v1/session.pb.h"

namespace emend::client {

// What --json prints: one object on one line, in ASCII. docs/cli.md describes the fields.

// `facts` is left out if it is null.
std::string SessionAsJson(const v1::Session& session, const std::vector<v1::Fact>* facts = nullptr);
std::string SessionsAsJson(const std::vector<v1::Session>& sessions);
std::string CheckAsJson(const CheckFindings& findings);
std::string DiffAsJson(const std::optional<Difference>& difference);

}  // namespace emend::client
