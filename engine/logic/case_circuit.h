#pragma once

#include <span>
#include <vector>

#include "engine/logic/circuit.h"
#include "engine/logic/solver.h"
#include "engine/logic/theory.h"

namespace emend {

// The signal of a gate node, given those of its children.
Signal EncodeGate(Circuit& circuit, Op op, std::uint32_t threshold,
                  std::span<const Signal> children);

// A circuit whose variables are the atoms of a case, for comparing theories over one vocabulary.
class CaseCircuit {
 public:
  // The theory's attributes and assumptions say which cases are possible.
  explicit CaseCircuit(const Theory& theory);

  Circuit& circuit() { return circuit_; }
  const Circuit& circuit() const { return circuit_; }
  const std::vector<Signal>& atoms() const { return atoms_; }
  Signal possible() const { return possible_; }

  // Narrows the possible cases to those that another theory's assumptions allow too.
  void Assume(const Theory& theory);
  // A signal for each output.
  std::vector<Signal> AddOutputs(const Theory& theory);
  Signal Differ(std::span<const Signal> outputs, std::span<const Signal> other_outputs);
  // Holds in this case alone.
  Signal Is(const Case& input);

  void Prefer(Solver& solver, const Case& input) const;
  Case Read(const Solver& solver) const;

 private:
  std::vector<Signal> AddConcepts(const Theory& theory);
  Signal AnyOf(std::span<const Signal> operands);

  Circuit circuit_;
  std::vector<Signal> atoms_;
  Signal possible_;
};

}  // namespace emend
