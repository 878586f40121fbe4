#include "engine/belief/sites.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/belief/bits.h"
#include "engine/belief/site_lister.h"

namespace emend {
namespace {

using Action = Site::Action;
using Choices = Site::Choices;

std::size_t CountConditions(const Theory& theory, const Rule& rule) {
  std::size_t count = 0;
  for (NodeId id = rule.first; id <= rule.root; ++id) {
    const Node& node = theory.node(id);
    const bool in_list = node.parent != kNone && theory.node(node.parent).op == Op::kList;
    if (node.op == Op::kList || (node.literal.kind != Literal::Kind::kConstant && !in_list))
      ++count;
  }
  return count;
}

// The conditions that are false where a rule acts: where it holds, or if a constraint is broken.
std::size_t CountNegations(const Theory& theory, const Rule& rule) {
  std::size_t count = 0;
  for (NodeId id = rule.first; id <= rule.root; ++id) {
    if (theory.node(id).literal.kind == Literal::Kind::kConstant) continue;
    bool negated =
        theory.node(id).literal.negated != theory.concepts()[rule.head].needs_all_rules();
    for (NodeId at = id; theory.node(at).parent != kNone; at = theory.node(at).parent) {
      const NodeId parent = theory.node(at).parent;
      const Op op = theory.node(parent).op;
      negated ^= op == Op::kNot || (op == Op::kImplies && theory.children(parent).front() == at);
    }
    count += negated ? 1 : 0;
  }
  return count;
}

AddRule RuleAt(const Theory& theory, const Site& site, Conjunction body) {
  AddRule rule{.head = site.owner, .before = site.before};
  if (site.value != kNone) rule.value = theory.concepts()[site.value].value;
  // A constraint is chosen as the case that it rules out, and written as an implication.
  const bool constraint = theory.concepts()[site.owner].needs_all_rules();
  for (Condition& condition : body) {
    if (constraint && condition.literal.negated && condition.more_values.empty()) {
      rule.conclusions.push_back(!condition.literal);
    } else {
      rule.body.push_back(std::move(condition));
    }
  }
  return rule;
}

}  // namespace

std::vector<std::vector<ConceptId>> UsersOf(const Theory& theory) {
  std::vector<std::vector<ConceptId>> users(theory.concepts().size());
  for (const Node& node : theory.nodes()) {
    if (node.literal.kind == Literal::Kind::kConcept) {
      users[theory.OwnerOf(node.literal.id)].push_back(theory.rules()[node.rule].head);
    }
  }
  return users;
}

EditPrior::EditPrior(const Theory& theory, Expressiveness can, const ConditionPrior& conditions,
                     const Disagreements& disagreements, const Options& options)
    : theory_(theory),
      can_(can),
      conditions_(conditions),
      disagreements_(disagreements),
      options_(options),
      sites_(ListSites(theory, can, disagreements, options)),
      users_(UsersOf(theory)),
      lengths_(theory.concepts().size()),
      negations_(theory.concepts().size()) {
  for (const Rule& rule : theory.rules()) {
    const std::size_t length = CountConditions(theory, rule);
    std::vector<std::size_t>& counts = lengths_[rule.head];
    counts.resize(std::max(counts.size(), length + 1));
    ++counts[length];
    // Counting takes time in proportion to a rule's depth, and long rules are no model for new
    // ones.
    if (length > options.max_conditions) continue;
    const std::size_t negated = CountNegations(theory, rule);
    negations_[rule.head].resize(std::max(negations_[rule.head].size(), negated + 1));
    ++negations_[rule.head][negated];
  }
}

std::span<const Choice> EditPrior::ChoicesAt(const Site& site) const {
  switch (site.choices) {
    case Choices::kConstants:
      return conditions_.OtherConstants(site.literal.id);
    case Choices::kTests:
      return conditions_.OtherTests(site.literal.id);
    case Choices::kResults:
      return conditions_.OtherResults(site.literal.id);
    case Choices::kValues:
      return conditions_.Values(theory_.vocabulary().atom(site.literal.id).input);
    default:
      return conditions_.Any(site.owner);
  }
}

// A new rule tends to be as long as its siblings. One that is much shorter would decide more cases
// than all of them, and then the rules would not be nearly right. An exception of one condition is
// an added condition.
double EditPrior::LengthProbability(const Site& site, std::size_t length) const {
  const auto geometric = [&](std::size_t least) {
    return (1 - options_.longer_rule) * std::pow(options_.longer_rule, length - least);
  };
  if (site.kind == EditKind::kAddException) return length < 2 ? 0 : geometric(2);
  const std::vector<std::size_t>& counts = lengths_[site.owner];
  const auto shortest = static_cast<std::size_t>(
      std::ranges::find_if(counts, [](std::size_t count) { return count > 0; }) - counts.begin());
  const double too_short = std::pow(options_.shorter_rule, shortest - std::min(length, shortest));
  if (length == 0) return too_short * options_.new_bracket / 10;
  // The geometric lengths count as two siblings.
  constexpr double kWeight = 2;
  const auto siblings = static_cast<double>(theory_.concepts()[site.owner].rules.size());
  const double like = length < counts.size() ? static_cast<double>(counts[length]) : 0;
  const double trust = std::min(siblings / (siblings + kWeight), 0.85);
  return (1 - trust) * too_short * geometric(1) + (siblings > 0 ? trust * like / siblings : 0);
}

float EditPrior::ShapeBits(const Site& site, std::size_t length, std::size_t negated) const {
  const auto [place, is_new] = shape_bits_.try_emplace(
      {site.owner, static_cast<std::uint32_t>(site.kind), static_cast<std::uint32_t>(length),
       static_cast<std::uint32_t>(negated)});
  if (!is_new) return place->second;
  double orders = 1;
  for (std::size_t k = 2; k <= length; ++k) orders *= static_cast<double>(k);
  return place->second = static_cast<float>(
             BitsOf(LengthProbability(site, length) * orders * SignFactor(site, length, negated)));
}

Disagreements::Position EditPrior::PositionOf(const Edit& edit) const {
  if (const auto* add = std::get_if<AddRule>(&edit))
    return disagreements_.PositionOf(add->head, add->value);
  if (KindOf(edit) != EditKind::kMoveRule) return {};
  const Rule& moved = theory_.rules()[RuleOf(theory_, edit)];
  return disagreements_.PositionOf(moved.head, moved.value);
}

// A new rule tends to have as many negations as its siblings do, such as one in a Horn clause.
double EditPrior::SignFactor(const Site& site, std::size_t length, std::size_t negated) const {
  constexpr std::size_t kFewestSiblings = 10;
  const std::size_t siblings = theory_.concepts()[site.owner].rules.size();
  if (site.kind != EditKind::kAddRule || siblings < kFewestSiblings || can_.rows) return 1;
  const std::vector<std::size_t>& counts = negations_[site.owner];
  const double like = negated < counts.size()
                          ? static_cast<double>(counts[negated]) / static_cast<double>(siblings)
                          : 0;
  double chance = std::pow(options_.negated_share, negated) *
                  std::pow(1 - options_.negated_share, length - negated);
  for (std::size_t k = 0; k < negated; ++k)
    chance *= static_cast<double>(length - k) / static_cast<double>(k + 1);
  constexpr double kMostFactor = 4;
  const double doubt = std::max(0.01, 2.0 / static_cast<double>(siblings));
  return doubt + (1 - doubt) * std::min(like / chance, kMostFactor);
}

Edit EditPrior::EditAt(const Site& site, Conjunction body) const {
  switch (site.kind) {
    case EditKind::kDeleteCondition:
      return DeleteCondition{site.node, !site.literal.negated};
    case EditKind::kDeleteRule:
      return DeleteRule{site.rule};
    case EditKind::kAddCondition: {
      const Op own = theory_.node(site.node).op;
      const Op op = site.action == Action::kAnd  ? Op::kAnd
                    : site.action == Action::kOr ? Op::kOr
                                                 : own;
      return AddCondition{site.node, op, std::move(body.front())};
    }
    case EditKind::kNegateCondition:
      return NegateCondition{site.node};
    case EditKind::kReplaceCondition:
      return ReplaceCondition{site.node, std::move(body.front())};
    case EditKind::kChangeThreshold:
      return ChangeThreshold{site.node, site.threshold};
    case EditKind::kAddRule:
      return RuleAt(theory_, site, std::move(body));
    case EditKind::kChangeConstant:
      return ChangeConstant{site.node, body.front().literal.id};
    case EditKind::kChangeComparison:
      return ChangeComparison{site.node, body.front().literal.id};
    case EditKind::kAddValue:
      return AddValue{site.node, body.front().literal.id};
    case EditKind::kDeleteValue:
      return DeleteValue{site.node};
    case EditKind::kAddException:
      return AddException{site.node, std::move(body)};
    case EditKind::kChangeOutcome:
      return ChangeOutcome{site.rule, theory_.concepts()[site.value].value};
    case EditKind::kMoveRule:
      break;
  }
  return MoveRule{site.rule, site.before};
}

}  // namespace emend
