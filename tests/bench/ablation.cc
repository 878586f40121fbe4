// What each mechanism of the belief is worth: `./run bench ablation [RUNS [TASK [NAME=VALUE...]]]`.
// It runs the tasks whose names contain TASK. Without settings it tries the defaults and then each
// switch turned off. With settings of engine/belief/options.h it tries just those.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tests/support/policies.h"
#include "tests/support/trials.h"

namespace emend {
namespace {

using Setting =
    std::variant<bool Options::*, int Options::*, std::size_t Options::*, double Options::*>;

#define EMEND_SETTING(name) {#name, &Options::name}
const std::map<std::string, Setting> kSettings = {EMEND_SETTING(expected_edits),
                                                  EMEND_SETTING(new_bracket),
                                                  EMEND_SETTING(slip_rate),
                                                  EMEND_SETTING(restarts),
                                                  EMEND_SETTING(restart_work),
                                                  EMEND_SETTING(max_explanations),
                                                  EMEND_SETTING(conjunction_walks),
                                                  EMEND_SETTING(committee_size),
                                                  EMEND_SETTING(unseen_edits),
                                                  EMEND_SETTING(cases_tried),
                                                  EMEND_SETTING(climb_rounds),
                                                  EMEND_SETTING(propose_below_bits),
                                                  EMEND_SETTING(propose_above_chance),
                                                  EMEND_SETTING(probe_doubt),
                                                  EMEND_SETTING(nearby_limit),
                                                  EMEND_SETTING(longer_rule),
                                                  EMEND_SETTING(shorter_rule),
                                                  EMEND_SETTING(retest_odds),
                                                  EMEND_SETTING(reach_power),
                                                  EMEND_SETTING(weigh_by_reach),
                                                  EMEND_SETTING(joint_edits),
                                                  EMEND_SETTING(batch_edits),
                                                  EMEND_SETTING(learn_slip_rate)};
#undef EMEND_SETTING

struct Score {
  TrialResult result;
  double wrong = 0;  // The share of the errors that is left, or 1 if an exact result was missed.
};

struct Task {
  std::string name;
  std::function<Score(std::uint64_t seed, const Options&)> run;
};

Task Exact(std::string name, TrialResult (*ask)(const Trial&),
           const std::function<RulePair(std::uint64_t)>& make, int slip_at = 0) {
  return {std::move(name), [=](std::uint64_t seed, const Options& options) {
            Trial trial(make(seed), seed, options);
            trial.slip_at = slip_at;
            trial.max_questions = 400;
            TrialResult result = ask(trial);
            const double wrong = result.exact ? 0 : 1;
            return Score{std::move(result), wrong};
          }};
}

// With a budget of 0 questions the session stops by itself.
Task OnRecords(std::string name, TrialResult (*ask)(const Trial&), std::size_t reports,
               double slip_rate, int budget) {
  return {std::move(name), [=](std::uint64_t seed, const Options& options) {
            const PolicyOptions policy{.seed = seed};
            Trial trial(PolicyPair(policy), seed, options);
            trial.records = PolicyRecords(trial.initial, policy, 3'000, 1);
            trial.reported =
                ReportFaults(trial, PolicyRecords(trial.initial, policy, 1'000, 2), reports);
            trial.slip_rate = slip_rate;
            trial.max_questions = budget > 0 ? budget : 200;
            if (budget > 0) trial.tolerance = 0;
            TrialResult result = ask(trial);
            const double wrong = ErrorsLeft(trial, result.last.repair,
                                            PolicyRecords(trial.initial, policy, 5'000, 3));
            return Score{std::move(result), wrong};
          }};
}

std::vector<Task> Tasks() {
  const auto terms = [](std::size_t edits) {
    return [=](std::uint64_t seed) { return DnfPair({40, 20, edits, true, seed}); };
  };
  const auto layers = [](std::size_t edits) {
    return [=](std::uint64_t seed) { return LayeredPair({50, 30, edits, true, seed}); };
  };
  return {Exact("target: 20 terms, 4 edits", AskTarget, terms(4)),
          Exact("target: 30 names, 4 edits", AskTarget, layers(4)),
          Exact("target: 30 names, 4 edits, one slip", AskTarget, layers(4), 3),
          Exact("target: 30 names, 12 edits", AskTarget, layers(12)),
          Exact("target: 60 clauses, 4 edits", AskTarget,
                [](std::uint64_t seed) { return HornPair({80, 60, 4, true, seed}); }),
          Exact("target: policy, 3 faults", AskTarget,
                [](std::uint64_t seed) { return PolicyPair({.seed = seed}); }),
          Exact("labels only: 20 terms, 2 edits", AskLabeller, terms(2)),
          Exact("labels only: 30 names, 2 edits", AskLabeller, layers(2)),
          OnRecords("records: reported, 30 questions", AskLabeller, 3, 0, 30),
          OnRecords("records: reported, 5% slips, 45 questions", AskLabeller, 3, 0.05, 45),
          OnRecords("records: reported, 20% slips, 90 questions", AskLabeller, 3, 0.2, 90),
          OnRecords("records: none reported, stops by itself", AskLabeller, 0, 0, 0),
          OnRecords("table: 3,000 rows, 2% wrong", FitRecords, 0, 0.02, 0)};
}

void Measure(const Task& task, int runs, const std::string& variant, const Options& options) {
  double questions = 0;
  double proposals = 0;
  double wrong = 0;
  double edits = 0;
  const std::clock_t start = std::clock();
  for (int seed = 0; seed < runs; ++seed) {
    const Score score = task.run(seed, options);
    questions += score.result.questions;
    proposals += score.result.proposals;
    wrong += score.wrong;
    edits += static_cast<double>(score.result.last.repair.edits.size());
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f}% | {:.1f} | {:.2f} |\n", task.name, variant,
             questions / runs, proposals / runs, 100 * wrong / runs, edits / runs, seconds / runs);
  std::fflush(stdout);
}

Options With(Options options, const std::string& setting) {
  const std::size_t sign = setting.find('=');
  const double value = std::stod(setting.substr(sign + 1));
  std::visit(
      [&](auto member) {
        options.*member = static_cast<std::remove_reference_t<decltype(options.*member)>>(value);
      },
      kSettings.at(setting.substr(0, sign)));
  return options;
}

}  // namespace
}  // namespace emend

int main(int argc, char** argv) {
  using namespace emend;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const int runs = arguments.empty() ? 10 : std::stoi(arguments[0]);
  std::vector<std::pair<std::string, Options>> variants = {{"", DefaultOptions()}};
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    variants[0] = {variants[0].first + arguments[i] + " ", With(variants[0].second, arguments[i])};
  }
  if (arguments.size() <= 2) {
    variants[0].first = "defaults";
    for (const char* off :
         {"restarts=0", "conjunction_walks=0", "climb_rounds=0", "weigh_by_reach=0",
          "joint_edits=0", "batch_edits=0", "learn_slip_rate=0"}) {
      variants.emplace_back(off, With(DefaultOptions(), off));
    }
  }
  fmt::print(
      "| Oracle and task | Options | Questions | Proposals | Wrong | Edits | CPU seconds "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const Task& task : Tasks()) {
    if (arguments.size() > 1 && task.name.find(arguments[1]) == std::string::npos) continue;
    for (const auto& [name, options] : variants) Measure(task, runs, name, options);
  }
}
