#include <gtest/gtest.h>

#include <functional>

#include "engine/text/print.h"
#include "tests/engine/text/editing.h"

namespace emend {
namespace {

// One statement over inputs that are declared, so that losing one adds no line.
std::string Edited(std::string_view statement, const std::function<void(Editing&)>& edit) {
  const std::string inputs = "inputs a, b, c, d\n";
  Editing editing(inputs + std::string(statement));
  edit(editing);
  return editing.Text().substr(inputs.size());
}

std::string Without(std::string_view statement, std::string_view leaf, bool value) {
  return Edited(statement, [&](Editing& e) { e.Delete(leaf, value); });
}

std::string Adding(std::string_view statement, std::string_view leaf, int levels, Op op) {
  return Edited(statement, [&](Editing& e) { e.Add(leaf, levels, op, "m"); });
}

TEST(Printer, DeletedConditionGoesWithItsOperator) {
  EXPECT_EQ(Without("x := a & b & c", "a", true), "x := b & c");
  EXPECT_EQ(Without("x := a & b & c", "b", true), "x := a & c");
  EXPECT_EQ(Without("x := a  &  b  &  c  # why", "c", true), "x := a  &  b  # why");
  EXPECT_EQ(Without("x := a ^ b ^ c", "b", false), "x := a ^ c");
}

TEST(Printer, ConstantsFoldUpward) {
  EXPECT_EQ(Without("x := a & (b | c)", "c", false), "x := a & b");
  EXPECT_EQ(Without("x := a & (b | c) & d", "c", true), "x := a & d");
  EXPECT_EQ(Without("x := a & !(!b | c)", "c", false), "x := a & b");
  EXPECT_EQ(Without("x := ((a | b) & c) | d", "c", true), "x := (a | b) | d");
  EXPECT_EQ(Without("x := a ^ b ^ c", "b", true), "x := !(a ^ c)");
  EXPECT_EQ(Without("x := a ^ b", "b", true), "x := !a");
  EXPECT_EQ(Without("x := a | b", "b", true), "x := true");
  EXPECT_EQ(Without("x := atleast(2, a, b, c)", "b", true), "x := atleast(1, a, c)");
  EXPECT_EQ(Without("x := d | atleast(2, a, b)", "b", false), "x := d");
}

TEST(Printer, ConstraintsKeepTheirArrow) {
  EXPECT_EQ(Without("a -> b", "a", true), "true -> b");
  EXPECT_EQ(Without("a -> b", "b", false), "a -> false");
  const auto first_constant = [](NodeId leaf, Op op) {
    return [=](Editing& e) { e.With(Edit::AddCondition(leaf, op, Literal::OfAtom(1))); };
  };
  EXPECT_EQ(Edited("true -> a", first_constant(0, Op::kAnd)), "b -> a");
  EXPECT_EQ(Edited("a -> false", first_constant(1, Op::kOr)), "a -> b");
}

TEST(Printer, VacuousRuleLosesItsLineButNotItsComment) {
  EXPECT_EQ(Without("  a & b -> c\nc -> d\n", "a", false), "c -> d\n");
  EXPECT_EQ(Without("x := a & b  # why\nx := c\n", "a", false), "# why\nx := c\n");
}

TEST(Printer, BracketsOnlyWherePrecedenceNeedsThem) {
  EXPECT_EQ(Adding("x := a & b", "b", 1, Op::kAnd), "x := a & b & m");
  EXPECT_EQ(Adding("x := a & b", "b", 0, Op::kOr), "x := a & (b | m)");
  EXPECT_EQ(Adding("x := a | b", "b", 0, Op::kAnd), "x := a | b & m");
  EXPECT_EQ(Adding("x := a | b", "b", 1, Op::kAnd), "x := (a | b) & m");
  EXPECT_EQ(Adding("x := (a | b) & c", "b", 1, Op::kOr), "x := (a | b | m) & c");
  EXPECT_EQ(Adding("x := !(a | b)", "b", 1, Op::kAnd), "x := !((a | b) & m)");
  EXPECT_EQ(Adding("x := atleast(2, a, b)", "b", 1, Op::kAtLeast), "x := atleast(2, a, b, m)");
  EXPECT_EQ(Adding("a -> b", "b", 1, Op::kOr), "a -> b | m");
}

TEST(Printer, ChangesThresholds) {
  const auto to_two = [](Editing& e) { e.Threshold("a", 2); };
  EXPECT_EQ(Edited("x := atleast( 3 , a,b,c)", to_two), "x := atleast( 2 , a,b,c)");
  EXPECT_EQ(Edited("x := d | (a & b & c)", to_two), "x := d | atleast(2, a, b, c)");
  EXPECT_EQ(Edited("x := a & # first\n  b &\n  c", to_two),
            "x := atleast(2, a, # first\n  b,\n  c)");
}

TEST(Printer, KeepsLinesAndCommentsOfALongStatement) {
  const std::string text = "x := a & # A\n     b & # B\n     c # C\n";
  EXPECT_EQ(Without(text, "b", true), "x := a & # A\n     # B\n     c # C\n");
  EXPECT_EQ(Without(text, "c", true), "x := a & # A\n     b # B\n# C\n");
  EXPECT_EQ(Without("x := a &\n  b |\n  c\n", "b", true), "x := a |\n  c\n");
}

TEST(Printer, MatchesTheFilesHabits) {
  EXPECT_EQ(Editing("x := a and b\r\n").Negate("a").AddRule("x", {"m", "!n"}).Text(),
            "x := not a and b\r\nx := m and not n\r\n");
  EXPECT_EQ(Editing("\"a\"&\"b\" -> \"c\"").AddRule("valid", {"m", "a"}).Text(),
            "\"a\"&\"b\" -> \"c\"\n\"m\"&\"a\" -> false");
  EXPECT_EQ(Without("x := (a|b)and(c|d)", "a", false), "x := b and(c|d)");
}

TEST(Printer, NewRuleFollowsTheLastOfItsHead) {
  EXPECT_EQ(Editing("x := a\u00A0\n").AddRule("x", {"m"}).Text(), "x := a\u00A0\nx := m\n");
  EXPECT_EQ(Editing("x := y\n  y := a # one\nx := b\n").AddRule("y", {"m"}).Text(),
            "x := y\n  y := a # one\n  y := m\nx := b\n");
  EXPECT_EQ(Editing("inputs a").AddRule("valid", {}, {"a", "m"}).Text(), "inputs a\ntrue -> a | m");
}

TEST(Printer, NewRuleStaysClearOfAnEditOnTheNextLine) {
  EXPECT_EQ(Editing("y := a\na | y\n").AddRule("y", {"m"}).Add("y", 1, Op::kAnd, "n").Text(),
            "y := a\ny := m\n(a | y) & n\n");
}

TEST(Printer, LeavesAnAttributeOpenToOtherValues) {
  EXPECT_EQ(Editing("x := c=red | c=blue\n").Delete("c=red", false).Text(), "x := c=blue\n");
  EXPECT_EQ(Editing("x := a & c=red\n").Delete("c=red", true).Text(), "x := a\n");
}

TEST(Printer, KeepsInputsAndOutputs) {
  EXPECT_EQ(Editing("x := a & y\ny := b\n").Delete("a", true).Delete("y", true).Text(),
            "x := true\ny := b\ninputs a\noutputs x\n");
  EXPECT_EQ(Edited("x := a\nx := b\n", [](Editing& e) { e.DeleteRule(0).DeleteRule(1); }),
            "x := false\n");
  EXPECT_EQ(Edited("y := a\ny -> a\n", [](Editing& e) { e.DeleteRule(1); }), "y := a\ntrue\n");
}

TEST(Printer, QuotesAKeywordThatEndsUpAlone) {
  EXPECT_EQ(Without("a & fixed", "a", true), "\"fixed\"");
}

TEST(Printer, DiffHoldsOnlyTheChangedLines) {
  const auto diff = Editing("a -> b\nb -> c\nc -> a\na -> c\n")
                        .Negate("a")
                        .DeleteRule(1)
                        .AddRule("valid", {"m"}, {"a"})
                        .Diff();
  EXPECT_EQ(diff, (std::vector<Hunk>{{1, {"a -> b", "b -> c"}, {"!a -> b"}}, {5, {}, {"m -> a"}}}));
}

TEST(Printer, DescribesEachKindOfEdit) {
  Editing cup("# Cups\ncup := colour=white & (a | b)\ncup := c\n");
  EXPECT_EQ(cup.Delete("colour=white", true).Description(),
            "2: delete `colour=white` from the rule for cup");
  EXPECT_EQ(cup.Delete("a", true).Description(),
            "2: delete `a` from the rule for cup, taking it as true");
  EXPECT_EQ(cup.Add("a", 1, Op::kOr, "!m").Description(),
            "2: add `or !m` to `a | b` in the rule for cup");
  EXPECT_EQ(cup.Negate("b").Description(), "2: negate `b` in the rule for cup");
  EXPECT_EQ(cup.Replace("c", "m").Description(), "3: replace `c` with `m` in the rule for cup");
  EXPECT_EQ(cup.Threshold("colour=white", 1).Description(),
            "2: change the threshold from all to 1 in the rule for cup");
  EXPECT_EQ(cup.DeleteRule(1).Description(), "3: delete the rule `cup := c`");
  EXPECT_EQ(cup.AddRule("cup", {"m", "n"}).Description(), "3: add the rule `cup := m & n`");
  EXPECT_EQ(Editing("a -> b").Add("a", 0, Op::kAnd, "m").Description(),
            "1: add `m` to the body of the constraint `a -> b`");
}

TEST(Printer, PrintsATheoryFromScratch) {
  const std::string text =
      "inputs spare\ninputs colour in {red, \"dark blue\"}\noutputs x, y\n"
      "fixed x := (a | b) & !(y ^ colour=red)\ny := atleast(2, a, b | \"or\", !c)\nassume a -> b\n";
  EXPECT_EQ(PrintTheory(ParseRules(text)), text);
  EXPECT_EQ(QuoteName("größe.2'"), "größe.2'");
  EXPECT_EQ(QuoteName("say \"a\\b\""), R"("say \"a\\b\"")");
}

}  // namespace
}  // namespace emend
