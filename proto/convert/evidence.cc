#include "proto/convert/evidence.h"

#include <fmt/core.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <vector>

#include "engine/logic/nearest.h"

namespace emend {
namespace {

using google::protobuf::util::TimeUtil;

// These enums have the same numbers on both sides.
static_assert(static_cast<int>(Truth::kFalse) == v1::TRUTH_FALSE);
static_assert(static_cast<int>(Truth::kTrue) == v1::TRUTH_TRUE);
static_assert(static_cast<int>(Entailment::kHolds) == v1::ENTAILMENT_HOLDS);
static_assert(static_cast<int>(Source::kTable) + 1 == v1::FACT_SOURCE_TABLE);

tl::unexpected<Error> Unknown(std::string reason, std::string_view what, std::string_view name,
                              const std::vector<std::string>& known) {
  std::string message = fmt::format("'{}' is not {}", name, what);
  if (const auto nearest = Nearest(name, known)) {
    message += fmt::format("; the nearest is '{}'", *nearest);
  }
  return Fail(Code::kInvalidArgument, std::move(reason), std::move(message));
}

tl::unexpected<Error> UnknownInput(std::string_view name, const Vocabulary& vocabulary) {
  std::vector<std::string> known;
  known.reserve(vocabulary.inputs().size());
  for (const Input& input : vocabulary.inputs()) known.push_back(input.name);
  return Unknown("UNKNOWN_INPUT", "an input of these rules", name, known);
}

tl::unexpected<Error> UnknownValue(std::string_view value, const Input& attribute,
                                   const Vocabulary& vocabulary) {
  std::vector<std::string> known;
  known.reserve(attribute.atoms.size());
  for (const AtomId atom : attribute.atoms) known.push_back(vocabulary.atom(atom).value);
  return Unknown("UNKNOWN_VALUE", fmt::format("a value of '{}'", attribute.name), value, known);
}

Expected<const Input*> InputNamed(const std::string& name, bool is_attribute,
                                  const Vocabulary& vocabulary) {
  const auto id = vocabulary.FindInput(name);
  if (!id) return UnknownInput(name, vocabulary);
  const Input& input = vocabulary.inputs()[*id];
  if (input.is_attribute == is_attribute) return &input;
  return Fail(Code::kInvalidArgument, "INPUT_KIND_CONFLICT",
              input.is_attribute
                  ? fmt::format("'{}' is an attribute; give it one of its values", name)
                  : fmt::format("'{}' is true or false, and has no other values", name));
}

const std::string& OutputName(const Theory& theory, std::size_t position) {
  return theory.concepts()[theory.outputs()[position]].name;
}

}  // namespace

v1::Case ToProto(const Case& input, const Vocabulary& vocabulary) {
  v1::Case proto;
  input.ForEach([&](AtomId atom) {
    const Input& owner = vocabulary.InputOf(atom);
    if (owner.is_attribute) {
      (*proto.mutable_attributes())[owner.name] = vocabulary.atom(atom).value;
    } else {
      proto.add_true_inputs(owner.name);
    }
  });
  return proto;
}

Expected<Case> FromProto(const v1::Case& input, const Vocabulary& vocabulary) {
  Case atoms(vocabulary.size());
  for (const std::string& name : input.true_inputs()) {
    const auto boolean = InputNamed(name, false, vocabulary);
    if (!boolean) return Fail(boolean.error());
    atoms.Set((*boolean)->atoms.front());
  }
  for (const auto& [name, value] : input.attributes()) {
    const auto attribute = InputNamed(name, true, vocabulary);
    if (!attribute) return Fail(attribute.error());
    if (const auto atom = vocabulary.FindValue(name, value)) {
      atoms.Set(*atom);
    } else if ((*attribute)->declared) {
      return UnknownValue(value, **attribute, vocabulary);
    }
  }
  return atoms;
}

v1::Label ToProto(const Label& label, const Theory& theory) {
  v1::Label proto;
  for (std::size_t i = 0; i < label.size(); ++i) {
    if (label[i] == Truth::kUnknown) continue;
    (*proto.mutable_outputs())[OutputName(theory, i)] = static_cast<v1::Truth>(label[i]);
  }
  return proto;
}

Expected<Label> FromProto(const v1::Label& label, const Theory& theory) {
  Label values(theory.outputs().size(), Truth::kUnknown);
  std::size_t matched = 0;
  for (std::size_t i = 0; i < values.size() && matched < label.outputs().size(); ++i) {
    const auto given = label.outputs().find(OutputName(theory, i));
    if (given == label.outputs().end()) continue;
    if (!v1::Truth_IsValid(given->second)) {
      return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
                  fmt::format("the label of '{}' is neither true nor false", given->first));
    }
    values[i] = static_cast<Truth>(given->second);
    ++matched;
  }
  if (matched == label.outputs().size()) return values;

  std::vector<std::string> known = theory.OutputNames();
  std::ranges::sort(known);
  const auto stranger = std::find_if(
      label.outputs().begin(), label.outputs().end(),
      [&](const auto& given) { return !std::ranges::binary_search(known, given.first); });
  return Unknown("UNKNOWN_OUTPUT", "an output of these rules", stranger->first, known);
}

v1::Example ToProto(const Example& example, const Theory& theory) {
  v1::Example proto;
  *proto.mutable_case_() = ToProto(example.input, theory.vocabulary());
  *proto.mutable_label() = ToProto(example.label, theory);
  return proto;
}

Expected<Example> FromProto(const v1::Example& example, const Theory& theory) {
  auto input = FromProto(example.case_(), theory.vocabulary());
  if (!input) return Fail(input.error());
  auto label = FromProto(example.label(), theory);
  if (!label) return Fail(label.error());
  return Example{std::move(*input), std::move(*label)};
}

Expected<AtomId> AtomNamed(const std::string& name, const Vocabulary& vocabulary) {
  if (const auto atom = vocabulary.FindBoolean(name)) return *atom;
  if (const auto sign = name.find('='); sign != std::string::npos) {
    const auto atom = vocabulary.FindValue(name.substr(0, sign), name.substr(sign + 1));
    if (atom) return *atom;
  }
  std::vector<std::string> known;
  known.reserve(vocabulary.size());
  for (AtomId atom = 0; atom < vocabulary.size(); ++atom) known.push_back(vocabulary.Name(atom));
  // An attribute's quoted name may hold a `=` of its own.
  if (const auto found = std::ranges::find(known, name); found != known.end()) {
    return found - known.begin();
  }
  return Unknown("UNKNOWN_INPUT", "an input of these rules", name, known);
}

v1::Clause ToProto(const HornClause& clause, const Vocabulary& vocabulary) {
  v1::Clause proto;
  for (const AtomId atom : clause.body) proto.add_body(vocabulary.Name(atom));
  if (clause.head) proto.set_head(vocabulary.Name(*clause.head));
  return proto;
}

Expected<HornClause> FromProto(const v1::Clause& clause, const Vocabulary& vocabulary) {
  BitSet body(vocabulary.size());
  for (const std::string& name : clause.body()) {
    const auto atom = AtomNamed(name, vocabulary);
    if (!atom) return Fail(atom.error());
    body.Set(*atom);
  }
  if (!clause.has_head()) return HornClause{body.Members(), std::nullopt};
  return AtomNamed(clause.head(), vocabulary).map([&](AtomId head) {
    return HornClause{body.Members(), head};
  });
}

v1::Entailment ToProto(Entailment entailment) { return static_cast<v1::Entailment>(entailment); }

Expected<Entailment> FromProto(v1::Entailment entailment) {
  if (v1::Entailment_IsValid(entailment)) return static_cast<Entailment>(entailment);
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              fmt::format("there is no entailment {}", static_cast<int>(entailment)));
}

v1::ClauseVerdict ToProto(const ClauseVerdict& verdict, const Vocabulary& vocabulary) {
  v1::ClauseVerdict proto;
  *proto.mutable_clause() = ToProto(verdict.clause, vocabulary);
  proto.set_entailment(ToProto(verdict.entailment));
  if (verdict.hint) proto.set_hint(vocabulary.Name(*verdict.hint));
  return proto;
}

Expected<ClauseVerdict> FromProto(const v1::ClauseVerdict& verdict, const Vocabulary& vocabulary) {
  auto clause = FromProto(verdict.clause(), vocabulary);
  if (!clause) return Fail(clause.error());
  const auto entailment = FromProto(verdict.entailment());
  if (!entailment) return Fail(entailment.error());
  if (!verdict.has_hint()) return ClauseVerdict{std::move(*clause), *entailment, std::nullopt};
  return AtomNamed(verdict.hint(), vocabulary).map([&](AtomId hint) {
    return ClauseVerdict{std::move(*clause), *entailment, hint};
  });
}

v1::Fact ToProto(const Fact& fact, FactId id, const Theory& theory) {
  v1::Fact proto;
  proto.set_id(FactName(id));
  if (const auto* example = std::get_if<Example>(&fact.finding)) {
    *proto.mutable_example() = ToProto(*example, theory);
  } else {
    *proto.mutable_verdict() = ToProto(std::get<ClauseVerdict>(fact.finding), theory.vocabulary());
  }
  proto.set_source(static_cast<v1::FactSource>(static_cast<int>(fact.source) + 1));
  proto.set_author(fact.stamp.author);
  if (fact.stamp.time_ms != 0) *proto.mutable_time() = ToTimestamp(fact.stamp.time_ms);
  proto.set_confirmed(fact.confirmed);
  return proto;
}

Expected<Finding> FindingOf(const v1::Fact& fact, const Theory& theory) {
  if (fact.has_example()) return FromProto(fact.example(), theory);
  if (fact.has_verdict()) return FromProto(fact.verdict(), theory.vocabulary());
  return Fail(Code::kInvalidArgument, "INVALID_FACT", "a fact needs an example or a verdict");
}

Expected<Stamp> StampOf(const v1::Fact& fact) {
  const google::protobuf::Timestamp& time = fact.time();
  if (time.seconds() < 0 || time.seconds() > TimeUtil::kTimestampMaxSeconds || time.nanos() < 0 ||
      time.nanos() > 999'999'999) {
    return Fail(Code::kInvalidArgument, "INVALID_FACT",
                "a fact's time has to lie between the years 1970 and 9999");
  }
  return Stamp{fact.author(), TimeUtil::TimestampToMilliseconds(time)};
}

google::protobuf::Timestamp ToTimestamp(std::int64_t time_ms) {
  return TimeUtil::MillisecondsToTimestamp(time_ms);
}

}  // namespace emend
