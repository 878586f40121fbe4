#include "client/oracles/target_oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "client/io/errors.h"
#include "client/io/text.h"
#include "engine/logic/compare.h"
#include "engine/text/document.h"
#include "proto/convert/evidence.h"
#include "proto/convert/session.h"

namespace emend::client {
namespace {

std::vector<std::string> AtomsMissingFrom(const Vocabulary& known, const Vocabulary& wanted) {
  std::vector<std::string> missing;
  for (AtomId atom = 0; atom < wanted.size(); ++atom) {
    if (!known.FindSame(wanted, atom)) missing.push_back(wanted.Name(atom));
  }
  return missing;
}

}  // namespace

ErrorOr<void> RequireSameOutputs(const std::string& first, std::vector<std::string> first_outputs,
                                 const std::string& second,
                                 std::vector<std::string> second_outputs) {
  std::ranges::sort(first_outputs);
  std::ranges::sort(second_outputs);
  std::vector<std::string> differences;
  const auto note = [&](const std::string& file, const auto& own, const auto& other) {
    std::vector<std::string> extra;
    std::ranges::set_difference(own, other, std::back_inserter(extra));
    if (!extra.empty()) differences.push_back(fmt::format("only {} has {}", file, Listed(extra)));
  };
  note(first, first_outputs, second_outputs);
  note(second, second_outputs, first_outputs);
  if (differences.empty()) return {};
  return BadInput("OUTPUTS_DIFFER",
                  fmt::format("the outputs differ: {}. An `outputs` line says which names count",
                              Joined(differences, ", and ")));
}

TargetOracle::TargetOracle(std::string name, Theory theory, std::stop_token stop)
    : name_(std::move(name)), target_(std::move(theory)), stop_(std::move(stop)) {}

google::protobuf::RepeatedPtrField<v1::Input> TargetOracle::inputs() const {
  return SignatureOf(target_.theory()).inputs();
}

ErrorOr<void> TargetOracle::Begin(const v1::Session& session) {
  const auto& names = session.signature().outputs();
  const std::vector<std::string> outputs(names.begin(), names.end());
  // The target may have more, such as a definition that its corrections left unused.
  const std::optional<Theory> theory = target_.theory().WithOutputs(outputs);
  if (!theory) {
    return RequireSameOutputs(session.title(), outputs, name_, target_.theory().OutputNames());
  }
  Expected<Vocabulary> vocabulary = VocabularyOf(session.signature());
  if (!vocabulary) return Pass(vocabulary);
  const auto missing = AtomsMissingFrom(*vocabulary, target_.theory().vocabulary());
  if (!missing.empty()) {
    return BadInput("INPUTS_DIFFER",
                    fmt::format("{} uses {}, which this session does not know; start a new one "
                                "with this target",
                                name_, Listed(missing)));
  }
  target_ = Target(theory->Over(std::make_shared<Vocabulary>(std::move(*vocabulary))));
  return {};
}

ErrorOr<v1::Answer> TargetOracle::Ask(const v1::Session& session) {
  const v1::Question& question = session.question();
  Expected<v1::Answer> answer = DontKnow();
  if (question.has_membership()) answer = Classify(question.membership());
  if (question.has_equivalence()) answer = Judge(question.equivalence());
  if (question.has_derivation()) answer = Derive(question.derivation().clause(), false);
  if (question.has_hint()) answer = Derive(question.hint().clause(), true);
  // A comparison that was cut short proves nothing.
  if (stop_.stop_requested()) return Failure(kStopped, "stopped before the session ended");
  if (!answer) return Pass(answer);
  return std::move(*answer);
}

Expected<v1::Answer> TargetOracle::Classify(const v1::MembershipQuestion& question) const {
  const Expected<Case> input = FromProto(question.case_(), target_.theory().vocabulary());
  if (!input) return Fail(input.error());
  v1::Answer answer;
  *answer.mutable_label() = ToProto(target_.Classify(*input), target_.theory());
  return answer;
}

Expected<Theory> TargetOracle::Read(const TextFile& rules) const {
  const Expected<Document> document = Document::Read(rules);
  if (!document) return Fail(document.error());
  const Theory& right = target_.theory();
  const std::optional<Theory> theory = document->theory().WithOutputs(right.OutputNames());
  if (!theory || !AtomsMissingFrom(right.vocabulary(), theory->vocabulary()).empty()) {
    return Fail(Code::kInternal, "BAD_QUESTION", "the server proposed rules with other names");
  }
  return theory->Over(right.shared_vocabulary());
}

Expected<v1::Answer> TargetOracle::Judge(const v1::EquivalenceQuestion& question) {
  const Theory& right = target_.theory();
  const Expected<Theory> hypothesis = Read({"the proposed rules", "rules", question.theory()});
  if (!hypothesis) return Fail(hypothesis.error());
  v1::Answer answer = Accepted(/*proved=*/true);
  if (question.wants_clause()) {
    const auto verdict = target_.ClauseCounterexample(*hypothesis);
    if (!verdict) return Fail(verdict.error());
    if (*verdict) {
      *answer.mutable_counterexample_clause() = ToProto((*verdict)->clause, right.vocabulary());
    }
    return answer;
  }
  if (initial_rules_ && !bounds_ && hypothesis->Find(Role::kAssumptions)) {
    Expected<Theory> initial = Read(*initial_rules_);
    if (!initial) return Fail(initial.error());
    bounds_ = std::move(*initial);
  }
  const Comparison comparison =
      CompareWithin(bounds_ ? *bounds_ : *hypothesis, *hypothesis, right, stop_);
  if (comparison.verdict == Comparison::Verdict::kDifferent) {
    *answer.mutable_counterexample() =
        ToProto(Example{comparison.witness, target_.Classify(comparison.witness)}, right);
  }
  return answer;
}

Expected<v1::Answer> TargetOracle::Derive(const v1::Clause& clause, bool wants_hint) {
  const Vocabulary& vocabulary = target_.theory().vocabulary();
  const auto verdict = FromProto(clause, vocabulary).and_then([&](const HornClause& asked) {
    return target_.Derive(asked, wants_hint);
  });
  if (!verdict) return Fail(verdict.error());
  v1::Answer answer;
  answer.mutable_derivation()->set_entailment(ToProto(verdict->entailment));
  if (verdict->hint) answer.mutable_derivation()->set_hint(vocabulary.Name(*verdict->hint));
  return answer;
}

}  // namespace emend::client
