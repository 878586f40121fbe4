#include "engine/oracle/target.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/logic/evaluate.h"
#include "tests/support/rules.h"

namespace emend {
namespace {

TEST(Target, PadsOnlyWithDetailThatKeepsACounterexamplePossible) {
  std::string header = "inputs size in {big, small}\nassume !(x0 & x1)\n";
  for (int i = 0; i < 150; ++i) header += "inputs x" + std::to_string(i) + "\n";
  const auto [guess, truth] = ParseRulePair(header + "p := a & b\n", header + "p := a\n");
  const Target target(truth);
  EXPECT_EQ(target.Counterexample(truth), std::nullopt);
  const Example plain = target.Counterexample(guess).value();
  Random random(1);
  const Example padded = target.Pad(guess, plain, 1000, random);
  EXPECT_EQ(padded.label, Label{Truth::kTrue});
  EXPECT_EQ(Evaluate(guess, padded.input), Label{Truth::kFalse});
  EXPECT_TRUE(IsPossible(guess, padded.input));
  EXPECT_EQ(padded.input.Count(), 151);  // a, one size, and all the x's but one.
}

TEST(Target, ComparesOnTheCasesThatTheInitialRulesAllow) {
  const auto [initial, truth] =
      ParseRulePair("p := a & b\nassume !(p & c)", "p := a & !c\ninputs b");
  const Theory guess = ParseRules("p := a\nassume !(p & c)").Over(truth.shared_vocabulary());
  EXPECT_EQ(Target(truth, initial).Counterexample(guess).value().input.Count(), 2);  // a and c.
}

TEST(Target, AnswersDerivationQuestionsInThreeWays) {
  Target target(ParseRules("inputs a, b, c, d, e\na -> b\nb -> c\nc -> d\nd & e -> false"));
  const auto ask = [&](const HornClause& clause) { return target.Derive(clause, false).value(); };
  EXPECT_EQ(ask({{0, 4}, 1}).entailment, Entailment::kSubsumed);
  EXPECT_EQ(ask({{3, 4}, 0}).entailment, Entailment::kSubsumed);
  EXPECT_EQ(ask({{0}, 3}), (ClauseVerdict{{{0}, 3}, Entailment::kImplied}));
  EXPECT_EQ(ask({{1}, 0}).entailment, Entailment::kNotImplied);
  EXPECT_EQ(target.Derive({{0, 4}, std::nullopt}, true)->hint, 2);
}

TEST(Target, FindsAClauseThatOneSideLacks) {
  const auto [weak, strong] = ParseRulePair("a -> b", "a -> b\nb -> c");
  const HornClause extra{{1}, 2};
  EXPECT_EQ(Target(strong).ClauseCounterexample(weak).value(),
            (ClauseVerdict{extra, Entailment::kHolds}));
  EXPECT_EQ(Target(weak).ClauseCounterexample(strong).value(),
            (ClauseVerdict{extra, Entailment::kNotImplied}));
  EXPECT_EQ(Target(weak).ClauseCounterexample(weak).value(), std::nullopt);
}

TEST(Target, RefusesClauseQuestionsIfItIsNotHorn) {
  const Error error = Target(ParseRules("a -> b | c")).Derive({{0}, 1}, false).error();
  EXPECT_EQ(error.reason, "NOT_HORN");
  EXPECT_THAT(error.message, ::testing::HasSubstr("line 1"));
}

}  // namespace
}  // namespace emend
