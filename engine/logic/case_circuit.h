#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/logic/circuit.h"
#include "engine/logic/encoding.h"
#include "engine/logic/solver.h"
#include "engine/model/domain.h"
#include "engine/model/random.h"
#include "engine/model/theory.h"

namespace emend {

// A circuit whose variables are the atoms of a case, for reasoning about theories that share a
// vocabulary.
class CaseCircuit {
 public:
  // The theory's inputs and assumptions say which cases are possible.
  explicit CaseCircuit(const Theory& theory);

  Circuit& circuit() { return circuit_; }
  const Circuit& circuit() const { return circuit_; }
  const std::vector<Signal>& atoms() const { return atoms_; }
  // Some record has these atoms, and it breaks no assumption.
  Signal possible() const { return possible_; }
  // Besides, every listed attribute has one of its values, as in a case that emend makes up.
  Signal usual() const { return usual_; }

  // Narrows the possible cases to those that another theory's assumptions allow too.
  void Assume(const Theory& theory);

  struct Signals {
    std::vector<Signal> nodes;
    std::vector<Signal> concepts;
  };
  Signals Add(const Theory& theory);
  // Holds wherever two theories with the same outputs give different labels. It may hold in a few
  // other cases too, such as where different values make the same sum.
  Signal Differ(const Theory& first, const Theory& second);
  // Holds in this case alone.
  Signal Is(const Case& input);

  // The value of every gate in a case, for Circuit::Read.
  std::vector<Word> Simulate(const Case& input) const;
  // Makes the solver look near this case first.
  void Prefer(Solver& solver, const Case& input) const;
  // Atoms, negated or not, that would make these conditions hold, given what Simulate says of a
  // case. Where there are several ways it takes one at random. It is a guess, which may break
  // others.
  std::vector<Literal> AtomsFor(std::vector<Signal> conditions, std::span<const Word> values,
                                Random& random) const;
  // After a solver that required `possible` has found a model.
  Case Read(const Solver& solver) const;

 private:
  // The regions of a number. Element k of `reaches` says that the value is in region k or later.
  struct Ladder {
    std::vector<Signal> reaches;
    std::vector<std::pair<AtomId, Partition::Run>> runs;
  };

  void Restrict(const Vocabulary& vocabulary);
  Signal AnyOf(std::span<const Signal> operands);
  void AddValues(const Theory& theory, const Outcome& outcome, Signals& signals);

  Circuit circuit_;
  std::vector<Signal> atoms_;
  std::vector<Ladder> ladders_;
  Signal possible_;
  Signal usual_;
};

}  // namespace emend
