#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/logic/error.h"
#include "engine/logic/vocabulary.h"

namespace emend {

using NodeId = std::uint32_t;
using RuleId = std::uint32_t;
using ConceptId = std::uint32_t;
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

// A condition: an atom, a defined name or a constant, perhaps negated.
struct Literal {
  enum class Kind : std::uint8_t { kConstant, kAtom, kConcept };

  Kind kind = Kind::kConstant;
  bool negated = false;  // The constant is `true` unless negated.
  std::uint32_t id = 0;

  static Literal Constant(bool value) { return {Kind::kConstant, !value, 0}; }
  static Literal OfAtom(AtomId atom, bool negated = false) { return {Kind::kAtom, negated, atom}; }
  static Literal OfConcept(ConceptId id, bool negated = false) {
    return {Kind::kConcept, negated, id};
  }
  Literal operator!() const { return {kind, !negated, id}; }
  auto operator<=>(const Literal&) const = default;
};

// kAnd, kXor, kOr and kAtLeast take any number of children. kImplies takes a body and a head, and
// stands only at a rule's root.
enum class Op : std::uint8_t { kLeaf, kNot, kAnd, kXor, kOr, kAtLeast, kImplies };

struct Node {
  Op op = Op::kLeaf;
  Literal literal;              // Of a leaf. `!a` is one leaf, not a kNot above one.
  std::uint32_t threshold = 0;  // Of kAtLeast.
  NodeId parent = kNone;
  RuleId rule = kNone;
  std::uint32_t first_child = 0;  // See Theory::children.
  std::uint32_t child_count = 0;
};

// One statement. Its formula is a tree of the nodes first..root, children before their parents.
struct Rule {
  ConceptId head = 0;
  NodeId first = 0;
  NodeId root = 0;
  bool fixed = false;  // No edit touches it. True of every assumption.
  int line = 0;
};

// A defined name holds when any of its rules does. The constraints make up one concept, `valid`,
// and the `assume` lines another: those hold when all of their rules do.
enum class Role : std::uint8_t { kDefinition, kConstraints, kAssumptions };

struct Concept {
  std::string name;
  Role role = Role::kDefinition;
  std::vector<RuleId> rules;

  bool needs_all_rules() const { return role != Role::kDefinition; }
};

// Rules as every format and learner sees them. Immutable, and so safe to share between threads.
class Theory {
 public:
  const Vocabulary& vocabulary() const { return *vocabulary_; }
  const std::shared_ptr<const Vocabulary>& shared_vocabulary() const { return vocabulary_; }

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& node(NodeId id) const { return nodes_[id]; }
  std::span<const NodeId> children(NodeId id) const {
    return std::span(children_).subspan(nodes_[id].first_child, nodes_[id].child_count);
  }
  const std::vector<Rule>& rules() const { return rules_; }
  const std::vector<Concept>& concepts() const { return concepts_; }
  const std::vector<ConceptId>& outputs() const { return outputs_; }
  // All the concepts, each after those that it uses.
  const std::vector<ConceptId>& order() const { return order_; }

  // The concept of the constraints or of the assumptions, if there is one.
  std::optional<ConceptId> Find(Role role) const;
  std::vector<std::string> OutputNames() const;

  // The same rules and ids over a vocabulary that has all of their atoms, matched by name.
  Theory Over(std::shared_ptr<const Vocabulary> vocabulary) const;
  // The same theory with these outputs, in this order. Nothing if one of them is not defined.
  std::optional<Theory> WithOutputs(const std::vector<std::string>& names) const;

 private:
  friend class TheoryBuilder;

  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<Node> nodes_;
  std::vector<NodeId> children_;
  std::vector<Rule> rules_;
  std::vector<Concept> concepts_;
  std::vector<ConceptId> outputs_;
  std::vector<ConceptId> order_;
};

// Builds a theory one rule at a time, bottom up. All ids count up from 0.
class TheoryBuilder {
 public:
  // Makes room for a theory a little larger than this one.
  void ReserveLike(const Theory& model, std::size_t more_nodes);
  ConceptId AddConcept(std::string name, Role role = Role::kDefinition);
  NodeId AddLeaf(Literal literal);
  NodeId AddGate(Op op, std::span<const NodeId> children, std::uint32_t threshold = 0);
  // Makes a rule of the nodes added since the previous one. The last of them is its root.
  RuleId EndRule(ConceptId head, int line = 0, bool fixed = false);

  // Fails on a cycle among the definitions, and names it.
  Expected<Theory> Build(std::shared_ptr<const Vocabulary> vocabulary,
                         std::vector<ConceptId> outputs) &&;

 private:
  Theory theory_;
};

}  // namespace emend
