#include "tests/bench/load/neighbours.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

#include "engine/model/random.h"
#include "server/limits.h"
#include "tests/bench/load/meter.h"

namespace emend::bench {
namespace {

v1::CreateSessionRequest HeavySession() {
  constexpr int kInputs = 40;
  constexpr int kRows = 2'000;
  std::string table;
  for (int input = 0; input < kInputs; ++input) table += fmt::format("x{},", input);
  table += "out\n";
  Random random(1);
  for (int cell = 1; cell <= kRows * (kInputs + 1); ++cell) {
    table += fmt::format("{}{}", random.Below(2), cell % (kInputs + 1) == 0 ? '\n' : ',');
  }
  v1::CreateSessionRequest request;
  v1::Specification& specification = *request.mutable_specification();
  specification.mutable_rules()->set_content(DnfPair({.inputs = kInputs, .size = 20}).initial);
  specification.mutable_examples()->set_name("noise.csv");
  specification.mutable_examples()->set_content(table);
  specification.mutable_fit()->set_exact(true);
  return request;
}

}  // namespace

double LongestWaitBesideHeavySessions(const client::Connection& connection, const Script& script) {
  constexpr int kLightSessions = 20;
  const v1::CreateSessionRequest heavy = HeavySession();
  std::vector<std::string> heavy_ids(ServerLimits().max_workers + 16);
  for (std::string& id : heavy_ids) id = Must(connection.CreateSession(heavy)).session().id();

  std::chrono::duration<double, std::milli> longest{};
  for (int i = 0; i < kLightSessions; ++i) {
    const Clock::time_point start = Clock::now();
    v1::WaitSessionRequest wait;
    wait.set_session_id(Must(connection.CreateSession(script.create)).session().id());
    while (!Must(connection.WaitSession(wait)).session().has_question()) continue;
    longest = std::max<decltype(longest)>(longest, Clock::now() - start);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }

  for (const std::string& id : heavy_ids) {
    v1::GetSessionRequest get;
    get.set_session_id(id);
    if (Must(connection.GetSession(get)).session().state() != v1::SESSION_STATE_COMPUTING) {
      Die("a heavy session ended too soon to be in anybody's way");
    }
  }
  return longest.count();
}

}  // namespace emend::bench
