#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "engine/belief/case_maker.h"
#include "engine/logic/case_circuit.h"

namespace emend {

// Finds possible cases with a given property, near a given case. A case that it does not find may
// still exist, since each search has a limited number of conflicts.
class CaseSolver {
 public:
  // The assumptions of `unedited` say which cases are possible. The two theories and the maker
  // share a vocabulary, and `theory` and the maker must outlive the solver.
  CaseSolver(const Theory& unedited, const Theory& theory, const CaseMaker& maker,
             int max_conflicts, const std::stop_token& stop);

  Signal Holds(Literal literal) const;
  Signal Holds(NodeId node) const { return signals_.nodes[node]; }
  // Conditions under which a change of the node reaches an output, along a random path.
  std::vector<Signal> PathFrom(NodeId node, Random& random) const;
  // Holds where another theory gives another label.
  Signal DiffersFrom(const Theory& other) { return circuit_.Differ(theory_, other); }
  // No case with the same atoms is found from now on.
  void Exclude(const Record& record);

  std::optional<Record> Find(std::vector<Signal> conditions, const Record& near, Random& random);
  std::size_t size() const { return circuit_.circuit().size(); }

 private:
  void AddSiblings(NodeId node, Random& random, std::vector<Signal>& conditions) const;

  const Theory& theory_;
  const CaseMaker& maker_;
  int max_conflicts_;
  CaseCircuit circuit_;
  CaseCircuit::Signals signals_;
  Solver solver_;
  std::vector<Signal> required_;  // Of every case that is found.
  std::size_t loaded_ = 0;        // The solver has so many of those.
  std::vector<std::vector<NodeId>>
      uses_;  // By concept: the leaves that use it. None for an output.
};

}  // namespace emend
