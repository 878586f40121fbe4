#include "engine/text/formula_patcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/text/unicode.h"

namespace emend {
namespace {

// Whether two characters side by side would be read as one token, as in `a andb` or `\+(`.
bool RunTogether(char left, char right) {
  const auto in_word = [](unsigned char c) { return c >= 0x80 || c == '_' || IsLetterOrDigit(c); };
  if (left == '+') return right == '(';
  if (left == '-' && right == '\\') return true;
  return (in_word(left) || left == '.' || left == '\'' || left == '-') && in_word(right);
}

// Moves forward through a text, keeping or skipping it, and collects the changes as patches.
class Cursor {
 public:
  Cursor(std::string_view text, Offset at)
      : text_(text), at_(at), last_(at > StartOfText(text) ? text[at - 1] : ' ') {}

  void KeepTo(Offset end) {
    if (end <= at_) return;
    if (IsPatching() && RunTogether(last_, text_[at_])) Insert(" ");
    at_ = end;
    last_ = text_[end - 1];
  }

  void SkipTo(Offset end) {
    if (end > at_) at_ = Current().span.end = end;
  }

  void Insert(std::string_view text) {
    if (text.empty()) return;
    Current().text.append(RunTogether(last_, text.front()) ? " " : "").append(text);
    last_ = text.back();
  }

  Patches Finish() && { return std::move(patches_); }

 private:
  bool IsPatching() const { return !patches_.empty() && patches_.back().span.end == at_; }

  Patch& Current() {
    if (!IsPatching()) patches_.push_back({{at_, at_}});
    return patches_.back();
  }

  std::string_view text_;
  Offset at_;
  char last_;
  Patches patches_;
};

// Walks the changed nodes in the order of their text.
class FormulaPatcher {
 public:
  FormulaPatcher(const Manuscript& manuscript, const Rule& rule, std::span<const NodePlan> plans)
      : text_(manuscript.text),
        theory_(manuscript.theory),
        places_(manuscript.layout.nodes),
        speller_(manuscript.speller),
        rule_(rule),
        plans_(plans),
        cursor_(text_, places_[rule.root].outer.begin) {}

  Patches Run() && {
    if (places_[rule_.root].outer.empty()) cursor_.Insert(" :- ");  // A Prolog fact gets a body.
    Enter(rule_.root, Precedence::kImplies);
    while (!path_.empty()) {
      Visit& top = path_.back();
      const auto children = theory_.children(top.id);
      if (PlanOf(top.id).lone || top.next == children.size()) {
        Leave(top);
        path_.pop_back();
      } else if (const std::size_t index = top.next++; !PlanOf(children[index]).dropped) {
        MoveToChild(top, index);
        Enter(children[index], NeededUnder(PlanOf(top.id).op));
      }
    }
    return std::move(cursor_).Finish();
  }

 private:
  struct Visit {
    NodeId id;
    bool bracketed;  // For the sake of its parent.
    std::size_t next = 0;
    std::optional<std::size_t> last_kept;
  };

  const NodePlan& PlanOf(NodeId id) const { return plans_[id - rule_.first]; }
  Span ChildSpan(NodeId id, std::size_t index) const {
    return places_[theory_.children(id)[index]].outer;
  }
  // Between a child and the next.
  Span GapAfter(NodeId id, std::size_t index) const {
    return {ChildSpan(id, index).end, ChildSpan(id, index + 1).begin};
  }
  bool GainsThreshold(NodeId id) const { return PlanOf(id).op != theory_.node(id).op; }
  // `->` cannot stand in brackets, so there it becomes `!(body) | head`.
  bool LosesArrow(NodeId id) const {
    return PlanOf(id).op == Op::kImplies && PlanOf(id).gains_brackets;
  }

  void Enter(NodeId id, Precedence needed) {
    const NodePlan& plan = PlanOf(id);
    const NodePlace& place = places_[id];
    if (!plan.changed) return cursor_.KeepTo(place.outer.end);
    path_.push_back({id, plan.precedence < needed});
    if (path_.back().bracketed) cursor_.Insert("(");
    if (plan.negated) cursor_.Insert(speller_.style().not_before);
    if (plan.gains_brackets) cursor_.Insert("(");
    if (plan.lone) return WriteLone(id);
    if (plan.loses_brackets) cursor_.SkipTo(place.inner.begin);
    if (plan.op == Op::kAtLeast) WriteThreshold(id);
    if (LosesArrow(id)) cursor_.Insert("!(");
    cursor_.KeepTo(ChildSpan(id, 0).begin);
  }

  void WriteLone(NodeId id) {
    const Node& node = theory_.node(id);
    const Literal literal = *PlanOf(id).lone;
    const Span span = node.op == Op::kLeaf ? places_[id].inner : places_[id].outer;
    if (node.op == Op::kLeaf && literal == node.literal && !span.empty()) return;
    cursor_.KeepTo(span.begin);
    cursor_.Insert(speller_.Spell(literal));
    cursor_.SkipTo(span.end);
  }

  void WriteThreshold(NodeId id) {
    const std::uint32_t threshold = PlanOf(id).threshold;
    if (GainsThreshold(id)) {
      cursor_.Insert(fmt::format("atleast({}, ", threshold));
    } else if (threshold != theory_.node(id).threshold) {
      cursor_.KeepTo(places_[id].word.begin);
      cursor_.Insert(std::to_string(threshold));
      cursor_.SkipTo(places_[id].word.end);
    }
  }

  // Of the gaps between two kept children one stays: the first if it breaks the line, or the last.
  void MoveToChild(Visit& visit, std::size_t index) {
    if (visit.last_kept) {
      Span gap = GapAfter(visit.id, *visit.last_kept);
      if (gap.In(text_).find('\n') == std::string_view::npos) gap = GapAfter(visit.id, index - 1);
      cursor_.SkipTo(gap.begin);
      WriteGap(visit.id, gap);
    }
    cursor_.SkipTo(ChildSpan(visit.id, index).begin);
    visit.last_kept = index;
  }

  void WriteGap(NodeId id, Span gap) {
    if (LosesArrow(id)) return cursor_.Insert(") | ");
    if (!GainsThreshold(id)) return cursor_.KeepTo(gap.end);
    const std::size_t line_break = gap.In(text_).rfind('\n');
    if (line_break == std::string_view::npos) return cursor_.Insert(", ");
    const Offset next_line = gap.begin + line_break + 1;
    cursor_.Insert(",");
    cursor_.SkipTo(next_line - (text_[next_line - 2] == '\r' ? 2 : 1));
    cursor_.KeepTo(text_.find_first_not_of(" \t", next_line));
  }

  void Leave(const Visit& visit) {
    const NodePlan& plan = PlanOf(visit.id);
    const NodePlace& place = places_[visit.id];
    if (!plan.lone) {
      cursor_.SkipTo(ChildSpan(visit.id, visit.next - 1).end);
      if (!plan.added.empty()) {
        if (visit.last_kept) cursor_.Insert(speller_.style().Separator(plan.op));
        cursor_.Insert(speller_.Join(plan.op, plan.added));
      }
      if (GainsThreshold(visit.id)) cursor_.Insert(")");
      if (plan.loses_brackets) cursor_.SkipTo(place.outer.end);
    }
    cursor_.KeepTo(place.outer.end);
    if (plan.gains_brackets) cursor_.Insert(")");
    if (!plan.joined.empty()) {
      cursor_.Insert(speller_.style().Separator(plan.joint));
      cursor_.Insert(speller_.Join(plan.joint, plan.joined));
    }
    if (visit.bracketed) cursor_.Insert(")");
  }

  std::string_view text_;
  const Theory& theory_;
  const std::vector<NodePlace>& places_;
  const Speller& speller_;
  const Rule& rule_;
  std::span<const NodePlan> plans_;
  Cursor cursor_;
  std::vector<Visit> path_;
};

}  // namespace

Patches PatchFormula(const Manuscript& manuscript, const Rule& rule,
                     std::span<const NodePlan> plans) {
  return FormulaPatcher(manuscript, rule, plans).Run();
}

}  // namespace emend
