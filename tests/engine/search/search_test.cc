#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/logic/evaluate.h"
#include "tests/support/conversation.h"
#include "tests/support/families.h"

namespace emend {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Settings kSearch{"search"};

std::string Repaired(std::string_view initial, std::string_view target) {
  Conversation talk(initial, target, kSearch);
  const Status& status = talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget()) << initial;
  return status.result->revised_text;
}

std::vector<EditKind> KindsOfEdit(std::string_view initial, std::string_view target) {
  Conversation talk(initial, target, kSearch);
  std::vector<EditKind> kinds;
  for (const ReportedEdit& edit : talk.Finish().result->edits) kinds.push_back(edit.kind);
  EXPECT_TRUE(talk.ReachedTarget()) << initial;
  return kinds;
}

TEST(Search, MakesEachKindOfEdit) {
  using Kinds = std::vector<EditKind>;
  using enum EditKind;
  EXPECT_EQ(KindsOfEdit("o := a & b & c\n", "o := a & c\n"), Kinds{kDeleteCondition});
  EXPECT_EQ(KindsOfEdit("o := a & b\no := c & d\n", "o := a & b\n"), Kinds{kDeleteRule});
  EXPECT_EQ(KindsOfEdit("o := a & b\n", "o := a & b & !c\n"), Kinds{kAddCondition});
  EXPECT_EQ(KindsOfEdit("o := a & b & d & e\n", "o := a & (b | c) & d & e\n"),
            Kinds{kAddCondition});
  EXPECT_EQ(KindsOfEdit("o := a & b\n", "o := a & !b\n"), Kinds{kNegateCondition});
  EXPECT_EQ(KindsOfEdit("o := a & b\n", "o := a & c\n"), Kinds{kReplaceCondition});
  EXPECT_EQ(KindsOfEdit("o := atleast(2, a, b, c, d)\n", "o := atleast(3, a, b, c, d)\n"),
            Kinds{kChangeThreshold});
  EXPECT_EQ(KindsOfEdit("o := a & b\n", "o := a & b\no := c & d & e\n"), Kinds{kAddRule});
  EXPECT_EQ(KindsOfEdit("a -> b | c\n", "a -> b | c\nd & e -> f | !a\n"), Kinds{kAddRule});
}

TEST(Search, MendsASharedDefinitionOnceAndUsesDefinedNamesAsConditions) {
  const std::string uses = "x := mid & c\ny := mid | d\n";
  EXPECT_EQ(Repaired("mid := a & b\n" + uses + "inputs e\n", "mid := a & b & e\n" + uses),
            "mid := a & b & e\n" + uses + "inputs e\n");
  const std::string shared = "mid := a & b | c & d\nx := mid & e\n";
  EXPECT_EQ(Repaired(shared + "y := f & g\n", shared + "y := f & g & !mid\n"),
            shared + "y := f & g & !mid\n");
}

TEST(Search, FindsEditsThatHelpOnlyTogether) {
  std::string others;
  for (int i = 0; i < 80; ++i) others += fmt::format("o := p{0} & q{0} & r{0}\n", i);
  Conversation talk(others + "o := a & b & c & d & e & f\n", others + "o := a & b & c & d\n",
                    kSearch);
  talk.Say(Example{CaseOf(talk.theory(), {"a", "b", "c", "d"}), {Truth::kTrue}});
  EXPECT_EQ(talk.Finish().result->edits.size(), 2);
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Search, LeavesAFixedRuleAlone) {
  EXPECT_THAT(Repaired("fixed mid := a & b\no := mid & c\n", "o := a & b & c & d\n"),
              HasSubstr("fixed mid := a & b\n"));
}

TEST(Search, IsStuckIfOnlyAFixedRuleIsToBlame) {
  Conversation talk("fixed o := a\n", "o := a & b\n", kSearch);
  const Status& status = talk.Finish();
  ASSERT_EQ(status.state, State::kStuck);
  EXPECT_THAT(status.trouble->message, HasSubstr("`fixed`"));
  EXPECT_THAT(status.trouble->facts, Contains(0));
}

TEST(Search, AsksAndProbesOnlyPossibleCases) {
  const std::string frame =
      "inputs size in {s, m, l}, d\nassume !(a & b)\nassume c -> size=l | a\n";
  for (const bool labels_only : {false, true}) {
    Conversation talk(frame + "o := a & size=s\no := b & c & !size=m\n",
                      frame + "o := a & size=m\no := b & c & d\n", kSearch);
    talk.Finish([&](const Question& question, Answer& answer) {
      if (labels_only) LabelsOnly(question, answer);
      const auto* membership = std::get_if<MembershipQuery>(&question.query);
      EXPECT_TRUE(membership == nullptr || IsPossible(talk.theory(), membership->input));
    });
    EXPECT_TRUE(talk.ReachedTarget());
  }
}

TEST(Search, GetsByOnTheOutputsThatItAsksFor) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const RulePair pair =
        LayeredPair({.inputs = 16, .size = 14, .edits = 3, .additions = true, .seed = seed});
    Conversation talk(pair.initial, pair.target, kSearch);
    talk.Finish([](const Question& question, Answer& answer) {
      const auto* membership = std::get_if<MembershipQuery>(&question.query);
      if (membership == nullptr) return;
      Label partial(std::get<Label>(answer).size());
      for (const auto output : membership->outputs)
        partial[output] = std::get<Label>(answer)[output];
      answer = partial;
    });
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
  }
}

TEST(Search, ProposesNoThresholdAndKeepsClausesInDimacs) {
  Conversation talk(
      {.rules = {"m.cnf", "", "c 1 a\nc 2 b\nc 3 c\nc 4 d\np cnf 4 2\n-1 2 3 0\n4 -3 0\n"}},
      ParseRules("a -> b & d | c\nc -> d\n"));
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Search, ListsOtherRepairsThatAreAsSmall) {
  Conversation talk("mid := a & b\no := mid & c\n", "o := a & b & c & d\n", kSearch);
  const Result& result = *talk.Finish().result;
  ASSERT_EQ(result.alternatives.size(), 1);
  EXPECT_NE(result.alternatives[0][0].line, result.edits[0].line);
}

TEST(Search, AsksFewQuestionsAndStaysNearKnownCases) {
  int questions = 0;
  constexpr int kRuns = 6;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const RulePair pair = DnfPair({.inputs = 60, .size = 20, .edits = 3, .seed = seed});
    Conversation talk(pair.initial, pair.target, kSearch);
    std::size_t changes = 0;
    talk.Finish([&](const Question& question, Answer&) {
      const auto* membership = std::get_if<MembershipQuery>(&question.query);
      if (membership == nullptr) return;
      std::size_t nearest = membership->input.size();
      for (const Fact& fact : talk.session().evidence().facts()) {
        nearest =
            std::min(nearest, (std::get<Example>(fact.finding).input ^ membership->input).Count());
      }
      changes += nearest;
    });
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
    EXPECT_LE(changes, 12 * talk.session().counts().membership) << "seed " << seed;
    questions += talk.questions();
  }
  EXPECT_LE(questions, 12 * kRuns);
}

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

}  // namespace
}  // namespace emend
