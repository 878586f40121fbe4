#pragma once

#include <string>
#include <vector>

#include "client/io/screen.h"
#include "emend/v1/evidence.pb.h"
#include "emend/v1/session.pb.h"

namespace emend::client {

// The ids of the facts that ShowReport quotes.
std::vector<std::string> CitedFacts(const v1::Session& session);

// How a session has ended: the diff, the reasons for it, its cost, and how far it can be trusted.
// A fact that is not among `facts` is only named.
void ShowReport(Screen& screen, const v1::Session& session, const std::vector<v1::Fact>& facts);

}  // namespace emend::client
