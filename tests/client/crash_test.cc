// Real servers that are killed while sessions run: alone, and as replicas behind HAProxy.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <random>
#include <thread>

#include "client/io/files.h"
#include "tests/client/daemon.h"
#include "tests/client/exercise.h"
#include "tests/client/kill_trial.h"
#include "tests/support/postgres.h"
#include "tests/support/scratch_folder.h"

namespace emend::client {
namespace {

struct Finished {
  std::unique_ptr<Exercise> exercise;
  ErrorOr<v1::Session> session;
};

TEST(CrashTest, SigkillLosesNoAnswerAndRepeatsNoQuestion) {
  constexpr int kKills = 20;
  constexpr int kClients = 4;
  const unsigned seed = std::random_device()();
  SCOPED_TRACE(fmt::format("seed {}", seed));
  const ScratchFolder folder;
  const std::string command =
      Serve(FreeAddress(), "--no-token --http off --journal " + folder / "journal.db");
  std::optional<Daemon> server(command);
  const Connection connection = Connection::Open({.address = server->Address()}).value();

  std::atomic<int> answers = 0;
  std::array<std::vector<Finished>, kClients> finished;
  std::vector<std::jthread> clients;
  clients.reserve(kClients);
  for (int client = 0; client < kClients; ++client) {
    clients.emplace_back([&, client](const std::stop_token& stop) {
      for (unsigned round = 0; !stop.stop_requested(); ++round) {
        auto exercise = std::make_unique<Exercise>(seed + round * kClients + client);
        exercise->before_sending = [&](const v1::Session&, v1::Answer&) {
          ++answers;
          return ErrorOr<void>();
        };
        auto session = exercise->Run(connection);
        finished[client].push_back({std::move(exercise), std::move(session)});
      }
    });
  }

  std::mt19937 random(seed);
  for (int kill = 0; kill < kKills; ++kill) {
    const int before = answers;
    EXPECT_TRUE(Eventually([&] { return answers > before; }));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    server.emplace(command);
    server->Address();
  }
  for (std::jthread& client : clients) client.request_stop();
  clients.clear();

  server.emplace(command);  // What is checked comes from the journal.
  for (const auto& each : finished) {
    for (const auto& [exercise, session] : each) {
      exercise->ExpectNothingLostOrRepeated(connection, session);
    }
  }
  EXPECT_GT(answers, kKills);
}

TEST(CrashTest, SigkillLosesNoBatchAndNoAnswerOfSeveralAtOnce) {
  const unsigned seed = std::random_device()();
  SCOPED_TRACE(fmt::format("seed {}", seed));
  const KillReport report = RunKillTrial(/*kills=*/50, seed);
  EXPECT_EQ(report.lost, 0);
  EXPECT_EQ(report.faults, std::vector<std::string>());
  EXPECT_GT(report.batches, 0);
  EXPECT_GT(report.answers, report.batches);
}

TEST(CrashTest, ADatabaseThatStopsAnsweringShowsInTheMetricsAndDoesNotBlockSigterm) {
  Postgres database;
  const std::string http = FreeAddress();
  Daemon server(Serve(
      FreeAddress(),
      fmt::format("--no-token --http {} --journal '{}?connect_timeout=2'", http, database.url())));
  const Connection connection =
      Connection::Open({.address = server.Address(), .patience = {}}).value();
  const auto counts_a_failure = [&] {
    const std::string fetch = fmt::format(
        "python3 -c 'import http.client as h; c = h.HTTPConnection(\"{}\"); "
        "c.request(\"GET\", \"/metrics\"); print(c.getresponse().read().decode())' | "
        "grep -q '^emend_journal_failures_total [1-9]'",
        http);
    return std::system(fetch.c_str()) == 0;
  };
  v1::CreateSessionRequest create;
  create.mutable_specification()->mutable_rules()->set_content("out := a & b");
  ASSERT_TRUE(connection.CreateSession(create));
  EXPECT_FALSE(counts_a_failure());

  database.Freeze();
  EXPECT_EQ(connection.CreateSession(create).error().reason(), "JOURNAL_UNAVAILABLE");
  EXPECT_TRUE(counts_a_failure());
  const std::jthread writer([&] { EXPECT_FALSE(connection.CreateSession(create)); });
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // For its write to be under way.
  EXPECT_EQ(server.Terminate(), 0);
}

// Two replicas on PostgreSQL, behind HAProxy with the configuration that deploy/ ships.
class FailoverTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(std::system(fmt::format("cd {} && openssl req -x509 -nodes -days 1 -newkey ec "
                                      "-pkeyopt ec_paramgen_curve:P-256 -subj /CN=emend "
                                      "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem "
                                      "-out cert.pem 2>log && cat cert.pem key.pem >both.pem",
                                      folder_ / "")
                              .c_str()),
              0);
    std::string settings = fmt::format("PROXY_GRPC={} PROXY_HTTP={} PROXY_CERTIFICATE={}", front_,
                                       page_, folder_ / "both.pem");
    for (std::size_t i = 0; i < replicas_.size(); ++i) {
      const std::string http = FreeAddress();
      commands_[i] =
          Serve(FreeAddress(), fmt::format("--http {} --behind-proxy --token {} --journal {}", http,
                                           token_, database_.url()));
      replicas_[i].emplace(commands_[i]);
      settings += fmt::format(" REPLICA_{0}_GRPC={1} REPLICA_{0}_HTTP={2}", i + 1,
                              replicas_[i]->Address(), http);
    }
    proxy_.emplace(settings + " /usr/sbin/haproxy -db -f deploy/haproxy.cfg");
    const ConnectionOptions options{
        .address = front_, .token = token_, .ca_pem = ReadFile(folder_ / "cert.pem")->content};
    ASSERT_TRUE(Eventually([&] { return (connection_ = Connection::Open(options)).has_value(); }))
        << connection_.error().message();
  }

  int HttpsStatus(const std::string& path) const {
    const std::string line = fmt::format(
        "printf 'GET %s HTTP/1.1\\r\\nHost: {}\\r\\nConnection: close\\r\\n\\r\\n' '{}' | "
        "openssl s_client -quiet -connect {} -CAfile {} >{} 2>/dev/null",
        page_, path, page_, folder_ / "cert.pem", folder_ / "response");
    std::ignore = std::system(line.c_str());
    const std::string response = ReadFile(folder_ / "response")->content;
    return std::stoi(response.substr(response.find(' ')));
  }

  const ScratchFolder folder_;
  const std::string token_ = NewSessionId();
  const std::string front_ = FreeAddress();
  const std::string page_ = FreeAddress();
  Postgres database_;
  std::array<std::string, 2> commands_;
  std::array<std::optional<Daemon>, 2> replicas_;
  std::optional<Daemon> proxy_;
  ErrorOr<Connection> connection_ = Failure("", "");
};

TEST_F(FailoverTest, FiftySessionsOutliveAReplicaAndTheDatabase) {
  constexpr int kSessions = 50;
  // Every session waits at these questions, so that each fault hits all of them in mid-course.
  constexpr std::array kStages = {1, 3};
  std::array<std::atomic<int>, 2> arrived{};
  std::atomic<int> released = 0;
  std::atomic<int> outages = 0;
  std::vector<Finished> finished(kSessions);
  std::vector<std::jthread> clients;
  clients.reserve(kSessions);
  for (unsigned seed = 0; seed < kSessions; ++seed) {
    clients.emplace_back([&, seed] {
      auto exercise = std::make_unique<Exercise>(seed);
      exercise->before_sending = [&](const v1::Session&, v1::Answer&) {
        for (int stage = 0; stage < std::ssize(kStages); ++stage) {
          if (exercise->asked != kStages[stage]) continue;
          ++arrived[stage];
          EXPECT_TRUE(Eventually([&] { return released > stage; }));
        }
        return ErrorOr<void>();
      };
      auto session =
          exercise->Run(*connection_, {.on_outage = [&](const v1::Error&) { ++outages; }});
      finished[seed] = {std::move(exercise), std::move(session)};
    });
  }

  EXPECT_TRUE(Eventually([&] { return arrived[0] == kSessions; }));
  EXPECT_EQ(HttpsStatus("/"), 200);
  for (const char* path : {"/metrics", "/%6detrics", "/metrics%00"}) {
    EXPECT_EQ(HttpsStatus(path), 404) << path;
  }
  ++released;
  replicas_[0].reset();

  EXPECT_TRUE(Eventually([&] { return arrived[1] == kSessions; }));
  const int after_replica = outages;
  EXPECT_GT(after_replica, 0);
  database_.Crash();
  ++released;
  EXPECT_TRUE(Eventually([&] { return outages > after_replica; }));
  database_.Start();
  clients.clear();

  // What is checked comes from the database, through a replica that has seen none of it.
  replicas_[1].reset();
  replicas_[0].emplace(commands_[0]);
  for (const auto& [exercise, session] : finished) {
    exercise->ExpectNothingLostOrRepeated(*connection_, session);
  }
}

TEST_F(FailoverTest, OneConnectionCarriesManyStreamsPastAFrozenReplica) {
  constexpr int kSessions = 130;  // HAProxy's own limit is 100.
  std::atomic<int> arrived = 0;
  std::atomic<bool> frozen = false;
  std::vector<std::jthread> clients;
  clients.reserve(kSessions);
  for (unsigned seed = 0; seed < kSessions; ++seed) {
    clients.emplace_back([&, seed] {
      Exercise exercise(seed);
      exercise.before_sending = [&](const v1::Session&, v1::Answer&) -> ErrorOr<void> {
        if (exercise.asked > 0) return Failure(kStopped, "one answer is enough");
        ++arrived;
        frozen.wait(false);
        return {};
      };
      EXPECT_EQ(exercise.Run(*connection_).error().reason(), kStopped);
    });
  }
  EXPECT_TRUE(Eventually([&] { return arrived == kSessions; }));
  replicas_[0]->Freeze();
  frozen = true;
  frozen.notify_all();
}

}  // namespace
}  // namespace emend::client
