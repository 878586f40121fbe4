#include "proto/convert/session.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "proto/convert/evidence.h"
#include "proto/convert/repeated.h"
#include "proto/convert/table.h"
#include "proto/convert/value.h"

namespace emend {
namespace {

// These enums are in the same order on both sides.
static_assert(static_cast<int>(State::kFailed) + 1 == v1::SESSION_STATE_FAILED);
static_assert(static_cast<int>(InputKind::kNumber) + 1 == v1::INPUT_KIND_NUMBER);

InputKind KindOf(const v1::Input& input) {
  if (input.kind() == v1::INPUT_KIND_NUMBER || input.has_range()) return InputKind::kNumber;
  const bool has_values = input.kind() == v1::INPUT_KIND_ATTRIBUTE || !input.values().empty();
  return has_values ? InputKind::kAttribute : InputKind::kFlag;
}

Expected<ExtraInput> ExtraInputOf(const v1::Input& input) {
  const InputKind kind = KindOf(input);
  if ((kind == InputKind::kAttribute) == input.values().empty()) {
    return Fail(Code::kInvalidArgument, "INVALID_REQUEST",
                fmt::format("the extra input '{:.80}' needs values if it is an attribute, and can "
                            "have none if it is a number",
                            input.name()));
  }
  ExtraInput extra{input.name(), ToVector(input.values()), kind == InputKind::kNumber};
  if (!input.has_range()) return extra;
  return FromProto(input.range()).map([&](const Range& range) {
    extra.range = range;
    return extra;
  });
}

v1::Input InputToProto(const Input& input, const Vocabulary& vocabulary) {
  v1::Input proto;
  proto.set_name(input.name);
  proto.set_kind(static_cast<v1::InputKind>(static_cast<int>(input.kind) + 1));
  if (input.range()) *proto.mutable_range() = ToProto(*input.range());
  proto.set_declared(input.is_attribute() && input.declared);
  proto.set_nullable(input.nullable);
  if (!input.is_attribute()) return proto;
  for (const AtomId atom : input.atoms) {
    const Value& value = vocabulary.atom(atom).constant;
    if (!value.is_null()) proto.add_values(value.ToString());
  }
  return proto;
}

v1::Outcome OutcomeToProto(ConceptId id, const Theory& theory) {
  const Outcome& outcome = theory.OutcomeOf(id);
  v1::Outcome proto;
  proto.set_name(theory.concepts()[id].name);
  proto.set_is_total(outcome.policy == HitPolicy::kSum || outcome.policy == HitPolicy::kCount);
  proto.set_is_list(outcome.collects() && !proto.is_total());
  std::set<Value> listed = {Value::Null()};
  const auto list = [&](const Value& value) {
    if (listed.insert(value).second) *proto.add_values() = ToProto(value);
  };
  // The file's order is the one that its readers know.
  for (const RuleId rule : theory.concepts()[id].rules) list(theory.rules()[rule].value);
  for (const auto& entry : outcome.values) list(entry.first.first);
  if (!outcome.collects()) list(outcome.fallback);
  return proto;
}

// Puts "label 3 of the batch: " or the like before the message.
tl::unexpected<Error> InBatch(Error error, std::string_view what, std::size_t index) {
  error.message = fmt::format("{} {} of the batch: {}", what, index + 1, error.message);
  return Fail(std::move(error));
}

Expected<Answer> BatchOf(const v1::BatchLabels& batch, const Theory& theory) {
  BatchLabels read{.impossible = {batch.impossible().begin(), batch.impossible().end()}};
  read.labels.reserve(batch.labels_size());
  for (const v1::Label& given : batch.labels()) {
    auto label = FromProto(given, theory);
    if (!label) return InBatch(std::move(label.error()), "label", read.labels.size());
    read.labels.push_back(std::move(*label));
  }
  return read;
}

Expected<Answer> AnswerOf(const v1::Answer& answer, const Theory& theory) {
  switch (answer.kind_case()) {
    case v1::Answer::kLabel:
      return FromProto(answer.label(), theory);
    case v1::Answer::kAccept:
      return Accept{answer.accept().proved()};
    case v1::Answer::kCounterexample:
      return FromProto(answer.counterexample(), theory);
    case v1::Answer::kCounterexampleClause:
      return FromProto(answer.counterexample_clause(), theory.vocabulary());
    case v1::Answer::kDerivation:
      return FromProto(answer.derivation(), theory.vocabulary());
    case v1::Answer::kDontKnow:
      return DontKnow{};
    case v1::Answer::kImpossible:
      return Impossible{};
    case v1::Answer::kLabels:
      return BatchOf(answer.labels(), theory);
    case v1::Answer::KIND_NOT_SET:
      break;
  }
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              "the answer is empty; set a label, labels, accept, a counterexample, a derivation, "
              "impossible or dont_know");
}

}  // namespace

v1::TextFile ToProto(const TextFile& file) {
  v1::TextFile proto;
  proto.set_name(file.name);
  proto.set_format(file.format);
  proto.set_content(file.content);
  return proto;
}

TextFile FromProto(const v1::TextFile& file) {
  return {file.name(), file.format(), file.content().empty() ? file.text() : file.content()};
}

v1::Settings ToProto(const Settings& settings) {
  v1::Settings proto;
  proto.set_algorithm(settings.algorithm);
  proto.set_seed(settings.seed);
  proto.set_max_questions(settings.max_questions);
  if (settings.tolerance != kDefaultTolerance) proto.set_tolerance(settings.tolerance);
  if (settings.tests) proto.set_tests(*settings.tests);
  proto.set_cases_only(settings.cases_only);
  proto.set_reliable_oracle(settings.never_slips);
  proto.set_few_options(settings.few_options);
  return proto;
}

Settings FromProto(const v1::Settings& settings) {
  Settings read{.seed = settings.seed(),
                .max_questions = settings.max_questions(),
                .cases_only = settings.cases_only(),
                .never_slips = settings.reliable_oracle(),
                .few_options = settings.few_options()};
  if (!settings.algorithm().empty()) read.algorithm = settings.algorithm();
  if (settings.has_tolerance()) read.tolerance = settings.tolerance();
  if (settings.has_tests()) read.tests = settings.tests();
  return read;
}

v1::Pace ToProto(const Pace& pace) {
  v1::Pace proto;
  proto.set_tests(pace.tests);
  proto.set_open_questions(pace.open_questions);
  proto.set_batch_size(pace.batch_size);
  proto.set_open_batches(pace.open_batches);
  return proto;
}

Pace FromProto(const v1::Pace& pace) {
  Pace read{.batch_size = pace.batch_size(), .open_batches = pace.open_batches()};
  if (pace.tests() != 0) read.tests = pace.tests();
  if (pace.open_questions() != 0) read.open_questions = pace.open_questions();
  return read;
}

v1::Specification ToProto(const Specification& specification) {
  v1::Specification proto;
  *proto.mutable_rules() = ToProto(specification.rules);
  *proto.mutable_settings() = ToProto(specification.settings);
  for (const ExtraInput& extra : specification.extra_inputs) {
    v1::Input& input = *proto.add_extra_inputs();
    input.set_name(extra.name);
    Fill(input.mutable_values(), extra.values);
    if (extra.number) input.set_kind(v1::INPUT_KIND_NUMBER);
    if (extra.range) *input.mutable_range() = ToProto(*extra.range);
  }
  if (specification.examples) *proto.mutable_examples() = ToProto(*specification.examples);
  if (specification.records) *proto.mutable_records() = ToProto(*specification.records);
  if (specification.must) *proto.mutable_must() = ToProto(*specification.must);
  if (specification.fit) {
    proto.mutable_fit()->set_exact(specification.fit->exact);
    proto.mutable_fit()->set_folds(specification.fit->folds);
  }
  Fill(proto.mutable_path_digests(), specification.path_digests);
  if (specification.table_options != TableOptions()) {
    *proto.mutable_table_options() = ToProto(specification.table_options);
  }
  if (specification.miss_cost != 1) proto.set_miss_cost(specification.miss_cost);
  return proto;
}

Expected<Specification> FromProto(const v1::Specification& specification) {
  Specification read{.rules = FromProto(specification.rules()),
                     .settings = FromProto(specification.settings()),
                     .path_digests = ToVector(specification.path_digests()),
                     .table_options = FromProto(specification.table_options())};
  for (const v1::Input& input : specification.extra_inputs()) {
    auto extra = ExtraInputOf(input);
    if (!extra) return Fail(std::move(extra.error()));
    read.extra_inputs.push_back(std::move(*extra));
  }
  if (specification.has_examples()) read.examples = FromProto(specification.examples());
  if (specification.has_records()) read.records = FromProto(specification.records());
  if (specification.has_must()) read.must = FromProto(specification.must());
  if (specification.has_fit()) {
    read.fit = FitOptions{specification.fit().exact(), specification.fit().folds()};
  }
  if (specification.miss_cost() != 0) read.miss_cost = specification.miss_cost();
  return read;
}

v1::Signature SignatureOf(const Theory& theory) {
  v1::Signature signature;
  for (const Input& input : theory.vocabulary().inputs()) {
    *signature.add_inputs() = InputToProto(input, theory.vocabulary());
  }
  for (const ConceptId id : theory.outputs()) {
    const Concept& output = theory.concepts()[id];
    signature.add_outputs(output.name);
    if (output.role == Role::kOutcome) *signature.add_outcomes() = OutcomeToProto(id, theory);
  }
  return signature;
}

Expected<Vocabulary> VocabularyOf(const v1::Signature& signature) {
  Vocabulary vocabulary;
  for (const v1::Input& input : signature.inputs()) {
    const InputKind kind = KindOf(input);
    const Expected<InputId> id = vocabulary.AddInput(input.name(), kind);
    if (!id) return Fail(id.error());
    if (kind == InputKind::kFlag) {
      if (auto atom = vocabulary.AddBoolean(input.name()); !atom) return Fail(atom.error());
    }
    for (const std::string& value : input.values()) {
      if (auto atom = vocabulary.AddValue(input.name(), value); !atom) return Fail(atom.error());
    }
    if (input.nullable()) vocabulary.MarkNullable(*id);
    if (!input.has_range()) continue;
    const Expected<Range> range = FromProto(input.range());
    if (!range) return Fail(range.error());
    vocabulary.SetRange(*id, *range);
  }
  return vocabulary;
}

v1::SessionState ToProto(State state) {
  return static_cast<v1::SessionState>(static_cast<int>(state) + 1);
}

v1::QuestionCounts ToProto(const QuestionCounts& counts) {
  v1::QuestionCounts proto;
  proto.set_membership(counts.membership);
  proto.set_equivalence(counts.equivalence);
  proto.set_derivation(counts.derivation);
  proto.set_hint(counts.hint);
  return proto;
}

v1::Trouble ToProto(const StopReason& stop_reason) {
  v1::Trouble proto;
  proto.set_reason(stop_reason.reason);
  proto.set_message(stop_reason.message);
  for (const FactId fact : stop_reason.facts) proto.add_facts(FactName(fact));
  return proto;
}

Expected<Derivation> FromProto(const v1::Derivation& derivation, const Vocabulary& vocabulary) {
  const auto entailment = FromProto(derivation.entailment());
  if (!entailment) return Fail(entailment.error());
  if (!derivation.has_hint()) return Derivation{*entailment, std::nullopt};
  return AtomNamed(derivation.hint(), vocabulary).map([&](AtomId hint) {
    return Derivation{*entailment, hint};
  });
}

Expected<command::Reply> FromProto(const v1::Answer& answer, const Theory& theory) {
  Expected<Answer> read = AnswerOf(answer, theory);
  if (!read) return Fail(std::move(read.error()));
  command::Reply reply{answer.question_id(), std::move(*read)};
  for (const v1::Case& given : answer.labels().cases()) {
    auto input = FromProto(given, theory.vocabulary());
    if (!input) return InBatch(std::move(input.error()), "case", reply.cases.size());
    reply.cases.push_back(std::move(*input));
  }
  if (answer.has_case_() && !answer.has_labels()) {
    auto input = FromProto(answer.case_(), theory.vocabulary());
    if (!input) return Fail(std::move(input.error()));
    reply.cases.push_back(std::move(*input));
  }
  return reply;
}

}  // namespace emend
