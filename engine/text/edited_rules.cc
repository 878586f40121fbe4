#include "engine/text/edited_rules.h"

#include <algorithm>
#include <iterator>

#include "engine/text/draft.h"

namespace emend {

SortedEdits::SortedEdits(const Theory& theory, const Revision& revision)
    : deleted_(theory.rules().size()) {
  for (const Edit& edit : revision) {
    if (edit.kind == EditKind::kDeleteRule) {
      deleted_.Set(edit.place);
    } else {
      (edit.kind == EditKind::kAddRule ? new_rules_ : of_nodes_).push_back(&edit);
    }
  }
  std::ranges::stable_sort(of_nodes_, {}, &Edit::place);
  std::ranges::stable_sort(new_rules_, {}, &Edit::place);
}

SortedEdits::Edits SortedEdits::Between(Edits edits, std::uint32_t first, std::uint32_t last) {
  return {std::ranges::lower_bound(edits, first, {}, &Edit::place),
          std::ranges::upper_bound(edits, last, {}, &Edit::place)};
}

EditedRules::EditedRules(const Manuscript& manuscript, const SortedEdits& edits)
    : gone(manuscript.theory.rules().size()),
      mentioned_atoms(manuscript.theory.vocabulary().size()),
      used_concepts(manuscript.theory.concepts().size()) {
  const Theory& theory = manuscript.theory;
  for (RuleId id = 0; id < theory.rules().size(); ++id) {
    const Rule& rule = theory.rules()[id];
    if (edits.Deletes(id)) {
      gone.Set(id);
    } else if (const auto inside = edits.Inside(rule); !inside.empty()) {
      EditRule(manuscript, id, inside);
    } else {
      const bool uses = theory.concepts()[rule.head].role != Role::kAssumptions;
      for (NodeId node = rule.first; node <= rule.root; ++node) {
        Mention(theory.node(node).literal, uses);
      }
    }
  }
  for (ConceptId head = 0; head < theory.concepts().size(); ++head) {
    for (const Edit* edit : edits.NewRulesOf(head)) {
      for (const Literal literal : edit->body) Mention(literal);
      for (const Literal literal : edit->conclusions) Mention(literal);
    }
  }
}

void EditedRules::EditRule(const Manuscript& manuscript, RuleId id, SortedEdits::Edits edits) {
  const Theory& theory = manuscript.theory;
  const Rule& rule = theory.rules()[id];
  const std::vector<NodePlan> plans = PlanRule(theory, manuscript.layout, rule, edits);
  if (plans.back().AsConstant() == theory.concepts()[rule.head].needs_all_rules()) {
    gone.Set(id);
    return;
  }
  std::ranges::move(PatchFormula(manuscript, rule, plans), std::back_inserter(patches));
  for (std::vector<NodeId> written = {rule.root}; !written.empty();) {
    const NodeId node = written.back();
    written.pop_back();
    const NodePlan& plan = plans[node - rule.first];
    for (const Literal literal : plan.joined) Mention(literal);
    if (plan.lone) {
      Mention(*plan.lone);
      continue;
    }
    for (const Literal literal : plan.added) Mention(literal);
    std::ranges::copy(theory.children(node), std::back_inserter(written));
  }
}

void EditedRules::Mention(Literal literal, bool uses) {
  if (literal.kind == Literal::Kind::kAtom) mentioned_atoms.Set(literal.id);
  if (literal.kind == Literal::Kind::kConcept && uses) used_concepts.Set(literal.id);
}

bool EditedRules::LosesAllRules(const Theory& theory, const SortedEdits& edits,
                                ConceptId id) const {
  const std::vector<RuleId>& rules = theory.concepts()[id].rules;
  return edits.NewRulesOf(id).empty() &&
         std::ranges::all_of(rules, [&](RuleId rule) { return gone[rule]; });
}

bool EditedRules::OutputsGoWithoutSaying(const Theory& theory) const {
  return theory.Find(Role::kConstraints) || HasDefaultOutputs(theory, used_concepts);
}

}  // namespace emend
