#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/logic/compare.h"
#include "engine/logic/evaluate.h"
#include "tests/engine/logic/truth_table.h"
#include "tests/support/random_edits.h"
#include "tests/support/random_rules.h"
#include "tests/support/rules.h"

namespace emend {
namespace {

constexpr int kSeeds = 150;

Theory RandomTheory(Random& random) {
  return ParseRules(RandomRules(random).In("rules") + "\ninputs a");
}

TEST(BitSet, AgreesWithASetOfNumbersAcrossWords) {
  const BitSet some = BitSet::Of(130, std::vector<std::uint32_t>{0, 63, 64, 129});
  const BitSet all(130, true);
  EXPECT_EQ(all.Count(), 130);
  EXPECT_THAT((some & all).Members(), testing::ElementsAre(0, 63, 64, 129));
  EXPECT_EQ(all - some, all ^ some);
  EXPECT_EQ((all - some) | some, all);
  EXPECT_TRUE(some.IsSubsetOf(all));
  EXPECT_FALSE(all.IsSubsetOf(some));
  EXPECT_FALSE((some - all).Any());
}

TEST(Vocabulary, GivesAnAttributeOneValueAtATime) {
  const Theory theory = ParseRules("x := c=red | c=blue | a");
  Case input = CaseOf(theory, {"c=red", "a"});
  theory.vocabulary().Assign(input, AtomNamed(theory, "c=blue"), true);
  EXPECT_EQ(input, CaseOf(theory, {"c=blue", "a"}));
  EXPECT_FALSE(IsPossible(theory, CaseOf(theory, {"c=red", "c=blue"})));
}

TEST(Evaluate, AgreesWithTheDefinitionsOneCaseAndOneBlockAtATime) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    const Theory theory = RandomTheory(random);
    const std::vector<Case> cases = AllCases(theory.vocabulary());
    CaseBlocks blocks(theory.vocabulary().size());
    for (const Case& input : cases) blocks.Add(input);
    const Values values = EvaluateBlock(theory, blocks.block(0));
    for (std::size_t lane = 0; lane < cases.size(); ++lane) {
      const Interpreter expected(theory, cases[lane]);
      ASSERT_EQ(Evaluate(theory, cases[lane]), expected.Outputs()) << "seed " << seed;
      for (const Rule& rule : theory.rules()) {
        ASSERT_EQ(values.nodes[rule.root] >> lane & 1, expected.OfNode(rule.root))
            << "seed " << seed;
      }
    }
  }
}

TEST(Apply, MeansWhatEachEditSays) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    const Theory theory = RandomTheory(random);
    const Revision revision = RandomEdits(theory, {}, random).Draw(4);
    const Theory revised = Apply(theory, revision);
    for (const Case& input : AllCases(theory.vocabulary())) {
      ASSERT_EQ(Evaluate(revised, input), Interpreter(theory, input, revision).Outputs())
          << "seed " << seed;
    }
  }
}

TEST(Apply, TracesNodesToTheirOrigin) {
  const Theory theory = ParseRules("x := a\nx := b & c");
  const Revised revised = ApplyTraced(
      theory, {Edit::DeleteRule(0), Edit::AddCondition(1, Op::kOr, LiteralNamed(theory, "a"))});
  EXPECT_THAT(revised.origin, testing::ElementsAre(1, kNone, kNone, 2, 3));
}

TEST(Apply, DigestIgnoresOnlyTheOrderOfEdits) {
  const Edit first = Edit::DeleteCondition(1, true);
  const Edit second = Edit::NegateCondition(2);
  EXPECT_EQ(DigestOf({first, second}), DigestOf({second, first}));
  EXPECT_NE(DigestOf({first, second}), DigestOf({Edit::DeleteCondition(1, false), second}));
}

TEST(Compare, AgreesWithTruthTablesOnThePossibleCases) {
  int different = 0;
  for (int seed = 0; seed < 2 * kSeeds; ++seed) {
    Random random(seed);
    const Theory first = RandomTheory(random);
    const Theory second = Apply(first, RandomEdits(first, {}, random).Draw(12));
    const auto tells_apart = [&](const Case& input) {
      const auto assumed = first.Find(Role::kAssumptions);
      return first.vocabulary().IsWellFormed(input) &&
             (!assumed || Interpreter(first, input).OfConcept(*assumed)) &&
             Interpreter(first, input).Outputs() != Interpreter(second, input).Outputs();
    };
    const Comparison comparison = Compare(first, second);
    if (std::ranges::any_of(AllCases(first.vocabulary()), tells_apart)) {
      ++different;
      ASSERT_EQ(comparison.verdict, Comparison::Verdict::kDifferent) << "seed " << seed;
      ASSERT_TRUE(tells_apart(comparison.witness)) << "seed " << seed;
    } else {
      ASSERT_EQ(comparison.verdict, Comparison::Verdict::kEquivalent) << "seed " << seed;
    }
  }
  EXPECT_THAT(different, testing::AllOf(testing::Gt(30), testing::Lt(2 * kSeeds - 30)));
}

TEST(Compare, MatchesOutputsByName) {
  const auto [first, second] = ParseRulePair("x := a\ny := b", "y := b\nx := a");
  EXPECT_EQ(Compare(first, second).verdict, Comparison::Verdict::kEquivalent);
}

}  // namespace
}  // namespace emend
