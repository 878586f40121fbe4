#include "engine/learn/search/repair_circuit.h"

#include <algorithm>
#include <utility>

#include "engine/logic/case_circuit.h"

namespace emend {

struct RepairCircuit::CaseSignals {
  Signal Of(Literal literal) const {
    if (literal.kind == Literal::Kind::kConcept)
      return concepts[literal.id].NegatedIf(literal.negated);
    const bool plain = literal.kind == Literal::Kind::kConstant || input[literal.id];
    return Signal::Constant(plain != literal.negated);
  }

  Case input;
  std::vector<Signal> nodes;
  std::vector<Signal> concepts;
  std::vector<Signal> slots;  // Whether all of a slot's literals hold.
};

RepairCircuit::RepairCircuit(const Sketch& sketch, const BitSet& open_rules,
                             const std::vector<ConceptId>& open_concepts, int max_cost,
                             std::size_t slot_count)
    : sketch_(sketch),
      open_concepts_(open_concepts),
      sites_(sketch.theory().nodes().size()),
      slots_(slot_count) {
  open_rules.ForEach([&](RuleId id) {
    const Rule& rule = sketch.theory().rules()[id];
    std::vector<Signal> edits;
    for (NodeId node = rule.first; node <= rule.root; ++node) AddSite(node, edits);
    for (const Choice& choice : sites_[rule.root].plain) {
      if (choice.edit.kind != EditKind::kDeleteRule) continue;
      conditions_.push_back(!circuit_.And(choice.chosen, circuit_.Or(edits)));
    }
  });
  for (std::size_t slot = 0; slot < slot_count; ++slot) ConstrainSlot(slot);
  ForbidCycles();
  costs_more_than_ = circuit_.Count(charges_, max_cost + 1);
  legal_ = circuit_.And(conditions_);
}

void RepairCircuit::RequireAtMostOne(const std::vector<Signal>& signals) {
  conditions_.push_back(!circuit_.AtLeast(2, signals));
}

void RepairCircuit::AddSite(NodeId node, std::vector<Signal>& rule_edits) {
  Site& site = sites_[node];
  std::vector<Signal> rewrites;
  std::vector<Signal> connectives;
  for (Edit& edit : sketch_.PlainEditsAt(node)) {
    const Signal chosen = circuit_.NewVariable();
    Charge(chosen, sketch_.space().Cost(edit));
    if (edit.kind != EditKind::kDeleteRule) rewrites.push_back(chosen);
    site.plain.push_back({std::move(edit), chosen});
  }
  for (const Socket& socket : sketch_.SocketsAt(node)) {
    Place& place = site.places.emplace_back(Place{socket, {}});
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      place.chosen.push_back(circuit_.NewVariable());
    }
    if (socket.op == Op::kLeaf) {
      rewrites.insert(rewrites.end(), place.chosen.begin(), place.chosen.end());
    } else {
      connectives.push_back(circuit_.Or(place.chosen));
    }
  }
  RequireAtMostOne(rewrites);
  RequireAtMostOne(connectives);
  rule_edits.insert(rule_edits.end(), rewrites.begin(), rewrites.end());
  rule_edits.insert(rule_edits.end(), connectives.begin(), connectives.end());
}

// A slot costs 1 for each literal, and at least what its place costs.
void RepairCircuit::ConstrainSlot(std::size_t index) {
  const EditSpace& space = sketch_.space();
  const Theory& theory = sketch_.theory();
  Slot& slot = slots_[index];
  for (std::size_t i = 0; i < space.literals().size(); ++i) {
    slot.literals.push_back(circuit_.NewVariable());
  }
  std::vector<Signal> places;
  std::vector<Signal> take_constant;
  std::vector<std::vector<Signal>> dearer_than;
  const auto add_place = [&](Signal chosen, ConceptId id, int cost, bool admits_constant) {
    places.push_back(chosen);
    if (admits_constant) take_constant.push_back(chosen);
    dearer_than.resize(std::max<std::size_t>(dearer_than.size(), cost));
    for (int less = 1; less < cost; ++less) dearer_than[less].push_back(chosen);
    slot.places[id].push_back(chosen);
  };
  for (NodeId node = 0; node < sites_.size(); ++node) {
    for (const auto& [socket, chosen] : sites_[node].places) {
      add_place(chosen[index], theory.rules()[theory.node(node).rule].head, space.Cost(socket),
                socket.op == Op::kXor);
    }
  }
  const Signal is_condition = circuit_.Or(places);
  for (const ConceptId id : open_concepts_) {
    slot.heads.push_back(circuit_.NewVariable());
    add_place(slot.heads.back(), id, space.NewRuleCost(id, 1), true);
  }
  RequireAtMostOne(places);

  const Signal used = circuit_.Or(places);
  conditions_.push_back(!circuit_.Xor(used, circuit_.Or(slot.literals)));
  std::vector<Signal> longer_than = circuit_.Count(slot.literals, dearer_than.size() + 2);
  longer_than.resize(dearer_than.size() + 2, Signal::Constant(false));
  conditions_.push_back(!circuit_.And(is_condition, longer_than[1]));
  conditions_.push_back(circuit_.Or(!slot.literals.front(), circuit_.Or(take_constant)));
  if (index > 0) conditions_.push_back(circuit_.Or(!used, circuit_.Or(slots_[index - 1].literals)));

  for (std::size_t length = 1; length < dearer_than.size(); ++length) {
    Charge(circuit_.And(circuit_.Or(dearer_than[length]), !longer_than[length]), 1);
  }
  charges_.insert(charges_.end(), slot.literals.begin(), slot.literals.end());
}

// Holds if one slot has a name that depends on the concept which the other changes.
Signal RepairCircuit::Uses(const Slot& user, const Slot& used) {
  const std::vector<Literal>& literals = sketch_.space().literals();
  std::vector<Signal> ways;
  for (const auto& [id, places] : used.places) {
    const BitSet dependents = sketch_.Dependents(id);
    std::vector<Signal> names;
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (literals[i].kind == Literal::Kind::kConcept && dependents[literals[i].id]) {
        names.push_back(user.literals[i]);
      }
    }
    ways.push_back(circuit_.And(circuit_.Or(places), circuit_.Or(names)));
  }
  return circuit_.Or(ways);
}

// Warshall's transitive closure, of which slot uses which.
void RepairCircuit::ForbidCycles() {
  std::vector<std::vector<Signal>> reaches;
  for (const Slot& user : slots_) {
    std::vector<Signal>& row = reaches.emplace_back();
    for (const Slot& used : slots_) row.push_back(Uses(user, used));
  }
  for (std::size_t via = 0; via < slots_.size(); ++via) {
    conditions_.push_back(!reaches[via][via]);
    for (std::size_t from = via + 1; from < slots_.size(); ++from) {
      for (std::size_t to = via + 1; to < slots_.size(); ++to) {
        reaches[from][to] =
            circuit_.Or(reaches[from][to], circuit_.And(reaches[from][via], reaches[via][to]));
      }
    }
  }
}

Signal RepairCircuit::CostsAtMost(int cost) const {
  return std::cmp_less(cost, costs_more_than_.size()) ? !costs_more_than_[cost]
                                                      : Signal::Constant(true);
}

// The node with the conditions added by its own connective, and with any new threshold.
Signal RepairCircuit::EncodeOwnGate(NodeId id, const CaseSignals& signals) {
  const Node& node = sketch_.theory().node(id);
  std::vector<Signal> children;
  for (const NodeId child : sketch_.theory().children(id)) children.push_back(signals.nodes[child]);
  for (const auto& [socket, chosen] : sites_[id].places) {
    if (socket.op != node.op) continue;
    const bool neutral = node.op == Op::kAnd;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      children.push_back(
          circuit_.Select(chosen[slot], signals.slots[slot], Signal::Constant(neutral)));
    }
  }
  Signal value = EncodeGate(circuit_, node.op, node.threshold, children);
  for (const auto& [edit, chosen] : sites_[id].plain) {
    if (edit.kind != EditKind::kChangeThreshold) continue;
    value = circuit_.Select(chosen, circuit_.AtLeast(edit.threshold, children), value);
  }
  return value;
}

Signal RepairCircuit::EncodeNode(NodeId id, const CaseSignals& signals) {
  const Theory& theory = sketch_.theory();
  const Node& node = theory.node(id);
  Signal value = node.op == Op::kLeaf ? signals.Of(node.literal) : EncodeOwnGate(id, signals);
  for (const auto& [edit, chosen] : sites_[id].plain) {
    if (edit.kind == EditKind::kDeleteCondition) {
      value = circuit_.Select(chosen, signals.Of(edit.literal), value);
    } else if (edit.kind == EditKind::kNegateCondition) {
      value = circuit_.Select(chosen, signals.Of(!node.literal), value);
    } else if (edit.kind == EditKind::kDeleteRule) {
      const bool idle = theory.concepts()[theory.rules()[node.rule].head].needs_all_rules();
      value = circuit_.Select(chosen, Signal::Constant(idle), value);
    }
  }
  for (const auto& [socket, chosen] : sites_[id].places) {
    if (socket.op == node.op && node.op != Op::kLeaf) continue;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      const Signal added = signals.slots[slot];
      if (socket.op == Op::kLeaf) {
        value = circuit_.Select(chosen[slot], added, value);
      } else if (socket.op == Op::kAnd) {
        value = circuit_.And(value, !circuit_.And(chosen[slot], !added));
      } else {
        value = circuit_.Or(value, circuit_.And(chosen[slot], added));
      }
    }
  }
  return value;
}

Signal RepairCircuit::EncodeConcept(ConceptId id, CaseSignals& signals) {
  const Theory& theory = sketch_.theory();
  const Concept& owner = theory.concepts()[id];
  std::vector<Signal> deciders;
  for (const RuleId rule_id : owner.rules) {
    const Rule& rule = theory.rules()[rule_id];
    for (NodeId n = rule.first; n <= rule.root; ++n) signals.nodes[n] = EncodeNode(n, signals);
    deciders.push_back(signals.nodes[rule.root].NegatedIf(owner.needs_all_rules()));
  }
  if (const auto open = std::ranges::find(open_concepts_, id); open != open_concepts_.end()) {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      const Signal chosen = slots_[slot].heads[open - open_concepts_.begin()];
      deciders.push_back(circuit_.And(chosen, signals.slots[slot]));
    }
  }
  return circuit_.Or(deciders).NegatedIf(owner.needs_all_rules());
}

// A slot's literals may be defined names, which in turn depend on the slots. So a slot's value is a
// variable, tied to its literals afterwards; the legal choices have no cycle.
Signal RepairCircuit::Fits(const Sample& sample, std::size_t lane) {
  const Theory& theory = sketch_.theory();
  CaseSignals signals{sample.input(lane),
                      std::vector<Signal>(theory.nodes().size()),
                      std::vector<Signal>(theory.concepts().size()),
                      {}};
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    signals.slots.push_back(circuit_.NewVariable());
  }
  for (const ConceptId id : theory.order()) signals.concepts[id] = EncodeConcept(id, signals);

  std::vector<Signal> conditions;
  std::vector<Signal> failures;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    failures.clear();
    for (std::size_t i = 0; i < slots_[slot].literals.size(); ++i) {
      const Signal holds = signals.Of(sketch_.space().literals()[i]);
      failures.push_back(circuit_.And(slots_[slot].literals[i], !holds));
    }
    conditions.push_back(circuit_.Xor(signals.slots[slot], circuit_.Or(failures)));
  }
  for (std::size_t output = 0; output < theory.outputs().size(); ++output) {
    const Truth truth = sample.label(lane, output);
    if (truth == Truth::kUnknown) continue;
    conditions.push_back(
        signals.concepts[theory.outputs()[output]].NegatedIf(truth == Truth::kFalse));
  }
  return circuit_.And(conditions);
}

Revision RepairCircuit::Read(const Solver& solver) const {
  const EditSpace& space = sketch_.space();
  std::vector<std::vector<Literal>> literals(slots_.size());
  Revision revision = sketch_.revision();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    for (std::size_t i = 0; i < space.literals().size(); ++i) {
      if (solver.Value(slots_[slot].literals[i])) literals[slot].push_back(space.literals()[i]);
    }
    for (std::size_t i = 0; i < open_concepts_.size(); ++i) {
      if (!solver.Value(slots_[slot].heads[i])) continue;
      revision.push_back(space.NewRule(open_concepts_[i], literals[slot]));
    }
  }
  for (const Site& site : sites_) {
    for (const auto& [edit, chosen] : site.plain) {
      if (solver.Value(chosen)) revision.push_back(edit);
    }
    for (const auto& [socket, chosen] : site.places) {
      for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        if (solver.Value(chosen[slot])) revision.push_back(socket.With(literals[slot].front()));
      }
    }
  }
  std::ranges::sort(revision);
  return revision;
}

}  // namespace emend
