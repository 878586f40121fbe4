#include "engine/logic/solver.h"

#include <cadical.hpp>
#include <initializer_list>
#include <mutex>
#include <utility>
#include <vector>

namespace emend {
namespace {

// CaDiCaL's constructor writes process-wide tables of options and reports. It also reads options
// from CADICAL_* variables, which would change the questions, so those are put back.
std::unique_ptr<CaDiCaL::Solver> NewCadical() {
  static std::mutex construction;
  const std::lock_guard lock(construction);
  auto solver = std::make_unique<CaDiCaL::Solver>();
  solver->configure("default");
  solver->set("quiet", 1);
  solver->set("profile", 0);  // It would ask the kernel for the time several times in each call.
  return solver;
}

}  // namespace

class Solver::Backend : public CaDiCaL::Terminator {
 public:
  Backend(const Circuit& circuit, std::stop_token stop)
      : circuit_(circuit), stop_(std::move(stop)), sat_(NewCadical()) {
    sat_->set("phase", 0);
    sat_->set("lucky", 0);  // It would ignore the preferred values.
    sat_->set("elim", 0);   // Later calls would keep restoring what it removes.
    sat_->connect_terminator(this);
  }

  bool terminate() override { return stop_.stop_requested(); }

  void Require(Signal signal) {
    Load(signal);
    AddClause({LiteralOf(signal)});
  }

  void Prefer(Signal signal) {
    Grow();
    preferred_[signal.gate()] = !signal.negated();
    if (variables_[signal.gate()] != 0) sat_->phase(LiteralOf(signal));
  }

  Satisfiable Solve(std::span<const Signal> assumptions, int max_conflicts) {
    Grow();
    for (const Signal signal : assumptions) Load(signal);
    if (stop_.stop_requested()) return Satisfiable::kUndecided;
    for (const Signal signal : assumptions) sat_->assume(LiteralOf(signal));
    sat_->limit("conflicts", max_conflicts);
    constexpr int kSatisfiable = 10;
    constexpr int kUnsatisfiable = 20;
    const int status = sat_->solve();
    if (status == kSatisfiable) return Satisfiable::kYes;
    return status == kUnsatisfiable ? Satisfiable::kNo : Satisfiable::kUndecided;
  }

  bool Value(Signal signal) const {
    const int variable = variables_[signal.gate()];
    const bool value = variable == 0 ? preferred_[signal.gate()] : sat_->val(variable) > 0;
    return value != signal.negated();
  }

 private:
  void Grow() {
    variables_.resize(circuit_.size());
    preferred_.resize(circuit_.size());
  }

  int LiteralOf(Signal signal) const {
    return signal.negated() ? -variables_[signal.gate()] : variables_[signal.gate()];
  }

  // Defines every gate below the signal that the solver has not seen yet.
  void Load(Signal signal) {
    Grow();
    std::vector<std::uint32_t> pending;
    const auto reach = [&](std::uint32_t gate) {
      if (variables_[gate] != 0) return;
      variables_[gate] = ++variable_count_;
      pending.push_back(gate);
    };
    reach(signal.gate());
    // A stopped solver never answers again, so it may be left half loaded.
    while (!pending.empty() && !stop_.stop_requested()) {
      const std::uint32_t gate = pending.back();
      pending.pop_back();
      for (const Signal operand : circuit_.operands(gate)) reach(operand.gate());
      Define(gate);
      if (preferred_[gate]) sat_->phase(variables_[gate]);
    }
  }

  void Define(std::uint32_t gate) {
    const int output = variables_[gate];
    switch (circuit_.kind(gate)) {
      case Circuit::Kind::kFalse:
        return AddClause({-output});
      case Circuit::Kind::kVariable:
        sat_->reserve(output);
        return sat_->phase(preferred_[gate] ? output : -output);
      case Circuit::Kind::kAnd:
        return DefineAnd(output, circuit_.operands(gate));
      case Circuit::Kind::kXor:
        return DefineXor(output, circuit_.operands(gate));
    }
  }

  void DefineAnd(int output, std::span<const Signal> operands) {
    for (const Signal operand : operands) AddClause({-output, LiteralOf(operand)});
    for (const Signal operand : operands) sat_->add(-LiteralOf(operand));
    AddClause({output});
  }

  void DefineXor(int output, std::span<const Signal> operands) {
    int a = LiteralOf(operands.front());
    for (std::size_t i = 1; i < operands.size(); ++i) {
      const int b = LiteralOf(operands[i]);
      const int sum = i + 1 == operands.size() ? output : ++variable_count_;
      AddClause({-sum, a, b});
      AddClause({-sum, -a, -b});
      AddClause({sum, -a, b});
      AddClause({sum, a, -b});
      a = sum;
    }
  }

  void AddClause(std::initializer_list<int> literals) {
    for (const int literal : literals) sat_->add(literal);
    sat_->add(0);
  }

  const Circuit& circuit_;
  std::stop_token stop_;
  std::unique_ptr<CaDiCaL::Solver> sat_;
  std::vector<int> variables_;  // By gate; 0 until it is loaded.
  std::vector<bool> preferred_;
  int variable_count_ = 0;
};

Solver::Solver(const Circuit& circuit, std::stop_token stop)
    : backend_(std::make_unique<Backend>(circuit, std::move(stop))) {}

Solver::~Solver() = default;

void Solver::Require(Signal signal) { backend_->Require(signal); }

void Solver::Prefer(Signal signal) { backend_->Prefer(signal); }

Satisfiable Solver::Solve(std::span<const Signal> assumptions, int max_conflicts) {
  return backend_->Solve(assumptions, max_conflicts);
}

bool Solver::Value(Signal signal) const { return backend_->Value(signal); }

}  // namespace emend
