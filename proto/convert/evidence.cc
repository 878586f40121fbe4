#include "proto/convert/evidence.h"

#include <fmt/core.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/logic/nearest.h"
#include "engine/text/json.h"
#include "proto/convert/value.h"

namespace emend {
namespace {

using google::protobuf::util::TimeUtil;

// These enums are in the same order on both sides.
static_assert(static_cast<int>(Entailment::kHolds) == v1::ENTAILMENT_HOLDS);
static_assert(static_cast<int>(Source::kAmendment) + 1 == v1::FACT_SOURCE_AMENDMENT);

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
  for (const AtomId atom : attribute.atoms)
    known.push_back(vocabulary.atom(atom).constant.ToString());
  return Unknown("UNKNOWN_VALUE", fmt::format("a value of '{}'", attribute.name), value, known);
}

Expected<void> SetInput(Record& record, const std::string& name, const Value& given,
                        const Vocabulary& vocabulary) {
  const auto id = vocabulary.FindInput(name);
  if (!id) return UnknownInput(name, vocabulary);
  const Input& input = vocabulary.inputs()[*id];
  Expected<Value> value = InputFromJson(vocabulary, *id, given);
  if (!value) {
    // Only a number has values of its own kind that it cannot take.
    if (!input.is_number() || given.is_truth()) value.error().reason = "INPUT_KIND_CONFLICT";
    return Fail(std::move(value.error()));
  }
  if (input.is_attribute() && input.declared && value->is_text() &&
      !vocabulary.Find({.input = *id, .constant = *value})) {
    return UnknownValue(value->text(), input, vocabulary);
  }
  record.Set(*id, std::move(*value));
  return {};
}

const Concept& OutputAt(const Theory& theory, std::size_t position) {
  return theory.concepts()[theory.outputs()[position]];
}

Expected<Value> ValueOf(v1::Truth truth, const std::string& output) {
  if (truth == v1::TRUTH_UNSPECIFIED) return Value::Missing();
  if (v1::Truth_IsValid(truth)) return Value::Of(truth == v1::TRUTH_TRUE);
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              fmt::format("the label of '{}' is neither true nor false", output));
}

// The error for a label that has more entries than there are outputs for.
tl::unexpected<Error> StrayOutput(const v1::Label& label, const Theory& theory) {
  std::vector<std::string> known = theory.OutputNames();
  std::ranges::sort(known);
  std::vector<std::string> given;
  for (const auto& entry : label.outputs()) given.push_back(entry.first);
  for (const auto& entry : label.outcomes()) given.push_back(entry.first);
  std::ranges::sort(given);
  for (const std::string& name : given) {
    if (!std::ranges::binary_search(known, name)) {
      return Unknown("UNKNOWN_OUTPUT", "an output of these rules", name, known);
    }
  }
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              fmt::format("the label gives '{}' twice", *std::ranges::adjacent_find(given)));
}

v1::Observation ToProto(const Observation& observation, const Theory& theory) {
  v1::Observation proto;
  proto.set_author(observation.stamp.author);
  if (observation.stamp.time_ms != 0)
    *proto.mutable_time() = ToTimestamp(observation.stamp.time_ms);
  proto.set_source(emend::ToProto(observation.source));
  proto.set_superseded(!observation.counts);
  if (observation.impossible) proto.set_impossible(true);
  if (IsDontKnow(observation.finding)) return proto;
  if (const auto* example = std::get_if<Example>(&observation.finding)) {
    *proto.mutable_label() = emend::ToProto(example->label, theory);
  } else {
    *proto.mutable_verdict() =
        emend::ToProto(std::get<LabelledClause>(observation.finding), theory.vocabulary());
  }
  return proto;
}

}  // namespace

v1::Case ToProto(const Record& input, const Vocabulary& vocabulary) {
  v1::Case proto;
  ToProto(input, vocabulary, proto);
  return proto;
}

void ToProto(const Record& input, const Vocabulary& vocabulary, v1::Case& proto) {
  proto.mutable_true_inputs()->Reserve(static_cast<int>(input.true_inputs().Count()));
  for (InputId id = 0; id < vocabulary.inputs().size(); ++id) {
    const Input& owner = vocabulary.inputs()[id];
    if (owner.is_flag() && input.false_inputs()[id]) continue;
    const Value& value = input[id];
    if (owner.is_flag() && value.is_truth()) {
      proto.add_true_inputs(owner.name);
    } else if (owner.is_attribute() && value.is_text()) {
      (*proto.mutable_attributes())[owner.name] = value.text();
    } else if (owner.is_flag() || !value.is_null()) {
      (*proto.mutable_values())[owner.name] = ToProto(value);
    }
  }
}

Expected<Record> FromProto(const v1::Case& input, const Vocabulary& vocabulary) {
  Record record = vocabulary.EmptyRecord();
  for (const std::string& name : input.true_inputs()) {
    if (auto set = SetInput(record, name, Value::Of(true), vocabulary); !set) {
      return Fail(std::move(set.error()));
    }
  }
  for (const auto& [name, text] : input.attributes()) {
    if (auto set = SetInput(record, name, Value::Text(text), vocabulary); !set) {
      return Fail(std::move(set.error()));
    }
  }
  for (const auto& [name, given] : input.values()) {
    auto value = FromProto(given);
    if (!value) {
      value.error().message = fmt::format("the value of '{}': {}", name, value.error().message);
      return Fail(std::move(value.error()));
    }
    if (auto set = SetInput(record, name, *value, vocabulary); !set) {
      return Fail(std::move(set.error()));
    }
  }
  return record;
}

v1::Label ToProto(const Label& label, const Theory& theory) {
  v1::Label proto;
  for (std::size_t i = 0; i < label.size(); ++i) {
    if (label[i].is_missing()) continue;
    const Concept& output = OutputAt(theory, i);
    if (output.role == Role::kOutcome) {
      (*proto.mutable_outcomes())[output.name] = ToProto(label[i]);
    } else {
      (*proto.mutable_outputs())[output.name] = label[i].truth() ? v1::TRUTH_TRUE : v1::TRUTH_FALSE;
    }
  }
  return proto;
}

Expected<Label> FromProto(const v1::Label& label, const Theory& theory) {
  Label values(theory.outputs().size());
  std::size_t unmatched = label.outputs().size() + label.outcomes().size();
  for (std::size_t i = 0; i < values.size() && unmatched > 0; ++i) {
    const std::string& name = OutputAt(theory, i).name;
    Expected<Value> value;
    if (const auto truth = label.outputs().find(name); truth != label.outputs().end()) {
      value = ValueOf(truth->second, name);
    } else if (const auto other = label.outcomes().find(name); other != label.outcomes().end()) {
      value = FromProto(other->second);
    } else {
      continue;
    }
    if (value) value = OutputFromJson(theory, i, *value);
    if (!value) return Fail(std::move(value.error()));
    values[i] = std::move(*value);
    --unmatched;
  }
  if (unmatched > 0) return StrayOutput(label, theory);
  return theory.Canonical(std::move(values));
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

v1::ClauseVerdict ToProto(const LabelledClause& verdict, const Vocabulary& vocabulary) {
  v1::ClauseVerdict proto;
  *proto.mutable_clause() = ToProto(verdict.clause, vocabulary);
  proto.set_entailment(ToProto(verdict.entailment));
  if (verdict.hint) proto.set_hint(vocabulary.Name(*verdict.hint));
  return proto;
}

Expected<LabelledClause> FromProto(const v1::ClauseVerdict& verdict, const Vocabulary& vocabulary) {
  auto clause = FromProto(verdict.clause(), vocabulary);
  if (!clause) return Fail(clause.error());
  const auto entailment = FromProto(verdict.entailment());
  if (!entailment) return Fail(entailment.error());
  if (!verdict.has_hint()) return LabelledClause{std::move(*clause), *entailment, std::nullopt};
  return AtomNamed(verdict.hint(), vocabulary).map([&](AtomId hint) {
    return LabelledClause{std::move(*clause), *entailment, hint};
  });
}

v1::Fact ToProto(const Fact& fact, FactId id, const Theory& theory) {
  v1::Fact proto;
  proto.set_id(FactName(id));
  if (const auto* example = std::get_if<Example>(&fact.finding)) {
    *proto.mutable_example() = ToProto(*example, theory);
  } else {
    *proto.mutable_verdict() = ToProto(std::get<LabelledClause>(fact.finding), theory.vocabulary());
  }
  // That a fact was amended shows in its observations.
  const bool amended = fact.source == Source::kAmendment;
  proto.set_source(ToProto(amended ? fact.observations.front().source : fact.source));
  proto.set_author(fact.stamp.author);
  if (fact.stamp.time_ms != 0) *proto.mutable_time() = ToTimestamp(fact.stamp.time_ms);
  proto.set_confirmed(fact.confirmed);
  for (const Observation& observation : fact.observations) {
    if (!observation.undone) *proto.add_observations() = ToProto(observation, theory);
  }
  proto.set_version(fact.version);
  proto.set_disputed(fact.disputed);
  proto.set_conflicting(fact.conflicting);
  proto.set_impossible(fact.impossible);
  return proto;
}

v1::FactSource ToProto(Source source) {
  return static_cast<v1::FactSource>(static_cast<int>(source) + 1);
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
