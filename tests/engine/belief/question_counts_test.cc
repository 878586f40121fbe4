// Limits on the questions that a few seeded tasks take, so that the counts cannot slide. Each limit
// is about a fifth above the count when it was set. Lower it when the count falls.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>

#include "tests/support/policies.h"
#include "tests/support/trials.h"

namespace emend {
namespace {

constexpr std::uint64_t kSeeds = 6;

// Every run has to end in the right rules.
int QuestionsInAll(TrialResult (*ask)(const Trial&),
                   const std::function<RulePair(std::uint64_t)>& pair_of) {
  int questions = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    const TrialResult result = ask(Trial(pair_of(seed), seed));
    EXPECT_TRUE(result.exact) << "seed " << seed;
    questions += result.questions;
  }
  testing::Test::RecordProperty("questions", questions);
  return questions;
}

RulePair SeededTerms(std::uint64_t seed) {
  return DnfPair({.inputs = 60, .size = 20, .edits = 3, .seed = seed});
}

RulePair SeededLayers(std::uint64_t seed) {
  return LayeredPair({.inputs = 16, .size = 14, .edits = 3, .additions = true, .seed = seed});
}

RulePair SeededClauses(std::uint64_t seed) {
  return HornPair({.inputs = 12, .size = 8, .edits = 2, .seed = seed});
}

RulePair SeededPolicy(std::uint64_t seed) { return PolicyPair({.seed = seed}); }

TEST(QuestionCounts, TermsWithCounterexamples) {
  EXPECT_LE(QuestionsInAll(AskTarget, SeededTerms), 60);
}

TEST(QuestionCounts, LayersWithCounterexamples) {
  EXPECT_LE(QuestionsInAll(AskTarget, SeededLayers), 45);
}

TEST(QuestionCounts, PoliciesWithCounterexamples) {
  EXPECT_LE(QuestionsInAll(AskTarget, SeededPolicy), 175);
}

TEST(QuestionCounts, TermsFromNothingWithCounterexamples) {
  const auto from_nothing = [](std::uint64_t seed) {
    const std::string terms = DnfPair({.inputs = 12, .size = 3, .seed = seed}).initial;
    return RulePair{terms.substr(0, terms.find("out :=")) + "out := false\n", terms};
  };
  EXPECT_LE(QuestionsInAll(AskTarget, from_nothing), 430);
}

TEST(QuestionCounts, ClausesWithLabelsOfMadeUpCases) {
  EXPECT_LE(QuestionsInAll(AskLabeller, SeededClauses), 520);
}

TEST(QuestionCounts, PoliciesWithLabelsOfRecordsAndEachFaultReported) {
  constexpr std::uint64_t kPolicies = 3;
  int questions = 0;
  double errors_left = 0;
  for (std::uint64_t seed = 0; seed < kPolicies; ++seed) {
    const PolicyOptions options{.seed = seed};
    Trial trial(PolicyPair(options), seed);
    trial.records = PolicyRecords(trial.initial, options, 2'000, 0);
    trial.reported = ReportFaults(trial, trial.records, options.faults);
    const TrialResult result = AskLabeller(trial);
    questions += result.questions;
    errors_left +=
        ErrorsLeft(trial, result.last.repair, PolicyRecords(trial.initial, options, 2'000, 1));
  }
  EXPECT_LE(questions, 185);
  EXPECT_LE(errors_left / kPolicies, 0.1);
}

}  // namespace
}  // namespace emend
