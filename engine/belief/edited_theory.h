#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "engine/belief/sites.h"
#include "engine/model/change.h"

namespace emend {

// A theory with some edits made, and what it takes to make one more.
class EditedTheory {
 public:
  // The prior must outlive it.
  EditedTheory(const EditPrior& prior, Revision edits);

  const EditPrior& prior() const { return *prior_; }
  const Revision& edits() const { return edits_; }
  const Theory& theory() const { return theory_; }
  // Where a node or a rule of the unedited theory is now, or kNone if it is gone.
  NodeId NodeFor(NodeId unedited) const { return nodes_[unedited]; }
  RuleId RuleFor(RuleId unedited) const;
  // The rule that would follow one with this value, if that were put before an unedited rule. It is
  // kNone at the end.
  RuleId RuleAfter(ConceptId owner, RuleId unedited, const Value& value) const;

  bool IsEdited(RuleId unedited) const {
    return marks_[prior_->theory().rules()[unedited].root] != 0;
  }
  // Whether an edit at this site can be made beside the others.
  bool IsOpen(const Site& site) const;
  // The same for an edit with these conditions.
  bool Admits(const Site& site, const Conjunction& body) const;
  // The concepts that depend on this one, in the order of evaluation.
  const std::vector<ConceptId>& Dependents(ConceptId id) const;

  // Says which literals may be written at a site: none that makes a cycle, repeats a neighbour or,
  // in a table, belongs in a cell that is taken.
  class Filter {
   public:
    Filter(const EditedTheory& edited, const Site& site);
    bool Admits(Literal literal) const {
      if (literal.kind == Literal::Kind::kAtom) return !atoms_[literal.id];
      return !concepts_[literal.id];
    }

   private:
    void Exclude(const EditedTheory& edited, Literal neighbour);

    BitSet atoms_;
    BitSet concepts_;
  };

 private:
  enum Mark : std::uint8_t {
    kRewritten = 1,
    kHasEditsBelow = 2,
    kJoined = 4,
    kWrappedByAnd = 8,
    kWrappedByOr = 16,
    kExtended = 32,
    kRuleChanged = 64,  // At the root: the rule has another value.
    kRuleMoved = 128,
  };

  void MarkEdit(const Edit& edit);

  const EditPrior* prior_;
  Revision edits_;
  Theory theory_;
  std::vector<NodeId> nodes_;
  std::vector<std::uint8_t> marks_;  // By unedited node.
  std::vector<std::vector<ConceptId>> users_;
  mutable std::map<ConceptId, std::vector<ConceptId>> dependents_;
};

}  // namespace emend
