#include "engine/logic/compare.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/logic/case_circuit.h"

namespace emend {
namespace {

std::vector<Signal> OutputsByName(CaseCircuit& cases, const Theory& theory) {
  const std::vector<Signal> outputs = cases.AddOutputs(theory);
  const std::vector<std::string> names = theory.OutputNames();
  std::vector<std::size_t> order(outputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) { return names[a] < names[b]; });
  std::vector<Signal> sorted;
  sorted.reserve(order.size());
  for (const std::size_t i : order) sorted.push_back(outputs[i]);
  return sorted;
}

Comparison CompareOn(CaseCircuit& cases, const Theory& first, const Theory& second,
                     std::stop_token stop, int max_conflicts) {
  const std::vector<Signal> first_outputs = OutputsByName(cases, first);
  const Signal differ = cases.Differ(first_outputs, OutputsByName(cases, second));
  if (differ == Signal::Constant(false)) return {Comparison::Verdict::kEquivalent, {}};
  Solver solver(cases.circuit(), std::move(stop));
  solver.Require(cases.possible());
  solver.Require(differ);
  switch (solver.Solve({}, max_conflicts)) {
    case Satisfiable::kYes:
      return {Comparison::Verdict::kDifferent, cases.Read(solver)};
    case Satisfiable::kNo:
      return {Comparison::Verdict::kEquivalent, {}};
    default:
      return {};
  }
}

}  // namespace

Comparison Compare(const Theory& first, const Theory& second, std::stop_token stop,
                   int max_conflicts) {
  return CompareWithin(first, first, second, std::move(stop), max_conflicts);
}

Comparison CompareWithin(const Theory& bounds, const Theory& first, const Theory& second,
                         std::stop_token stop, int max_conflicts) {
  CaseCircuit cases(bounds);
  return CompareOn(cases, first, second, std::move(stop), max_conflicts);
}

Comparison CompareWhereBothApply(const Theory& first, const Theory& second) {
  CaseCircuit cases(first);
  cases.Assume(second);
  return CompareOn(cases, first, second, {}, Solver::kNoLimit);
}

bool ShareACase(const Theory& first, const Theory& second) {
  constexpr int kMaxConflicts = 10'000;
  if (!first.Find(Role::kAssumptions) && !second.Find(Role::kAssumptions)) return true;
  CaseCircuit cases(first);
  cases.Assume(second);
  Solver solver(cases.circuit());
  solver.Require(cases.possible());
  return solver.Solve({}, kMaxConflicts) != Satisfiable::kNo;
}

}  // namespace emend
