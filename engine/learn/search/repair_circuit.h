#pragma once

#include <map>
#include <vector>

#include "engine/learn/search/edit_space.h"
#include "engine/logic/circuit.h"
#include "engine/logic/sample.h"
#include "engine/logic/solver.h"

namespace emend {

// A circuit whose variables choose further edits to a sketch.
//
// An edit that needs no literal has a selector of its own. A selector for every pair of a place and
// a literal would be too many, so those edits share a few slots, each of which chooses one place
// and its literals. Every labelled case adds a copy of the theory with constant inputs.
class RepairCircuit {
 public:
  // Only the sketch's `open_rules` are edited, and only `open_concepts` get new rules.
  RepairCircuit(const Sketch& sketch, const BitSet& open_rules,
                const std::vector<ConceptId>& open_concepts, int max_cost, std::size_t slot_count);

  const Circuit& circuit() const { return circuit_; }
  // Holds if the choice is a legal set of edits.
  Signal legal() const { return legal_; }
  // For a cost up to the maximum.
  Signal CostsAtMost(int cost) const;
  // Holds if the edited theory gives this case its label.
  Signal Fits(const Sample& sample, std::size_t lane);

  // The sketch's edits and the chosen ones.
  Revision Read(const Solver& solver) const;

 private:
  struct Choice {
    Edit edit;
    Signal chosen;
  };
  struct Place {
    Socket socket;
    std::vector<Signal> chosen;  // By slot.
  };
  struct Site {
    std::vector<Choice> plain;
    std::vector<Place> places;
  };
  struct Slot {
    std::vector<Signal> literals;  // As in EditSpace::literals.
    std::vector<Signal> heads;     // By open concept: the slot is a new rule for it.
    std::map<ConceptId, std::vector<Signal>> places;  // All of them, by the concept they change.
  };
  struct CaseSignals;

  void AddSite(NodeId node, std::vector<Signal>& rule_edits);
  void ConstrainSlot(std::size_t slot);
  Signal Uses(const Slot& user, const Slot& used);
  void ForbidCycles();
  void RequireAtMostOne(const std::vector<Signal>& signals);
  void Charge(Signal signal, int cost) { charges_.insert(charges_.end(), cost, signal); }
  Signal EncodeNode(NodeId node, const CaseSignals& signals);
  Signal EncodeOwnGate(NodeId node, const CaseSignals& signals);
  Signal EncodeConcept(ConceptId id, CaseSignals& signals);

  const Sketch& sketch_;
  std::vector<ConceptId> open_concepts_;
  Circuit circuit_;
  std::vector<Site> sites_;  // By node of the sketch.
  std::vector<Slot> slots_;
  std::vector<Signal> conditions_;
  std::vector<Signal> charges_;  // Each counts 1.
  std::vector<Signal> costs_more_than_;
  Signal legal_;
};

}  // namespace emend
