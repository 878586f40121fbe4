#include "engine/belief/case_solver.h"

#include <algorithm>
#include <utility>

namespace emend {

CaseSolver::CaseSolver(const Theory& unedited, const Theory& theory, const CaseMaker& maker,
                       int max_conflicts, const std::stop_token& stop)
    : theory_(theory),
      maker_(maker),
      max_conflicts_(max_conflicts),
      circuit_(unedited),
      signals_(circuit_.Add(theory)),
      solver_(circuit_.circuit(), stop),
      required_{circuit_.possible()},
      uses_(theory.concepts().size()) {
  for (NodeId id = 0; id < theory.nodes().size(); ++id) {
    const Node& node = theory.node(id);
    const Role role = theory.concepts()[theory.rules()[node.rule].head].role;
    if (node.literal.kind == Literal::Kind::kConcept && role != Role::kAssumptions) {
      uses_[theory.OwnerOf(node.literal.id)].push_back(id);
    }
  }
  for (const ConceptId output : theory.outputs()) uses_[output].clear();
}

Signal CaseSolver::Holds(Literal literal) const {
  if (literal.kind == Literal::Kind::kConstant) return Signal::Constant(!literal.negated);
  const auto& signals = literal.kind == Literal::Kind::kAtom ? circuit_.atoms() : signals_.concepts;
  return signals[literal.id].NegatedIf(literal.negated);
}

// The values of a node's siblings with which the node decides its parent.
void CaseSolver::AddSiblings(NodeId node, Random& random, std::vector<Signal>& conditions) const {
  const NodeId parent = theory_.node(node).parent;
  const Op op = theory_.node(parent).op;
  if (op == Op::kXor) return;
  std::vector<NodeId> siblings(theory_.children(parent).begin(), theory_.children(parent).end());
  const bool is_first = siblings.front() == node;
  std::erase(siblings, node);
  std::size_t true_count =
      op == Op::kAnd || (op == Op::kImplies && !is_first) ? siblings.size() : 0;
  if (op == Op::kAtLeast) {
    random.Shuffle(siblings);
    true_count = theory_.node(parent).threshold - 1;
  }
  for (std::size_t i = 0; i < siblings.size(); ++i) {
    conditions.push_back(Holds(siblings[i]).NegatedIf(i >= true_count));
  }
}

std::vector<Signal> CaseSolver::PathFrom(NodeId node, Random& random) const {
  std::vector<Signal> conditions;
  while (true) {
    for (; theory_.node(node).parent != kNone; node = theory_.node(node).parent) {
      AddSiblings(node, random, conditions);
    }
    const RuleId rule = theory_.node(node).rule;
    const ConceptId head = theory_.rules()[rule].head;
    const Concept& owner = theory_.concepts()[head];
    const Outcome* outcome = owner.role == Role::kOutcome ? &theory_.OutcomeOf(head) : nullptr;
    if (outcome == nullptr || !outcome->collects()) {
      for (const RuleId other : outcome != nullptr ? outcome->ranked : owner.rules) {
        if (other == rule && outcome != nullptr) break;
        if (other == rule) continue;
        conditions.push_back(
            Holds(theory_.rules()[other].root).NegatedIf(!owner.needs_all_rules()));
      }
    }
    if (uses_[head].empty()) return conditions;
    node = uses_[head][random.Below(uses_[head].size())];
  }
}

void CaseSolver::Exclude(const Record& record) {
  required_.push_back(!circuit_.Is(Encode(theory_.vocabulary(), record)));
}

std::optional<Record> CaseSolver::Find(std::vector<Signal> conditions, const Record& near,
                                       Random& random) {
  conditions.push_back(circuit_.usual());
  // A few guesses are often enough, and far quicker than solving.
  constexpr int kGuesses = 3;
  Record guess = near;
  for (int guesses = 0;; ++guesses) {
    const std::vector<Word> values = circuit_.Simulate(Encode(theory_.vocabulary(), guess));
    const auto holds = [&](Signal signal) { return Circuit::Read(values, signal) != 0; };
    if (std::ranges::all_of(conditions, holds) && std::ranges::all_of(required_, holds))
      return guess;
    if (guesses == kGuesses) break;
    const std::vector<Literal> atoms = circuit_.AtomsFor(conditions, values, random);
    if (atoms.empty()) break;
    guess = maker_.Meeting(atoms, std::move(guess), random);
  }
  for (; loaded_ < required_.size(); ++loaded_) solver_.Require(required_[loaded_]);
  circuit_.Prefer(solver_, Encode(theory_.vocabulary(), near));
  if (solver_.Solve(conditions, max_conflicts_) != Satisfiable::kYes) return std::nullopt;
  return maker_.Decode(circuit_.Read(solver_), near, random);
}

}  // namespace emend
