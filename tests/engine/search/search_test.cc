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

TEST(Search, UsesAnyNameThatMakesNoCycleAsACondition) {
  const std::string outputs = "outputs approve, blocked\n";
  const std::string blocked = "blocked := a & b | c & d | e & f\n";
  const std::string target = outputs + "approve := k & l & !blocked\n" + blocked;
  EXPECT_EQ(Repaired(outputs + "approve := k & l\n" + blocked, target), target);
  // Here the printer has to keep `blocked` an output.
  EXPECT_EQ(KindsOfEdit("approve := k & l\n" + blocked, target),
            std::vector{EditKind::kAddCondition});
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

TEST(Search, TurnsAConjunctionIntoAThreshold) {
  for (const char* target :
       {"y := atleast(2, a, b, c, d, e)\n", "y := atleast(4, a, b, c, d, e)\n"}) {
    EXPECT_EQ(Repaired("y := a & b & c & d & e\n", target), target);
  }
}

TEST(Search, ReachesATargetThatIsNothingLikeTheRules) {
  Repaired("y := a & b\n", "y := atleast(2, a, b, c, d)\n");
  Repaired("x := a & b\ny := x | c\noutputs x, y\n", "x := a ^ b ^ c\ny := b ^ c ^ d\n");
  Repaired("a -> b | c\n", "a ^ b ^ c ^ d\n");
}

TEST(Search, FindsALongMissingRuleInAFewQuestionsACondition) {
  constexpr int kLength = 12;
  std::string rule = "o := x0";
  for (int i = 1; i < kLength; ++i) rule += fmt::format(" & {}x{}", i % 3 == 0 ? "!" : "", i);
  const std::string rules = "inputs p, q, r, s\no := a & b & c\n";
  Conversation talk(rules, rules + rule + "\n", kSearch);
  talk.set_padding(6);
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
  EXPECT_LE(talk.questions(), 6 * kLength);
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

TEST(Search, AsksForAValidCaseWhenItHasSeenOnlyInvalidOnes) {
  std::string rules = "p | q\n";
  for (int i = 0; i < 60; ++i) rules += fmt::format("x{0} -> y{0}\n", i);
  Conversation talk(rules, rules + "y1 & y2 -> false\n", kSearch);
  talk.set_padding(20);
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
  EXPECT_LE(talk.session().counts().equivalence, 5);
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

}  // namespace
}  // namespace emend
