#include "engine/logic/case_circuit.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/model/domain.h"
#include "engine/model/random.h"

namespace emend {
namespace {

Signal EncodeGate(Circuit& circuit, const Node& node, std::span<const Signal> children) {
  switch (node.op) {
    case Op::kNot:
      return !children[0];
    case Op::kAnd:
      return circuit.And(children);
    case Op::kXor:
      return circuit.Xor(children);
    case Op::kAtLeast:
      return circuit.AtLeast(node.threshold, children);
    case Op::kImplies:
      return circuit.Or(!children[0], children[1]);
    default:
      return circuit.Or(children);
  }
}

// Signals by what they say of an output: a value, and a count or a position in a list.
using Features = std::map<std::pair<Value, std::uint32_t>, Signal>;

Signal AnyDiffers(Circuit& circuit, Features first, Features second) {
  for (const auto& [key, signal] : second) first.try_emplace(key, kFalse);
  std::vector<Signal> differences;
  for (const auto& [key, signal] : first) {
    if (signal != second[key]) differences.push_back(circuit.Xor(signal, second[key]));
  }
  return circuit.Or(differences);
}

Features ValuesOf(const Theory& theory, ConceptId output, std::span<const Signal> concepts) {
  if (theory.concepts()[output].role != Role::kOutcome) {
    return {{{Value::Of(true), 1}, concepts[output]}, {{Value::Of(false), 1}, !concepts[output]}};
  }
  Features features;
  for (const auto& [key, id] : theory.OutcomeOf(output).values) features[key] = concepts[id];
  return features;
}

// For each rule of an outcome, in order of precedence: when it holds, and what it gives.
using Hits = std::vector<std::pair<Signal, Value>>;

Hits SignalsOfRules(const Theory& theory, const Outcome& outcome, std::span<const Signal> nodes) {
  Hits hits;
  for (const RuleId rule : outcome.ranked) {
    hits.emplace_back(nodes[theory.rules()[rule].root], theory.rules()[rule].value);
  }
  return hits;
}

Features PositionsOf(Circuit& circuit, const Hits& hits) {
  Features features;
  std::vector<Signal> length = {kTrue};  // Element k says that the list so far has k items.
  for (const auto& [holds, value] : hits) {
    length.push_back(kFalse);
    for (std::uint32_t k = length.size() - 1; k > 0; --k) {
      Signal& feature = features[{value, k}];
      feature = circuit.Or(feature, circuit.And(holds, length[k - 1]));
      length[k] = circuit.Select(holds, length[k - 1], length[k]);
    }
    length[0] = circuit.And(!holds, length[0]);
  }
  return features;
}

// Rules that both have at the start or at the end cannot make two lists differ.
Signal ListsDiffer(Circuit& circuit, Hits first, Hits second) {
  while (!first.empty() && !second.empty() && first.back() == second.back()) {
    first.pop_back();
    second.pop_back();
  }
  const auto [first_end, second_end] = std::ranges::mismatch(first, second);
  first.erase(first.begin(), first_end);
  second.erase(second.begin(), second_end);
  Features positions = PositionsOf(circuit, first);
  return AnyDiffers(circuit, std::move(positions), PositionsOf(circuit, second));
}

const Outcome* CollectingOutcome(const Theory& theory, ConceptId id) {
  const bool collects =
      theory.concepts()[id].role == Role::kOutcome && theory.OutcomeOf(id).collects();
  return collects ? &theory.OutcomeOf(id) : nullptr;
}

}  // namespace

CaseCircuit::CaseCircuit(const Theory& theory) {
  const Vocabulary& vocabulary = theory.vocabulary();
  for (AtomId atom = 0; atom < vocabulary.size(); ++atom) atoms_.push_back(circuit_.NewVariable());
  Restrict(vocabulary);
  Assume(theory);
}

// Ties the atoms of each input to the regions of its values.
void CaseCircuit::Restrict(const Vocabulary& vocabulary) {
  std::vector<Signal> possible;
  std::vector<Signal> usual;
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const Input& input = vocabulary.inputs()[id];
    if (input.is_flag()) continue;
    const Partition partition = Domain::Of(input).Divide(vocabulary, id);
    if (!partition.ordered) {
      std::vector<Signal> values;
      values.reserve(input.atoms.size());
      for (const AtomId atom : input.atoms) values.push_back(atoms_[atom]);
      possible.push_back(!circuit_.AtLeast(2, values));
      if (partition.regions.size() == values.size()) possible.push_back(circuit_.Or(values));
      if (partition.regions.back().unusual) usual.push_back(circuit_.Or(values));
      continue;
    }
    std::vector<Signal> reaches = {kTrue};
    for (std::size_t k = 1; k <= partition.regions.size(); ++k) {
      reaches.push_back(k < partition.regions.size() ? circuit_.NewVariable() : kFalse);
      possible.push_back(circuit_.Or(!reaches[k], reaches[k - 1]));
      if (partition.regions[k - 1].unusual)
        usual.push_back(circuit_.Or(!reaches[k - 1], reaches[k]));
    }
    Ladder& ladder = ladders_.emplace_back(Ladder{reaches});
    for (std::size_t i = 0; i < input.atoms.size(); ++i) {
      const Partition::Run run = partition.runs[i];
      ladder.runs.emplace_back(input.atoms[i], run);
      const Signal inside = circuit_.And(reaches[run.begin], !reaches[run.end]);
      possible.push_back(!circuit_.Xor(atoms_[input.atoms[i]], inside));
    }
  }
  possible_ = circuit_.And(possible);
  usual_ = circuit_.And(usual);
}

void CaseCircuit::Assume(const Theory& theory) {
  if (const auto assumptions = theory.Find(Role::kAssumptions)) {
    possible_ = circuit_.And(possible_, Add(theory).concepts[*assumptions]);
  }
}

// A long list of rules is cut into groups wherever an operand's own hash says so. Theories that
// differ in one rule then share every group but one, even if that rule was added or deleted.
Signal CaseCircuit::AnyOf(std::span<const Signal> operands) {
  constexpr std::size_t kGroupSize = 16;
  if (operands.size() <= 2 * kGroupSize) return circuit_.Or(operands);
  std::vector<Signal> groups;
  std::size_t start = 0;
  for (std::size_t end = 1; end <= operands.size(); ++end) {
    const bool cut = end > start + 1 && Scramble(operands[end - 1].code()) % kGroupSize == 0;
    if (cut || end == operands.size()) {
      groups.push_back(circuit_.Or(operands.subspan(start, end - start)));
      start = end;
    }
  }
  return AnyOf(groups);
}

CaseCircuit::Signals CaseCircuit::Add(const Theory& theory) {
  Signals added{std::vector<Signal>(theory.nodes().size()),
                std::vector<Signal>(theory.concepts().size())};
  std::vector<Signal>& nodes = added.nodes;
  std::vector<Signal>& concepts = added.concepts;
  std::vector<Signal> children;
  std::vector<Signal> deciders;  // A rule that fires, or a constraint that is violated.
  const auto leaf = [&](Literal literal) {
    if (literal.kind == Literal::Kind::kConstant) return Signal::Constant(!literal.negated);
    const auto& signals = literal.kind == Literal::Kind::kAtom ? atoms_ : concepts;
    return signals[literal.id].NegatedIf(literal.negated);
  };
  for (const ConceptId id : theory.order()) {
    const Concept& owner = theory.concepts()[id];
    if (owner.role == Role::kValue) continue;
    deciders.clear();
    for (const RuleId rule_id : owner.rules) {
      const Rule& rule = theory.rules()[rule_id];
      for (NodeId n = rule.first; n <= rule.root; ++n) {
        const Node& node = theory.node(n);
        children.clear();
        for (const NodeId child : theory.children(n)) children.push_back(nodes[child]);
        nodes[n] = node.op == Op::kLeaf ? leaf(node.literal) : EncodeGate(circuit_, node, children);
      }
      deciders.push_back(nodes[rule.root].NegatedIf(owner.needs_all_rules()));
    }
    concepts[id] = AnyOf(deciders).NegatedIf(owner.needs_all_rules());
    if (owner.role == Role::kOutcome) AddValues(theory, theory.OutcomeOf(id), added);
  }
  return added;
}

void CaseCircuit::AddValues(const Theory& theory, const Outcome& outcome, Signals& signals) {
  std::map<ConceptId, std::vector<Signal>> hits;  // By value.
  Signal undecided = kTrue;
  for (std::size_t i = 0; i < outcome.ranked.size(); ++i) {
    const Signal holds = signals.nodes[theory.rules()[outcome.ranked[i]].root];
    hits[outcome.ranked_values[i]].push_back(circuit_.And(holds, undecided));
    if (!outcome.collects()) undecided = circuit_.And(undecided, !holds);
  }
  if (!outcome.collects()) hits[outcome.fallback_value].push_back(undecided);
  for (const auto& [value, rules] : hits) {
    signals.concepts[value] = circuit_.Or(rules);
    for (ConceptId id = theory.concepts()[value].next_count; id != kNone;
         id = theory.concepts()[id].next_count) {
      signals.concepts[id] = circuit_.AtLeast(theory.concepts()[id].count, rules);
    }
  }
}

Signal CaseCircuit::Differ(const Theory& first, const Theory& second) {
  const Signals first_signals = Add(first);
  const Signals second_signals = Add(second);
  std::vector<Signal> differences;
  for (std::size_t i = 0; i < first.outputs().size(); ++i) {
    const ConceptId one = first.outputs()[i];
    const ConceptId other = second.outputs()[i];
    const Outcome* a = CollectingOutcome(first, one);
    const Outcome* b = CollectingOutcome(second, other);
    if (a != nullptr || b != nullptr) {
      if (a == nullptr || b == nullptr || a->policy != b->policy || a->fallback != b->fallback) {
        return kTrue;
      }
      if (a->policy == HitPolicy::kRuleOrder || a->policy == HitPolicy::kOutputOrder) {
        differences.push_back(ListsDiffer(circuit_, SignalsOfRules(first, *a, first_signals.nodes),
                                          SignalsOfRules(second, *b, second_signals.nodes)));
        continue;
      }
    }
    differences.push_back(AnyDiffers(circuit_, ValuesOf(first, one, first_signals.concepts),
                                     ValuesOf(second, other, second_signals.concepts)));
  }
  return circuit_.Or(differences);
}

Signal CaseCircuit::Is(const Case& input) {
  std::vector<Signal> values;
  values.reserve(atoms_.size());
  for (AtomId atom = 0; atom < atoms_.size(); ++atom) {
    values.push_back(atoms_[atom].NegatedIf(!input[atom]));
  }
  return circuit_.And(values);
}

std::vector<Word> CaseCircuit::Simulate(const Case& input) const {
  std::vector<Word> values(circuit_.size());
  input.ForEach([&](AtomId atom) { values[atoms_[atom].gate()] = kAllOnes; });
  for (const Ladder& ladder : ladders_) {
    std::size_t region = 0;
    for (const auto& [atom, run] : ladder.runs) {
      if (input[atom]) region = std::max(region, run.begin);
      if (!input[atom] && run.begin == 0) region = std::max(region, run.end);
    }
    for (std::size_t k = 1; k <= region && k + 1 < ladder.reaches.size(); ++k) {
      values[ladder.reaches[k].gate()] = kAllOnes;
    }
  }
  circuit_.Simulate(values);
  return values;
}

// The solver decides gates as well as variables, so each gate prefers its value in this case.
void CaseCircuit::Prefer(Solver& solver, const Case& input) const {
  const std::vector<Word> values = Simulate(input);
  for (std::uint32_t gate = 1; gate < values.size(); ++gate)
    solver.Prefer({gate, values[gate] == 0});
}

std::vector<Literal> CaseCircuit::AtomsFor(std::vector<Signal> conditions,
                                           std::span<const Word> values, Random& random) const {
  std::vector<Literal> literals;
  BitSet seen(circuit_.size());
  while (!conditions.empty()) {
    const Signal signal = conditions.back();
    conditions.pop_back();
    if (seen[signal.gate()]) continue;
    seen.Set(signal.gate());
    // The atoms are the first gates after the constant.
    if (const AtomId atom = signal.gate() - 1; atom < atoms_.size()) {
      literals.push_back(Literal::OfAtom(atom, signal.negated()));
    }
    if (circuit_.kind(signal.gate()) != Circuit::Kind::kAnd || Circuit::Read(values, signal) != 0)
      continue;
    const std::span<const Signal> operands = circuit_.operands(signal.gate());
    if (signal.negated()) {
      conditions.push_back(!operands[random.Below(operands.size())]);
    } else {
      conditions.insert(conditions.end(), operands.begin(), operands.end());
    }
  }
  return literals;
}

Case CaseCircuit::Read(const Solver& solver) const {
  Case input(atoms_.size());
  for (AtomId atom = 0; atom < atoms_.size(); ++atom) input.Set(atom, solver.Value(atoms_[atom]));
  return input;
}

}  // namespace emend
