#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "emend/revise.h"
#include "tests/bench/load/players.h"

namespace emend::bench {
namespace {

// The rules hold if all the inputs of one group do. They are right already, so every test passes.
constexpr int kGroups = 8;
constexpr int kGroupSize = 4;
constexpr int kBatchSize = 1000;
constexpr int kMostTests = 10'000'000;

// An input's first letter names its group.
std::string Rules() {
  std::string text;
  for (char group = 'a'; group < 'a' + kGroups; ++group) {
    for (int member = 0; member < kGroupSize; ++member) {
      text += fmt::format("{}{}{}", member == 0 ? "ok := " : " & ", group, member);
    }
    text += '\n';
  }
  return text;
}

v1::Answer RightLabel(const v1::Case& input) {
  std::array<int, kGroups> holding{};
  for (const std::string& name : input.true_inputs()) ++holding.at(name.front() - 'a');
  return client::Labelled({{"ok", std::ranges::count(holding, kGroupSize) > 0}});
}

class BatchPlayer final : client::Oracle {
 public:
  explicit BatchPlayer(Meter& meter) : meter_(meter) {}

  void PlayOneSession(const client::Connection& connection, const std::stop_token& stop) {
    v1::Specification specification;
    specification.mutable_rules()->set_content(Rules());
    specification.mutable_settings()->set_cases_only(true);
    const auto session = client::Revise(connection, specification, *this, {.stop = stop});
    if (stop.stop_requested()) return;
    if (Must(session).state() != v1::SESSION_STATE_SUCCEEDED) Die("a batched session got stuck");
  }

 private:
  v1::Pace ChoosePace(const v1::Session& /*session*/) override {
    v1::Pace pace;
    pace.set_tests(kMostTests);
    pace.set_batch_size(kBatchSize);
    return pace;
  }

  client::ErrorOr<std::vector<v1::Answer>> AskSeveral(const v1::Session& session) override {
    labels_ = session.question().batch().cases_size();
    meter_.Sent();
    return Oracle::AskSeveral(session);
  }
  client::ErrorOr<v1::Answer> Ask(const v1::Session& session) override {
    return RightLabel(session.question().membership().case_());
  }

  client::ErrorOr<void> Hear(const v1::Receipt& receipt) override {
    if (receipt.has_refusal()) Die(receipt.refusal().message());
    meter_.Received(labels_);
    return {};
  }

  Meter& meter_;
  int labels_ = 0;  // In the batch that awaits its receipt. A single answer is not counted.
};

}  // namespace

std::jthread LabelBatches(const std::string& address, Meter& meter) {
  return std::jthread([&meter, address](const std::stop_token& stop) {
    const client::Connection connection =
        Must(client::Connection::Open({.address = address, .token = kToken}));
    BatchPlayer player(meter);
    while (!stop.stop_requested()) player.PlayOneSession(connection, stop);
  });
}

}  // namespace emend::bench
