#include "proto/convert/session.h"

#include "proto/convert/evidence.h"

namespace emend {
namespace {

// These enums are in the same order on both sides.
static_assert(static_cast<int>(State::kFailed) + 1 == v1::SESSION_STATE_FAILED);
static_assert(static_cast<int>(EditKind::kAddRule) + 1 == v1::EDIT_KIND_ADD_RULE);
static_assert(static_cast<int>(Basis::kExamples) == v1::BASIS_EXAMPLES);

template <typename Repeated>
auto ToVector(const Repeated& field) {
  return std::vector(field.begin(), field.end());
}

template <typename T, typename Repeated>
void Assign(const std::vector<T>& items, Repeated* field) {
  field->Assign(items.begin(), items.end());
}

template <typename T, typename Repeated>
void EachToProto(const std::vector<T>& items, Repeated* field) {
  for (const T& item : items) *field->Add() = ToProto(item);
}

template <typename Repeated>
auto EachFromProto(const Repeated& field) {
  std::vector<decltype(FromProto(field[0]))> items;
  items.reserve(field.size());
  for (const auto& item : field) items.push_back(FromProto(item));
  return items;
}

v1::Fit FitToProto(const FitReport& fit) {
  v1::Fit proto;
  proto.set_rows(fit.rows);
  proto.set_errors_before(fit.errors_before);
  proto.set_errors_after(fit.errors_after);
  Assign(fit.misfit_rows, proto.mutable_misfit_rows());
  Assign(fit.undecided_rows, proto.mutable_undecided_rows());
  proto.set_folds(fit.folds);
  proto.set_held_out_errors(fit.held_out_errors);
  return proto;
}

FitReport FitFromProto(const v1::Fit& fit) {
  return {.rows = fit.rows(),
          .errors_before = fit.errors_before(),
          .errors_after = fit.errors_after(),
          .misfit_rows = ToVector(fit.misfit_rows()),
          .undecided_rows = ToVector(fit.undecided_rows()),
          .folds = fit.folds(),
          .held_out_errors = fit.held_out_errors()};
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
  return {file.name(), file.format(), file.content()};
}

v1::Settings ToProto(const Settings& settings) {
  v1::Settings proto;
  proto.set_algorithm(settings.algorithm);
  proto.set_seed(settings.seed);
  proto.set_max_questions(settings.max_questions);
  return proto;
}

Settings FromProto(const v1::Settings& settings) {
  Settings result{.seed = settings.seed(), .max_questions = settings.max_questions()};
  if (!settings.algorithm().empty()) result.algorithm = settings.algorithm();
  return result;
}

v1::Specification ToProto(const Specification& specification) {
  v1::Specification proto;
  *proto.mutable_rules() = ToProto(specification.rules);
  *proto.mutable_settings() = ToProto(specification.settings);
  for (const ExtraInput& extra : specification.extra_inputs) {
    v1::Input& input = *proto.add_extra_inputs();
    input.set_name(extra.name);
    Assign(extra.values, input.mutable_values());
  }
  if (specification.examples) *proto.mutable_examples() = ToProto(*specification.examples);
  if (specification.fit) {
    proto.mutable_fit()->set_exact(specification.fit->exact);
    proto.mutable_fit()->set_folds(specification.fit->folds);
  }
  proto.mutable_path_digests()->Assign(specification.path_digests.begin(),
                                       specification.path_digests.end());
  return proto;
}

Specification FromProto(const v1::Specification& specification) {
  Specification result{.rules = FromProto(specification.rules()),
                       .settings = FromProto(specification.settings())};
  for (const v1::Input& input : specification.extra_inputs()) {
    result.extra_inputs.push_back({input.name(), ToVector(input.values())});
  }
  if (specification.has_examples()) result.examples = FromProto(specification.examples());
  if (specification.has_fit()) {
    result.fit = FitOptions{specification.fit().exact(), specification.fit().folds()};
  }
  result.path_digests.assign(specification.path_digests().begin(),
                             specification.path_digests().end());
  return result;
}

v1::Signature SignatureOf(const Theory& theory) {
  v1::Signature signature;
  for (const Input& input : theory.vocabulary().inputs()) {
    v1::Input& proto = *signature.add_inputs();
    proto.set_name(input.name);
    if (!input.is_attribute) continue;
    for (const AtomId atom : input.atoms) proto.add_values(theory.vocabulary().atom(atom).value);
  }
  Assign(theory.OutputNames(), signature.mutable_outputs());
  return signature;
}

Expected<Vocabulary> VocabularyOf(const v1::Signature& signature) {
  Vocabulary vocabulary;
  for (const v1::Input& input : signature.inputs()) {
    if (input.values().empty()) {
      if (auto atom = vocabulary.AddBoolean(input.name()); !atom) return Fail(atom.error());
    }
    for (const std::string& value : input.values()) {
      if (auto atom = vocabulary.AddValue(input.name(), value); !atom) return Fail(atom.error());
    }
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

v1::Trouble ToProto(const Trouble& trouble) {
  v1::Trouble proto;
  proto.set_reason(trouble.reason);
  proto.set_message(trouble.message);
  for (const FactId fact : trouble.facts) proto.add_facts(FactName(fact));
  return proto;
}

v1::Basis ToProto(Basis basis) { return static_cast<v1::Basis>(basis); }

Basis FromProto(v1::Basis basis) {
  return v1::Basis_IsValid(basis) ? static_cast<Basis>(basis) : Basis::kNone;
}

v1::Hunk ToProto(const Hunk& hunk) {
  v1::Hunk proto;
  proto.set_line(hunk.line);
  Assign(hunk.removed, proto.mutable_removed());
  Assign(hunk.added, proto.mutable_added());
  return proto;
}

Hunk FromProto(const v1::Hunk& hunk) {
  return {hunk.line(), ToVector(hunk.removed()), ToVector(hunk.added())};
}

v1::Edit ToProto(const ReportedEdit& edit) {
  v1::Edit proto;
  proto.set_kind(static_cast<v1::EditKind>(static_cast<int>(edit.kind) + 1));
  proto.set_line(edit.line);
  proto.set_text(edit.text);
  Assign(edit.facts, proto.mutable_facts());
  return proto;
}

ReportedEdit FromProto(const v1::Edit& edit) {
  ReportedEdit result{.line = edit.line(), .text = edit.text(), .facts = ToVector(edit.facts())};
  if (edit.kind() != v1::EDIT_KIND_UNSPECIFIED && v1::EditKind_IsValid(edit.kind())) {
    result.kind = static_cast<EditKind>(edit.kind() - 1);
  }
  return result;
}

v1::Result ToProto(const Result& result) {
  v1::Result proto;
  proto.set_basis(ToProto(result.basis));
  proto.set_algorithm(result.algorithm);
  EachToProto(result.edits, proto.mutable_edits());
  EachToProto(result.diff, proto.mutable_diff());
  for (const FactId fact : result.assumed) proto.add_assumed_facts(FactName(fact));
  for (const auto& edits : result.alternatives) {
    EachToProto(edits, proto.add_alternatives()->mutable_edits());
  }
  Assign(result.notes, proto.mutable_notes());
  if (result.fit) *proto.mutable_fit() = FitToProto(*result.fit);
  return proto;
}

Result FromProto(const v1::Result& result) {
  Result read{.basis = FromProto(result.basis()),
              .algorithm = result.algorithm(),
              .edits = EachFromProto(result.edits()),
              .diff = EachFromProto(result.diff()),
              .revised_text = result.revised_text(),
              .notes = ToVector(result.notes())};
  for (const std::string& name : result.assumed_facts()) {
    if (const auto fact = ParseFactName(name)) read.assumed.push_back(*fact);
  }
  for (const v1::Alternative& alternative : result.alternatives()) {
    read.alternatives.push_back(EachFromProto(alternative.edits()));
  }
  if (result.has_fit()) read.fit = FitFromProto(result.fit());
  return read;
}

Expected<Derivation> FromProto(const v1::Derivation& derivation, const Vocabulary& vocabulary) {
  const auto entailment = FromProto(derivation.entailment());
  if (!entailment) return Fail(entailment.error());
  if (!derivation.has_hint()) return Derivation{*entailment, std::nullopt};
  return AtomNamed(derivation.hint(), vocabulary).map([&](AtomId hint) {
    return Derivation{*entailment, hint};
  });
}

Expected<Answer> FromProto(const v1::Answer& answer, const Theory& theory) {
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
    case v1::Answer::KIND_NOT_SET:
      break;
  }
  return Fail(Code::kInvalidArgument, "INVALID_ANSWER",
              "the answer is empty; set a label, accept, a counterexample, a derivation or "
              "dont_know");
}

}  // namespace emend
