#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/conversation.h"
#include "tests/support/families.h"

namespace emend {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Probing, FindsMistakesWithEveryLearnerThatAsksAboutCases) {
  const RulePair clauses = HornPair({.inputs = 10, .size = 5, .edits = 2, .seed = 2});
  const std::vector<std::pair<const char*, RulePair>> scenes = {
      {"read-once", ReadOncePair({.inputs = 12, .edits = 2, .seed = 2})},
      {"parity", ParityPair({.inputs = 12, .edits = 2, .seed = 2})},
      {"horn", clauses},
      {"horn-deletions", clauses},
      {"horn-scratch", clauses},
      {"search", DnfPair({.inputs = 14, .size = 5, .edits = 2, .additions = true, .seed = 2})}};
  for (const auto& [algorithm, pair] : scenes) {
    Conversation talk(pair.initial, pair.target, {algorithm});
    const Status& status = talk.Finish(LabelsOnly);
    EXPECT_TRUE(talk.ReachedTarget()) << algorithm;
    EXPECT_EQ(status.result->basis, Basis::kProbed) << algorithm;
    EXPECT_EQ(talk.session().counts().equivalence, 0) << algorithm;
    EXPECT_THAT(status.result->notes, Contains(HasSubstr("does not rule out"))) << algorithm;
  }
}

TEST(Probing, FindsAMistakeThatOneCaseInAMillionShows) {
  std::string rest;
  for (int i = 0; i < 20; ++i) rest += fmt::format(" & x{}", i);
  Conversation talk("o := a" + rest + "\ninputs b\n", "o := a & b" + rest + "\n");
  talk.Finish(LabelsOnly);
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Probing, LeavesRightRulesAsTheyAre) {
  const RulePair pair = LayeredPair({.inputs = 10, .size = 6, .seed = 4});
  Conversation talk(pair.initial, pair.initial);
  EXPECT_THAT(talk.Finish(LabelsOnly).result->edits, IsEmpty());
  EXPECT_GT(talk.session().counts().membership, 0);
}

TEST(Probing, EndsIfAnOutputIsNeverLabelled) {
  const std::string review = "review := e & f & g | h & i & j | k & l\n";
  Conversation talk("approve := a & b & c\n" + review, "approve := a & b & d\n" + review);
  const Status& status = talk.Finish(
      [](const Question& question, Answer& answer) {
        LabelsOnly(question, answer);
        if (auto* label = std::get_if<Label>(&answer)) label->back() = Truth::kUnknown;
      },
      /*max_replies=*/100);
  EXPECT_TRUE(talk.ReachedTarget());
  EXPECT_THAT(status.result->notes, Contains(HasSubstr("where a label was left out")));
}

TEST(Probing, TestsTheRulesThatItHasAdded) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const std::string rules = "inputs c, d, e, f, g, h, i, j\no := a & b\n";
    Conversation talk(rules, rules + "o := c & d & e & f & g & h\n", {"search", seed});
    talk.Say(Example{CaseOf(talk.theory(), {"c", "d", "e", "f", "g", "h"}), {Truth::kTrue}});
    talk.Finish(LabelsOnly);
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
  }
}

TEST(Probing, OneSlipLeavesRightRulesAsTheyAre) {
  const std::string rules = "a & b -> c\nc & d -> e\ne & f -> false\n";
  for (const char* algorithm : {"horn", "search"}) {
    for (int slip = 1; slip <= 8; ++slip) {
      Conversation talk(rules, rules, {algorithm});
      const Conversation::Tamper lie = SlipAt(slip);
      const Status& status = talk.Finish([&](const Question& question, Answer& answer) {
        LabelsOnly(question, answer);
        lie(question, answer);
      });
      EXPECT_THAT(status.result->edits, IsEmpty()) << algorithm << ", slip " << slip;
    }
  }
}

TEST(Probing, GoesOnAfterARestartWithAnOracleThatKnows) {
  const RulePair pair = DnfPair({.inputs = 14, .size = 5, .edits = 1, .seed = 2});
  Conversation talk(pair.initial, pair.target);
  const Status& stuck = talk.Finish([](const Question&, Answer& answer) { answer = DontKnow{}; });
  ASSERT_EQ(stuck.trouble->reason, "NO_VERDICT");
  talk.Submit(command::Restart{});
  EXPECT_EQ(talk.Finish(LabelsOnly).result->basis, Basis::kProbed);
  EXPECT_TRUE(talk.ReachedTarget());
}

}  // namespace
}  // namespace emend
