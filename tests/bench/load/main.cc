// Answers a second, latency and memory of a real server, beside bare gRPC in the same run.
// docs/performance.md has the method.

#include <absl/synchronization/mutex.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <list>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <thread>

#include "emend/revise.h"
#include "tests/bench/load/child.h"
#include "tests/bench/load/neighbours.h"
#include "tests/bench/load/players.h"
#include "tests/support/scratch_folder.h"

namespace emend::bench {
namespace {

using Json = nlohmann::ordered_json;
using Seconds = std::chrono::duration<double>;

struct Options {
  bool json = false;
  bool speed_only = false;
  double seconds = 2;
  int rounds = 3;
  int connections = 0;
  std::vector<int> sessions = {1, 64, 100, 1000};
  std::string algorithm = "read-once";
};

enum Kind : std::uint8_t { kBare, kInMemory, kJournalled, kBatched };
constexpr std::array kKindNames = {"bare", "in_memory", "journalled", "batched"};

// Batches are measured beside the number of sessions at which bare gRPC is fastest. A few sessions
// of them keep the cores busy.
constexpr int kSessionsBesideBatches = 64;
constexpr int kBatchedSessions = 4;

// A new server of a kind, with a new journal.
struct Subject {
  explicit Subject(Kind kind)
      : connect(kind == kBare ? ConnectToBare : ConnectToEmend), server(Command(kind)) {}

  std::vector<std::string> Command(Kind kind) const {
    if (kind == kBare) return {"/proc/self/exe", "--serve-bare"};
    const char* emend = std::getenv("EMEND");
    if (emend == nullptr) Die("set EMEND to the program, as ./run bench does");
    return {
        emend,         "serve",   "--listen",  "127.0.0.1:0",
        "--http",      "off",     "--journal", kind == kInMemory ? "off" : folder / "journal.db",
        "--log-level", "warning", "--token",   kToken};
  }
  client::Connection Connect() const {
    return Must(client::Connection::Open({.address = server.address(), .token = kToken}));
  }

  Opener (*connect)(const std::string& address, const Script& script);
  ScratchFolder folder;
  Child server;
};

RulePair RulesFor(const std::string& name) {
  if (name.starts_with("horn")) return HornPair({.inputs = 50, .size = 100, .edits = 4, .seed = 1});
  if (name == "parity") return ParityPair({.inputs = 32, .edits = 6, .seed = 1});
  return ReadOncePair({.inputs = 32, .edits = 4, .seed = 1});
}

struct Speed {
  double per_second = 0;
  double p50_ms = 0;
  double p99_ms = 0;
  // For each answer.
  double server_cpu_us = 0;
  double client_cpu_us = 0;
  double server_sleeps = 0;
  double server_mb = 0;
};

// Adds up what the server and this process spend on the answers of some stretches of time.
class Ledger {
 public:
  explicit Ledger(const Child& server) : server_(server) {}

  // The work returns the time that each of its answers took, in microseconds.
  template <typename Work>
  void Count(Work work) {
    sleeps_ -= server_.Sleeps();
    server_cpu_ -= server_.CpuSeconds();
    const std::clock_t own_before = std::clock();
    const Clock::time_point start = Clock::now();
    const std::vector<float> micros = work();
    time_ += Clock::now() - start;
    own_cpu_ += static_cast<double>(std::clock() - own_before) / CLOCKS_PER_SEC;
    server_cpu_ += server_.CpuSeconds();
    sleeps_ += server_.Sleeps();
    micros_.insert(micros_.end(), micros.begin(), micros.end());
  }

  Seconds time() const { return time_; }

  Speed Total() {
    if (micros_.empty()) Die("no answer was acknowledged; allow more --seconds");
    std::ranges::sort(micros_);
    const std::size_t answers = micros_.size();
    return {answers / time_.count(),           micros_[answers / 2] / 1e3,
            micros_[answers * 99 / 100] / 1e3, server_cpu_ * 1e6 / answers,
            own_cpu_ * 1e6 / answers,          sleeps_ / answers,
            server_.ResidentKb() / 1024};
  }

 private:
  const Child& server_;
  Seconds time_{};
  double server_cpu_ = 0;
  double own_cpu_ = 0;
  double sleeps_ = 0;
  std::vector<float> micros_;
};

// Sessions that have their first questions. They are spread evenly over the connections.
class Crowd {
 public:
  Crowd(std::span<const Opener> connections, int sessions) : wave_(sessions) {
    for (int i = 0; i < sessions; ++i) {
      players_.push_back(connections[i % connections.size()](wave_));
    }
    wave_.opened.wait();
  }

  // Answers them all to the end, and returns the time that each answer took.
  std::vector<float> Play() {
    for (const auto& player : players_) player->Play();
    wave_.ended.wait();
    std::vector<float> all;
    for (const auto& player : players_) {
      std::ranges::copy(player->meter.Take(), std::back_inserter(all));
    }
    return all;
  }

 private:
  Wave wave_;
  std::vector<std::unique_ptr<Player>> players_;
};

Speed MeasureAnswers(Kind kind, const Script& script, int sessions, const Options& options) {
  const Subject subject(kind);
  std::vector<Opener> connections(options.connections > 0 ? std::min(options.connections, sessions)
                                                          : sessions);
  for (Opener& each : connections) each = subject.connect(subject.server.address(), script);
  Crowd(connections, sessions).Play();  // It warms the server up.
  Ledger ledger(subject.server);
  while (ledger.time() < Seconds(options.seconds)) {
    Crowd crowd(connections, sessions);
    ledger.Count([&] { return crowd.Play(); });
  }
  return ledger.Total();
}

Speed MeasureBatches(const Options& options) {
  const Subject subject(kBatched);
  std::array<Meter, kBatchedSessions> meters;
  std::vector<std::jthread> clients;
  clients.reserve(meters.size());
  for (Meter& meter : meters) clients.push_back(LabelBatches(subject.server.address(), meter));
  // The questions before the first batch would time the learner.
  for (Meter& meter : meters) meter.AwaitFirst();
  const auto label_for = [&](double seconds) {
    std::this_thread::sleep_for(Seconds(seconds));
    std::vector<float> all;
    for (Meter& meter : meters) std::ranges::copy(meter.Take(), std::back_inserter(all));
    return all;
  };
  label_for(options.seconds / 4);
  Ledger ledger(subject.server);
  ledger.Count([&] { return label_for(options.seconds); });
  return ledger.Total();
}

// The kinds take turns, so that a slow spell of the machine hits them alike. Each gets the figures
// of its median round.
std::map<Kind, Speed> CompareSpeeds(const Script& script, int sessions, const Options& options) {
  std::map<Kind, std::vector<Speed>> rounds;
  for (int round = 0; round < options.rounds; ++round) {
    for (const Kind kind : {kBare, kInMemory, kJournalled}) {
      rounds[kind].push_back(MeasureAnswers(kind, script, sessions, options));
    }
    if (sessions == kSessionsBesideBatches) rounds[kBatched].push_back(MeasureBatches(options));
  }
  std::map<Kind, Speed> medians;
  for (auto& [kind, speeds] : rounds) {
    std::ranges::sort(speeds, {}, &Speed::per_second);
    medians[kind] = speeds[options.rounds / 2];
  }
  return medians;
}

void ReportSpeeds(const Script& script, const Options& options, std::FILE* text, Json& report) {
  fmt::print(text, "{:>8} {:<11} {:>10} {:>8} {:>8} {:>8} {:>10} {:>10} {:>7} {:>10}\n", "sessions",
             "server", "answers/s", "of bare", "p50 ms", "p99 ms", "server us", "client us",
             "sleeps", "server MB");
  std::map<int, double> cpu_in_memory;
  for (const int sessions : options.sessions) {
    const std::map<Kind, Speed> speeds = CompareSpeeds(script, sessions, options);
    cpu_in_memory[sessions] = speeds.at(kInMemory).server_cpu_us;
    for (const auto& [kind, speed] : speeds) {
      const auto& [per_second, p50_ms, p99_ms, cpu_us, client_us, sleeps, mb] = speed;
      const double ratio = per_second / speeds.at(kBare).per_second;
      const int at_once = kind == kBatched ? kBatchedSessions : sessions;
      fmt::print(text,
                 "{:>8} {:<11} {:>10.0f} {:>7.0f}% {:>8.2f} {:>8.2f} {:>10.1f} {:>10.1f} {:>7.2f} "
                 "{:>10.0f}\n",
                 at_once, kKindNames[kind], per_second, 100 * ratio, p50_ms, p99_ms, cpu_us,
                 client_us, sleeps, mb);
      report["loads"].push_back({{"sessions", at_once},
                                 {"server", kKindNames[kind]},
                                 {"answers_per_second", per_second},
                                 {"ratio", ratio},
                                 {"p50_ms", p50_ms},
                                 {"p99_ms", p99_ms},
                                 {"server_cpu_us_per_answer", cpu_us},
                                 {"client_cpu_us_per_answer", client_us},
                                 {"server_sleeps_per_answer", sleeps},
                                 {"server_mb", mb}});
      if (kind != kBare && (sessions == 64 || sessions == 1000)) {
        const std::string key = fmt::format("ratio_{}", kKindNames[kind]);
        report[key] = std::min(ratio, report.value(key, ratio));
      }
    }
  }
  if (cpu_in_memory.contains(100) && cpu_in_memory.contains(1000)) {
    const double growth = cpu_in_memory[1000] / cpu_in_memory[100];
    report["cpu_per_answer_1000_to_100"] = growth;
    fmt::print(text, "\nAn answer at 1,000 sessions takes {:.2f} times the CPU of one at 100.\n",
               growth);
  }
}

// What the server spends on a session up to its first question.
struct OpeningCost {
  double kb = 0;
  double cpu_us = 0;
};

OpeningCost MeasureOpening(Kind kind, const Script& script) {
  constexpr int kSessions = 10'000;
  constexpr int kWave = 100;
  const Subject subject(kind);
  std::list<Crowd> waiting;
  const auto open_wave = [&] {
    const Opener connection = subject.connect(subject.server.address(), script);
    waiting.emplace_back(std::span(&connection, 1), kWave);
  };
  open_wave();  // It warms the server up.
  const double kb_before = subject.server.ResidentKb();
  const double cpu_before = subject.server.CpuSeconds();
  for (int opened = 0; opened < kSessions; opened += kWave) open_wave();
  return {(subject.server.ResidentKb() - kb_before) / kSessions,
          (subject.server.CpuSeconds() - cpu_before) * 1e6 / kSessions};
}

class Accepter final : public client::Oracle {
  client::ErrorOr<v1::Answer> Ask(const v1::Session& /*session*/) override {
    return client::Accepted();
  }
};

// Creates, finishes and deletes sessions, and returns the server's memory afterwards.
double Churn(const Subject& subject, const Script& script, int sessions) {
  const client::Connection connection = subject.Connect();
  std::atomic<int> left = sessions;
  std::vector<std::jthread> clients(32);
  for (std::jthread& each : clients) {
    each = std::jthread([&] {
      Accepter oracle;
      v1::DeleteSessionRequest request;
      while (left-- > 0) {
        request.set_session_id(
            Must(client::Revise(connection, script.create.specification(), oracle)).id());
        Must(connection.DeleteSession(request));
      }
    });
  }
  clients.clear();
  return subject.server.ResidentKb() / 1024;
}

void ReportMemory(const Script& script, std::FILE* text, Json& report) {
  const auto [bare, bare_us] = MeasureOpening(kBare, script);
  const auto [real, real_us] = MeasureOpening(kJournalled, script);
  report["server_cpu_us_per_opening"] = real_us;
  report["server_cpu_us_per_bare_opening"] = bare_us;
  fmt::print(text,
             "Opening a session takes {:.0f} us of the server's CPU; a bare stream, {:.0f}.\n",
             real_us, bare_us);
  report["kb_per_idle_session"] = real;
  report["kb_per_bare_stream"] = bare;
  fmt::print(
      text,
      "10,000 waiting sessions with open streams take {:.1f} KB each; bare streams, {:.1f}.\n",
      real, bare);

  const Subject subject(kJournalled);
  const double early = Churn(subject, script, 10'000);
  const double late = Churn(subject, script, 90'000);
  report["mb_after_10000_sessions"] = early;
  report["mb_after_100000_sessions"] = late;
  fmt::print(text,
             "The server takes {:.1f} MB after 10,000 sessions created, finished and deleted, and "
             "{:.1f} MB after 100,000.\n",
             early, late);
}

void ReportNeighbours(const Script& script, std::FILE* text, Json& report) {
  const Subject subject(kJournalled);
  const double wait = LongestWaitBesideHeavySessions(subject.Connect(), script);
  report["longest_wait_ms_beside_heavy_sessions"] = wait;
  fmt::print(text,
             "Beside heavy sessions, a light one waits at most {:.0f} ms for its first question.\n",
             wait);
}

void Run(const Options& options) {
  const Script script =
      RecordScript(RulesFor(options.algorithm), options.algorithm, Subject(kInMemory).Connect());
  std::FILE* text = options.json ? stderr : stdout;
  fmt::print(text, "Each session: {} answers to the {} learner. Opening it is timed apart.\n\n",
             script.answers.size(), options.algorithm);
  Json report = {{"algorithm", options.algorithm}, {"answers_per_session", script.answers.size()}};
  ReportSpeeds(script, options, text, report);
  if (!options.speed_only) {
    ReportNeighbours(script, text, report);
    ReportMemory(script, text, report);
  }
  if (options.json) fmt::print("{}\n", report.dump());
}

}  // namespace
}  // namespace emend::bench

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  emend::bench::Options options;
  bool serve_bare = false;
  CLI::App app("Drives sessions through the client library over loopback, beside bare gRPC.");
  app.add_flag("--json", options.json, "Print the figures as one object");
  app.add_flag("--speed-only", options.speed_only, "Measure only answers a second");
  app.add_option("--seconds", options.seconds, "Of each round")->check(CLI::PositiveNumber);
  app.add_option("--rounds", options.rounds)->check(CLI::PositiveNumber);
  app.add_option("--sessions", options.sessions, "How many at once")->check(CLI::PositiveNumber);
  app.add_option("--connections", options.connections, "Share so many; by default, one a session");
  app.add_option("--algorithm", options.algorithm)
      ->check(CLI::IsMember({"read-once", "parity", "horn", "horn-deletions", "search"}));
  app.add_flag("--serve-bare", serve_bare)->group("");
  CLI11_PARSE(app, argc, argv);
  serve_bare ? emend::bench::ServeBare() : emend::bench::Run(options);
}
