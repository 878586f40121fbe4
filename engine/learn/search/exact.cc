#include "engine/learn/search/exact.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "engine/learn/search/repair_circuit.h"
#include "engine/learn/search/scorecard.h"

namespace emend {
namespace {

constexpr std::size_t kMaxOpenNodes = 250;
constexpr std::size_t kMaxOpenConcepts = 40;
constexpr std::size_t kMaxSlots = 3;
constexpr std::size_t kMaxSlotLiterals = 5'000;
constexpr int kMaxCost = 10;
// A conflict takes time in step with the circuit's size, so the effort is conflicts times gates.
constexpr std::size_t kQuickEffortPerCall = 2'000'000;
constexpr std::size_t kThoroughEffortPerCall = 15'000'000;
constexpr std::size_t kMaxCalls = 60;
constexpr std::size_t kMaxGates = 60'000;

// How many of the rule's conditions stand between it and deciding its concept in a case. Only
// counts through conjunctions and disjunctions are exact.
int Distance(const Theory& theory, const Rule& rule, const Values& values, Word lane) {
  const auto holds = [&](NodeId node) { return (values.nodes[node] & lane) != 0; };
  if (holds(rule.root) != theory.concepts()[rule.head].needs_all_rules()) return 0;
  std::vector<int> to_flip(rule.root - rule.first + 1, 1);
  for (NodeId node = rule.first; node <= rule.root; ++node) {
    const Op op = theory.node(node).op;
    if (op == Op::kLeaf || theory.children(node).empty()) continue;
    const bool every_decider =
        (op == Op::kAnd && !holds(node)) || ((op == Op::kOr || op == Op::kImplies) && holds(node));
    int all = 0;
    int any = std::numeric_limits<int>::max();
    for (const NodeId child : theory.children(node)) {
      const bool is_body = op == Op::kImplies && child == theory.children(node).front();
      if ((holds(child) != is_body) == holds(node)) all += to_flip[child - rule.first];
      any = std::min(any, to_flip[child - rule.first]);
    }
    to_flip[node - rule.first] = every_decider ? all : any;
  }
  return to_flip.back();
}

struct Scope {
  BitSet rules;
  std::vector<ConceptId> concepts;
  bool whole = true;
};

// Everything, if that is little. Or else, of what a wrong output depends on, the rules nearest to
// deciding a wrong case.
Scope ChooseScope(const Theory& theory, const Sample& sample) {
  Scope scope{BitSet(theory.rules().size())};
  if (theory.nodes().size() <= kMaxOpenNodes) {
    scope.rules = BitSet(theory.rules().size(), true);
    scope.concepts = theory.order();
    std::erase(scope.concepts, theory.Find(Role::kAssumptions).value_or(kNone));
    return scope;
  }
  constexpr std::size_t kWrongCases = 8;
  const Scorecard score(theory, sample);
  const std::vector<std::uint32_t> lanes = sample.Misfits(theory, kWrongCases);
  scope.whole = false;
  scope.concepts = score.Suspects();
  std::vector<std::pair<int, RuleId>> nearest;
  for (const ConceptId id : scope.concepts) {
    for (const RuleId rule : theory.concepts()[id].rules) {
      int distance = 0;
      int least = std::numeric_limits<int>::max();
      for (const std::uint32_t lane : lanes) {
        const int own = Distance(theory, theory.rules()[rule], score.values(lane / kWordBits),
                                 Word{1} << (lane % kWordBits));
        distance += own;
        least = std::min(least, own);
      }
      nearest.emplace_back(least == 0 ? 0 : distance + least * lanes.size(), rule);
    }
  }
  std::ranges::sort(nearest);
  std::size_t nodes = 0;
  for (const auto& [distance, id] : nearest) {
    const std::size_t size = theory.rules()[id].root - theory.rules()[id].first + 1;
    if (nodes + size > kMaxOpenNodes) continue;
    nodes += size;
    scope.rules.Set(id);
  }
  scope.concepts.resize(std::min(scope.concepts.size(), kMaxOpenConcepts));
  return scope;
}

// Raises the bound on the cost from 1. A case joins the circuit only once a model gets it wrong.
// The proof in the result covers only the scope, and repairs that fit in this many slots.
Completion Solve(const Sketch& sketch, const Sample& sample, const Scope& scope, int max_cost,
                 std::size_t slots, Rigour rigour, const std::stop_token& stop) {
  if (stop.stop_requested()) return {};
  RepairCircuit repairs(sketch, scope.rules, scope.concepts, max_cost, slots);
  Solver solver(repairs.circuit(), stop);
  solver.Require(repairs.legal());
  const std::size_t effort =
      rigour == Rigour::kQuick ? kQuickEffortPerCall : kThoroughEffortPerCall;
  std::vector<std::uint32_t> wrong = sample.Misfits(sketch.theory(), 1);
  int cost = 1;
  for (std::size_t call = 0; call < kMaxCalls && repairs.circuit().size() < kMaxGates; ++call) {
    if (!wrong.empty()) solver.Require(repairs.Fits(sample, wrong.back()));
    wrong.clear();
    const Signal bound = repairs.CostsAtMost(cost);
    const Satisfiable verdict = solver.Solve({&bound, 1}, effort / repairs.circuit().size());
    if (verdict == Satisfiable::kUndecided) break;
    if (verdict == Satisfiable::kNo) {
      if (++cost > max_cost) return {std::nullopt, true};
      continue;
    }
    Revision revision = repairs.Read(solver);
    wrong = sample.Misfits(Apply(sketch.space().theory(), revision));
    if (wrong.empty()) return {std::move(revision), true};
  }
  return {};
}

}  // namespace

// Edits without a literal are tried alone first, since slots make the solver's task far harder.
Completion CompleteExactly(const Sketch& sketch, const Sample& sample, int max_cost, Rigour rigour,
                           const std::stop_token& stop) {
  if (sample.Misfits(sketch.theory(), 1).empty()) return {sketch.revision(), true};
  if (max_cost < 1) return {std::nullopt, true};
  const EditSpace& space = sketch.space();
  const auto added_cost = [&](const Revision& revision) {
    return space.Cost(revision) - space.Cost(sketch.revision());
  };
  const Scope scope = ChooseScope(sketch.theory(), sample);
  Completion best = Solve(sketch, sample, scope, std::min(max_cost, kMaxCost), 0, rigour, stop);
  if (best.revision) max_cost = added_cost(*best.revision) - 1;

  std::size_t slots = std::min<std::size_t>(max_cost / EditSpace::kLiteralCost, kMaxSlots);
  if (space.literals().size() > kMaxSlotLiterals) slots = 0;
  if (slots > 0) {
    Completion wider =
        Solve(sketch, sample, scope, std::min(max_cost, kMaxCost), slots, rigour, stop);
    best.proved = wider.proved;
    if (wider.revision) {
      best.revision = std::move(wider.revision);
      max_cost = added_cost(*best.revision) - 1;
    }
  }
  best.proved &= scope.whole && std::cmp_less_equal(max_cost / EditSpace::kLiteralCost, slots);
  return best;
}

}  // namespace emend
