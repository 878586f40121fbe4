// What the general learner makes of a target, or of an oracle that only labels cases.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "engine/belief/belief.h"
#include "engine/logic/check.h"
#include "tests/engine/session/scenes.h"
#include "tests/support/families.h"

namespace emend {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Settings kSearch{"search"};
const Settings kProbing{.algorithm = "search", .cases_only = true};

std::string Repaired(std::string_view initial, std::string_view target) {
  Conversation talk(initial, target, kSearch);
  const Status& status = talk.Finish(nullptr, 500);
  EXPECT_TRUE(talk.ReachedTarget()) << initial;
  return status.result->revised_text;
}

std::vector<std::string_view> KindsOfEdit(std::string_view initial, std::string_view target) {
  Conversation talk(initial, target, kSearch);
  std::vector<std::string_view> kinds;
  for (const ReportedEdit& edit : talk.Finish(nullptr, 500).result->edits) {
    kinds.push_back(Name(edit.kind));
  }
  EXPECT_TRUE(talk.ReachedTarget()) << initial;
  return kinds;
}

// A short rule that puts several cases right and breaks one saves the most, and is a dead end.
TEST(Repairs, NewRulesFitEveryCertainCase) {
  Options options;
  options.conjunction_walks = 0;  // They can find the way out by chance.
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const std::string terms = DnfPair({.inputs = 12, .size = 8, .seed = seed}).initial;
    const Theory right = ParseRules(terms);
    const Theory nothing = ParseRules(terms.substr(0, terms.find("out :=")) + "out := false\n");
    Random random(seed);
    std::vector<Example> examples(60, {nothing.vocabulary().EmptyRecord(), {}});
    Situation situation{.theory = &nothing, .goal = Goal::kNoQuestions, .options = &options};
    for (auto& [input, label] : examples) {
      for (InputId id = 0; id < input.size(); ++id) input.SetTruth(id, random.OneIn(2));
      label = Evaluate(right, input);
      situation.observations.push_back({&input, &label, Trust::kCertain});
    }
    EXPECT_THAT(Assess(situation, {})->doubted, IsEmpty()) << "seed " << seed;
  }
}

TEST(Repairs, OneMistakeOfEachKindTakesOneEdit) {
  struct Mistake {
    std::string initial;
    std::string target;
    std::string_view kind;
  };
  const std::string age = "inputs age in 0..120\n";
  const std::string zone = "inputs zone in {n, e, s, w, mid}\n";
  const std::string rest = "t=mid := b & c\nt=low := true\n";
  const std::vector<Mistake> mistakes = {
      {"o := a & b & c\n", "o := a & c\n", "delete_condition"},
      {"o := a & b\no := c & d\n", "o := a & b\n", "delete_rule"},
      {"o := a & b\n", "o := a & b & !c\n", "add_condition"},
      {"o := a & b & d & e\n", "o := a & (b | c) & d & e\n", "add_condition"},
      {"o := a & b\n", "o := a & !b\n", "negate_condition"},
      {"o := a & b\n", "o := a & c\n", "replace_condition"},
      {"o := atleast(2, a, b, c, d)\n", "o := atleast(3, a, b, c, d)\n", "change_threshold"},
      {"o := a & b\n", "o := a & b\no := c & d & e\n", "add_rule"},
      {"a -> b | c\n", "a -> b | c\nd & e -> f | !a\n", "add_rule"},
      {age + "o := a & age >= 18\n", age + "o := a & age >= 21\n", "change_constant"},
      {age + "o := a & age >= 18\n", age + "o := a & age > 18\n", "change_comparison"},
      {zone + "o := a & zone in {n, e}\n", zone + "o := a & zone in {n, e, s}\n", "add_value"},
      {zone + "o := a & zone in {n, e, s}\n", zone + "o := a & zone in {n, e}\n", "delete_value"},
      {"o := a & b\n", "o := a & b & !(c & d & e)\n", "add_exception"},
      {"t=top := a\nt=top := d\n" + rest, "t=top := a\nt=mid := d\n" + rest, "change_outcome"},
      {"t=top := a & d\n" + rest, "t=mid := b & c\nt=top := a & d\nt=low := true\n", "move_rule"}};
  for (const Mistake& each : mistakes) {
    EXPECT_THAT(KindsOfEdit(each.initial, each.target), ElementsAre(each.kind)) << each.target;
  }
}

TEST(Repairs, AnUnlessExceptionIsOneEditForAnOracleThatOnlyLabels) {
  const std::string frame = "inputs c, d, e\n";
  Conversation talk(frame + "o := a & b\n", frame + "o := a & b & !(c & d)\n", kProbing);
  const Result& result = *talk.Finish(nullptr, 200).result;
  EXPECT_TRUE(talk.ReachedTarget());
  ASSERT_EQ(result.edits.size(), 1) << result.revised_text;
  EXPECT_EQ(Name(result.edits[0].kind), "add_exception");
}

TEST(Repairs, ConditionsAreDeletedRatherThanARuleAddedThatSwallowsTheirs) {
  EXPECT_THAT(KindsOfEdit("x := a & b & c & d\n", "x := a & b\n"),
              ElementsAre("delete_condition", "delete_condition"));
}

TEST(Repairs, MendASharedDefinitionOnceAndUseDefinedNamesAsConditions) {
  const std::string uses = "x := mid & c\ny := mid | d\n";
  EXPECT_EQ(Repaired("mid := a & b\n" + uses + "inputs e\n", "mid := a & b & e\n" + uses),
            "mid := a & b & e\n" + uses + "inputs e\n");
  const std::string shared = "mid := a & b | c & d\nx := mid & e\n";
  EXPECT_EQ(Repaired(shared + "y := f & g\n", shared + "y := f & g & !mid\n"),
            shared + "y := f & g & !mid\n");
}

TEST(Repairs, UseAnyNameThatMakesNoCycleAsACondition) {
  const std::string outputs = "outputs approve, blocked\n";
  const std::string blocked = "blocked := a & b | c & d | e & f\n";
  const std::string target = outputs + "approve := k & l & !blocked\n" + blocked;
  EXPECT_EQ(Repaired(outputs + "approve := k & l\n" + blocked, target), target);
  // Here the printer has to keep `blocked` an output.
  EXPECT_THAT(KindsOfEdit("approve := k & l\n" + blocked, target), ElementsAre("add_condition"));
}

TEST(Repairs, FindEditsThatHelpOnlyTogether) {
  std::string others;
  for (int i = 0; i < 80; ++i) others += fmt::format("o := p{0} & q{0} & r{0}\n", i);
  Conversation talk(others + "o := a & b & c & d & e & f\n", others + "o := a & b & c & d\n",
                    kSearch);
  talk.Say(Example{RecordOf(talk.theory(), {"a", "b", "c", "d"}), kYes});
  EXPECT_EQ(talk.Finish().result->edits.size(), 2);
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Repairs, TurnAConjunctionIntoAThreshold) {
  for (const char* target :
       {"y := atleast(2, a, b, c, d, e)\n", "y := atleast(4, a, b, c, d, e)\n"}) {
    EXPECT_EQ(Repaired("y := a & b & c & d & e\n", target), target);
  }
}

TEST(Repairs, ChangeAThresholdAndAnOperandOfAWideCount) {
  std::string operands;
  for (int i = 0; i < 39; ++i) operands += fmt::format("v{}, ", i);
  EXPECT_THAT(KindsOfEdit("o := atleast(20, " + operands + "v39)\n",
                          "o := atleast(21, " + operands + "z)\n"),
              testing::UnorderedElementsAre("change_threshold", "replace_condition"));
}

TEST(Repairs, ReachATargetThatIsNothingLikeTheRules) {
  Repaired("y := a & b\n", "y := atleast(2, a, b, c, d)\n");
  Repaired("x := a & b\ny := x | c\noutputs x, y\n", "x := a ^ b ^ c\ny := b ^ c ^ d\n");
  Repaired("a -> b | c\n", "a ^ b ^ c ^ d\n");
}

TEST(Repairs, FindALongMissingRuleInAFewQuestionsACondition) {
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

TEST(Repairs, LeaveAFixedRuleAlone) {
  EXPECT_THAT(Repaired("fixed mid := a & b\no := mid & c\n", "o := a & b & c & d\n"),
              HasSubstr("fixed mid := a & b\n"));
}

TEST(Repairs, GetByOnTheOutputsThatAreAskedFor) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const RulePair pair =
        LayeredPair({.inputs = 16, .size = 14, .edits = 3, .additions = true, .seed = seed});
    Conversation talk(pair.initial, pair.target, kSearch);
    talk.Finish([](const Question& question, Answer& answer) {
      const auto* asked = std::get_if<CaseQuestion>(&question.query);
      if (asked == nullptr || asked->outputs.empty()) return;
      Label partial(std::get<Label>(answer).size());
      for (const auto output : asked->outputs) partial[output] = std::get<Label>(answer)[output];
      answer = partial;
    });
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
  }
}

TEST(Repairs, KeepToClausesInDimacs) {
  Conversation talk(
      {.rules = File("m.cnf", "c 1 a\nc 2 b\nc 3 c\nc 4 d\np cnf 4 2\n-1 2 3 0\n4 -3 0\n")},
      ParseRules("a -> b & d | c\nc -> d\n"));
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
}

// Ten random clauses of three literals. In the draft, the first three have one literal negated.
RulePair ClausesWithWrongSigns(std::uint64_t seed) {
  constexpr std::size_t kVariables = 12;
  Random random(seed);
  RulePair pair{"p cnf 12 10\n", "p cnf 12 10\n"};
  for (int clause = 0; clause < 10; ++clause) {
    std::set<int> variables;
    while (variables.size() < 3) variables.insert(1 + static_cast<int>(random.Below(kVariables)));
    for (const int variable : variables) {
      const int literal = random.OneIn(2) ? variable : -variable;
      const bool wrong = clause < 3 && variable == *variables.begin();
      pair.initial += fmt::format("{} ", wrong ? -literal : literal);
      pair.target += fmt::format("{} ", literal);
    }
    pair.initial += "0\n";
    pair.target += "0\n";
  }
  return pair;
}

TEST(Repairs, NegateLiteralsInDimacs) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const RulePair pair = ClausesWithWrongSigns(seed);
    Conversation talk({.rules = File("m.cnf", pair.initial), .settings = {.never_slips = true}},
                      ReadDocument(pair.target, "m.cnf").theory());
    const Result& result = *talk.Finish(nullptr, 200).result;
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
    EXPECT_LE(result.edits.size(), 3) << "seed " << seed;
  }
}

TEST(Questions, AreAboutPossibleCasesOnly) {
  const std::string frame =
      "inputs size in {s, m, l}, d\nassume !(a & b)\nassume c -> size=l | a\n";
  for (const Settings& settings : {kSearch, kProbing}) {
    Conversation talk(frame + "o := a & size=s\no := b & c & !size=m\n",
                      frame + "o := a & size=m\no := b & c & d\n", settings);
    talk.Finish([&](const Question& question, Answer&) {
      const auto* asked = std::get_if<CaseQuestion>(&question.query);
      EXPECT_TRUE(asked == nullptr || IsPossible(talk.theory(), asked->input));
    });
    EXPECT_TRUE(talk.ReachedTarget());
  }
}

TEST(Questions, FindAMissingConstraintThoughEveryCounterexampleIsInvalid) {
  std::string rules = "p | q\n";
  for (int i = 0; i < 60; ++i) rules += fmt::format("x{0} -> y{0}\n", i);
  Conversation talk(rules, rules + "y1 & y2 -> false\n", kSearch);
  talk.set_padding(20);
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
  EXPECT_LE(talk.session().counts().total(), 30);
}

TEST(Probing, FindsAMistakeThatOneCaseInAMillionShows) {
  std::string rest;
  for (int i = 0; i < 20; ++i) rest += fmt::format(" & x{}", i);
  Conversation talk("o := a" + rest + "\ninputs b\n", "o := a & b" + rest + "\n", kProbing);
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Probing, AimsAtEachOfManyRules) {
  constexpr int kProducts = 120;
  RulePair pair;
  for (int i = 0; i < kProducts; ++i) {
    const auto rule = [&](bool wrong) {
      return fmt::format("ok := product=p{} & x{} & y{} & z{}\n", i, i % 5, i % 7,
                         (i + (wrong ? 1 : 0)) % 4);
    };
    pair.initial += rule(i % 40 == 17);
    pair.target += rule(false);
  }
  Conversation talk(pair.initial, pair.target, {.cases_only = true, .never_slips = true});
  talk.Submit(command::SetPace{{.tests = 2'000, .open_questions = 32, .batch_size = 250}});
  talk.Finish();
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Probing, LeavesRightRulesAsTheyAre) {
  const RulePair pair = LayeredPair({.inputs = 10, .size = 6, .seed = 4});
  Conversation talk(pair.initial, pair.initial, kProbing);
  EXPECT_THAT(talk.Finish().result->edits, IsEmpty());
  EXPECT_GT(talk.session().counts().membership, 0);
}

TEST(Probing, TestsTheRulesThatItHasAdded) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const std::string rules = "inputs c, d, e, f, g, h, i, j\no := a & b\n";
    Conversation talk(rules, rules + "o := c & d & e & f & g & h\n", {"search", seed});
    talk.Say(Example{RecordOf(talk.theory(), {"c", "d", "e", "f", "g", "h"}), kYes});
    talk.Finish(LabelsOnly);
    EXPECT_TRUE(talk.ReachedTarget()) << "seed " << seed;
  }
}

// The rule on `rare` concerns so few records that the estimate alone would not call for a test.
TEST(Probing, AnEditThatRestsOnOneAnswerIsTested) {
  std::string records = "a,b,rare,n\n1,0,1,1\n1,0,1,2\n";
  for (int i = 0; i < 2'000; ++i) records += fmt::format("{},{},0,{}\n", i % 2, i / 2 % 2, i % 9);
  const std::string rules = "inputs n in 0..9\no := a & b\no := a & rare & b\n";
  const std::string target = "inputs n in 0..9\no := a & b\no := a & rare\n";
  for (const bool with_records : {true, false}) {
    Specification specification{.rules = File("r.rules", rules), .settings = {.cases_only = true}};
    if (with_records) specification.records = File("records.csv", records);
    Conversation talk(specification, ParseRules(target));
    talk.Submit(ImportOf({RecordOf(talk.theory(), {"a", "rare", "n=1"}), kYes}));
    int tests = 0;
    const Status& status = talk.Finish([&](const Question& question, Answer& answer) {
      const Record& input = std::get<CaseQuestion>(question.query).input;
      tests += Evaluate(talk.theory(), input) != std::get<Label>(answer) ? 1 : 0;
    });
    EXPECT_EQ(status.result->edits.size(), 1);
    EXPECT_GE(tests, 1) << (with_records ? "with" : "without") << " records";
  }
}

TEST(Probing, AsksAProgramThatAgreesWithTheRulesNoCaseTwice) {
  const std::string rules = "inputs age in 0..100000\nadult := age >= 18\n";
  Conversation talk(rules, rules, {.cases_only = true});
  talk.Submit(command::SetPace{{.tests = 5'000, .open_questions = 8, .batch_size = 250}});
  std::set<Record> asked;
  talk.Finish([&](const Question& question, Answer&) {
    if (const auto* one = std::get_if<CaseQuestion>(&question.query)) {
      EXPECT_TRUE(asked.insert(one->input).second);
      return;
    }
    for (const Record& input : std::get<BatchQuestion>(question.query).cases) {
      EXPECT_TRUE(asked.insert(input).second);
    }
  });
  EXPECT_TRUE(talk.ReachedTarget());
}

TEST(Probing, TestsThatPassInBulkCloseARangeAndBoundTheEstimate) {
  const std::string frame = "inputs income in 0..250000\n";
  Conversation talk(frame + "ok := a & income >= 25000\n", frame + "ok := a & income >= 20000\n",
                    {.cases_only = true});
  talk.Submit(command::SetPace{{.tests = 5'000, .open_questions = 2, .batch_size = 500}});
  const Result& result = *talk.Finish().result;
  EXPECT_TRUE(talk.ReachedTarget());
  EXPECT_FALSE(result.edits.at(0).open_range);
  EXPECT_LE(result.estimate.value().expected, 1.0 / 5'000);
}

TEST(Probing, FindsALimitFarBeyondThoseOfAFileWithoutRanges) {
  Conversation talk("ok := amount > 500 & member\n",
                    "ok := amount > 500 & member & amount < 20000\n", {.cases_only = true});
  talk.Submit(command::SetPace{{.tests = 20'000, .batch_size = 1'000}});
  const Result& result = *talk.Finish().result;
  EXPECT_THAT(result.revised_text, HasSubstr("20000"));
  EXPECT_THAT(result.notes, testing::Contains(HasSubstr("amount in 0..1000000")));
}

TEST(Probing, LeavesLittleDoubtOnceEveryCaseHasALabel) {
  const std::string rules = "a -> b | c\n";
  Conversation talk(rules, rules, {.cases_only = true});
  talk.Submit(command::SetPace{{.tests = 2'000, .batch_size = 250}});
  const Result& result = *talk.Finish().result;
  EXPECT_THAT(result.edits, IsEmpty());
  EXPECT_LT(result.estimate.value_or(Estimate()).expected, 0.02);
}

}  // namespace
}  // namespace emend
