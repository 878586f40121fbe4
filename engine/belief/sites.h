#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/belief/conditions.h"
#include "engine/belief/disagreements.h"
#include "engine/belief/options.h"
#include "engine/model/edit.h"

namespace emend {

// A place in the unedited theory and a kind of edit to make there. What is left to choose is a
// condition, or for a new rule or an exception a conjunction of them.
struct Site {
  // What the chosen condition does to the node. This is all that pricing needs to know of an edit.
  enum class Action : std::uint8_t {
    kSet,        // The node becomes it.
    kAnd,        // node & condition
    kAndNot,     // node & !condition
    kOr,         // node | condition
    kXor,        // node ^ condition
    kCount,      // It is one more operand of a kAtLeast node.
    kThreshold,  // The node gets another threshold, whatever the condition.
    kRule,       // It decides whether a rule of `owner` is added, changed or moved.
  };
  enum class Choices : std::uint8_t {
    kFixed,
    kAny,
    kConstants,
    kTests,
    kValues,
    kResults,
    kConjunction
  };

  EditKind kind = EditKind::kDeleteCondition;
  Action action = Action::kSet;
  Choices choices = Choices::kFixed;
  ConceptId owner = 0;
  RuleId rule = kNone;  // None for a new rule.
  NodeId node = kNone;
  // The only choice, or the leaf that the choices are relative to.
  Literal literal = Literal::Constant(true);
  std::uint32_t threshold = 0;
  ConceptId value = kNone;  // The kValue concept of a new or changed rule of an outcome.
  RuleId before = kNone;
  // False for the many unlikely ones, such as a new bracket, which probing does not rule out.
  bool ordinary = true;
  float bits = 0;  // To name an edit here, not counting its conditions.
};

// For each concept, those whose rules use it or one of its values.
std::vector<std::vector<ConceptId>> UsersOf(const Theory& theory);

// The prior over edits: first a kind, then a site of that kind, then its conditions.
class EditPrior {
 public:
  EditPrior(const Theory& theory, Expressiveness can, const ConditionPrior& conditions,
            const Disagreements& disagreements, const Options& options);

  const Theory& theory() const { return theory_; }
  Expressiveness can() const { return can_; }
  const Options& options() const { return options_; }
  const ConditionPrior& conditions() const { return conditions_; }
  const Disagreements& disagreements() const { return disagreements_; }
  const std::vector<Site>& sites() const { return sites_; }
  const std::vector<std::vector<ConceptId>>& users() const { return users_; }

  // Not for a site with a fixed literal. Literals are as they act, so for a site that keeps a
  // leaf's negation they may have to be negated: see Acting.
  std::span<const Choice> ChoicesAt(const Site& site) const;
  static Literal Acting(const Site& site, Literal chosen) {
    const bool keeps_sign = site.choices == Site::Choices::kConstants ||
                            site.choices == Site::Choices::kTests ||
                            site.choices == Site::Choices::kResults;
    return keeps_sign && site.literal.negated ? !chosen : chosen;
  }
  // The probability that a conjunction here has this many conditions.
  double LengthProbability(const Site& site, std::size_t length) const;
  // What it adds to the bits of its site and its conditions that there are so many of them, and so
  // many negated. It can be less than 0, as they could have been drawn in any order.
  float ShapeBits(const Site& site, std::size_t length, std::size_t negated) const;
  // `body` holds the chosen condition, or for kConjunction all of them.
  Edit EditAt(const Site& site, Conjunction body) const;
  // Edits are made in ascending order of this, which orders the rules that they put in one place.
  Disagreements::Position PositionOf(const Edit& edit) const;

 private:
  // How much likelier than by chance it is that so many of a conjunction's conditions are negated.
  double SignFactor(const Site& site, std::size_t length, std::size_t negated) const;

  const Theory& theory_;
  Expressiveness can_;
  const ConditionPrior& conditions_;
  const Disagreements& disagreements_;
  const Options& options_;
  std::vector<Site> sites_;
  std::vector<std::vector<ConceptId>> users_;
  std::vector<std::vector<std::size_t>> lengths_;    // By concept: how many rules have each length.
  std::vector<std::vector<std::size_t>> negations_;  // And how many have each number of negations.
  mutable absl::flat_hash_map<std::array<std::uint32_t, 4>, float> shape_bits_;
};

}  // namespace emend
