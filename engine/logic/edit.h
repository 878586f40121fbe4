#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/logic/theory.h"

namespace emend {

enum class EditKind : std::uint8_t {
  kDeleteCondition,
  kDeleteRule,
  kAddCondition,
  kNegateCondition,
  kReplaceCondition,
  kChangeThreshold,
  kAddRule,
};

// As in the report: "delete_condition".
std::string_view Name(EditKind kind);

// One change to a user's rules. Its ids always refer to the unedited theory.
struct Edit {
  // Fixes a leaf, its negation included, to a constant.
  static Edit DeleteCondition(NodeId leaf, bool value);
  static Edit DeleteRule(RuleId rule);
  // Joins a literal to a node: one more child if the node is an `op` gate, or else
  // `node op literal`. kAtLeast needs such a gate. Several may join one node, all by the same op.
  static Edit AddCondition(NodeId node, Op op, Literal literal);
  static Edit NegateCondition(NodeId leaf);
  static Edit ReplaceCondition(NodeId leaf, Literal literal);
  // Of a kAtLeast gate, or of a kAnd gate, which becomes one. Added conditions count towards it.
  static Edit ChangeThreshold(NodeId gate, std::uint32_t threshold);
  // A definition `head := body`, or if `head` is the constraints, `body -> any of the conclusions`.
  // The body is a conjunction, so an empty one is true; no conclusion at all is false.
  static Edit AddRule(ConceptId head, std::vector<Literal> body,
                      std::vector<Literal> conclusions = {});

  // The rule that it changes, or kNone for a new one.
  RuleId RuleIn(const Theory& theory) const;

  auto operator<=>(const Edit&) const = default;

  EditKind kind = EditKind::kDeleteCondition;
  std::uint32_t place = 0;  // A rule for kDeleteRule, a concept for kAddRule, or else a node.
  Op op = Op::kLeaf;
  Literal literal;  // What a leaf becomes, or what is added.
  std::uint32_t threshold = 0;
  std::vector<Literal> body;
  std::vector<Literal> conclusions;
};

// Every hypothesis and every result is a list of edits. At most one of them rewrites any leaf, none
// touches a fixed or deleted rule, and together they make no cycle.
using Revision = std::vector<Edit>;

// What a file's format can say, and so what a learner may propose for it.
struct Expressiveness {
  bool thresholds = true;
  bool parity = true;
  bool nesting = true;     // If not, every rule is a clause and has to stay one.
  bool references = true;  // Whether a new condition may be a defined name.
};

struct Revised {
  Theory theory;
  // For each node, the unedited theory's node that it stands for, or kNone if it is new.
  std::vector<NodeId> origin;
};

// Makes the edits. Concepts and outputs keep their ids, and constants are not folded.
Revised ApplyTraced(const Theory& theory, const Revision& revision);
inline Theory Apply(const Theory& theory, const Revision& revision) {
  return ApplyTraced(theory, revision).theory;
}

// The same for the same edits in any order.
std::uint64_t DigestOf(const Revision& revision);

}  // namespace emend
