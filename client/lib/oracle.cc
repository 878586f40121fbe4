#include "emend/oracle.h"

#include <google/protobuf/util/field_mask_util.h>
#include <grpc/status.h>

#include <algorithm>
#include <utility>

namespace emend::client {
namespace {

v1::Label LabelOf(const std::map<std::string, bool>& values) {
  v1::Label label;
  for (const auto& [output, value] : values) {
    (*label.mutable_outputs())[output] = value ? v1::TRUTH_TRUE : v1::TRUTH_FALSE;
  }
  return label;
}

// Copying a session's batches only to drop them would take longer than labelling them.
v1::Session WithoutQuestions(const v1::Session& session) {
  using google::protobuf::util::FieldMaskUtil;
  google::protobuf::FieldMask mask = FieldMaskUtil::GetFieldMaskForAllFields<v1::Session>();
  auto& paths = *mask.mutable_paths();
  for (const char* name : {"question", "other_questions"})
    paths.erase(std::ranges::find(paths, name));
  v1::Session rest;
  FieldMaskUtil::MergeMessageTo(session, mask, {}, &rest);
  return rest;
}

ErrorOr<v1::Answer> AskEachCase(Oracle& oracle, const v1::Session& whole) {
  const v1::BatchQuestion& batch = whole.question().batch();
  v1::Session session = WithoutQuestions(whole);
  session.mutable_question()->set_id(whole.question().id());
  v1::MembershipQuestion& one = *session.mutable_question()->mutable_membership();
  *one.mutable_outputs() = batch.outputs();
  one.set_probe(true);
  v1::Answer all;
  for (const v1::Case& input : batch.cases()) {
    *one.mutable_case_() = input;
    ErrorOr<v1::Answer> answer = oracle.Ask(session);
    if (!answer || answer->kind_case() == v1::Answer::KIND_NOT_SET) return answer;
    AddToBatch(*all.mutable_labels(), std::move(*answer));
  }
  return all;
}

}  // namespace

tl::unexpected<v1::Error> Failure(std::string reason, std::string message) {
  v1::Error error;
  error.set_code(GRPC_STATUS_UNKNOWN);
  error.set_reason(std::move(reason));
  error.set_message(std::move(message));
  return tl::unexpected(std::move(error));
}

ErrorOr<std::vector<v1::Answer>> Oracle::AskSeveral(const v1::Session& session) {
  const v1::Question& question = session.question();
  ErrorOr<v1::Answer> answer = question.has_batch() ? AskEachCase(*this, session) : Ask(session);
  if (!answer) return tl::unexpected(answer.error());
  std::vector<v1::Answer> answers;
  if (answer->kind_case() == v1::Answer::KIND_NOT_SET) return answers;
  // Repeating a batch's cases would double the cost of its labels, which are cheap to give again.
  answer->set_question_id(question.id());
  answers.push_back(question.has_batch() ? std::move(*answer)
                                         : AnswerTo(question, std::move(*answer)));
  return answers;
}

v1::Pace Oracle::ChoosePace(const v1::Session& session) {
  return session.pace().batch_size() > 0 ? v1::Pace() : session.pace();
}

ErrorOr<void> Oracle::Hear(const v1::Receipt& receipt) {
  if (!receipt.has_refusal() || IsLostRace(receipt.refusal())) return {};
  return tl::unexpected(receipt.refusal());
}

bool IsLostRace(const v1::Error& refusal) {
  return refusal.code() == GRPC_STATUS_ABORTED || refusal.reason() == "STALE_QUESTION";
}

std::vector<const v1::Question*> OpenQuestions(const v1::Session& session) {
  std::vector<const v1::Question*> questions;
  if (session.has_question()) questions.push_back(&session.question());
  for (const v1::Question& question : session.other_questions()) questions.push_back(&question);
  return questions;
}

v1::Answer AnswerTo(const v1::Question& question, v1::Answer answer) {
  answer.set_question_id(question.id());
  if (question.has_membership()) *answer.mutable_case_() = question.membership().case_();
  if (question.has_batch() && answer.has_labels()) {
    *answer.mutable_labels()->mutable_cases() = question.batch().cases();
  }
  return answer;
}

void AddToBatch(v1::BatchLabels& batch, v1::Answer answer) {
  if (answer.has_impossible()) batch.add_impossible(batch.labels_size());
  *batch.add_labels() = std::move(*answer.mutable_label());
}

std::string ValueOf(const v1::Case& input, const std::string& name) {
  if (const auto found = input.attributes().find(name); found != input.attributes().end()) {
    return found->second;
  }
  const auto found = input.values().find(name);
  if (found == input.values().end()) return "";
  return found->second.has_number() ? found->second.number() : found->second.text();
}

bool Holds(const v1::Case& input, std::string_view boolean_input) {
  return std::ranges::find(input.true_inputs(), boolean_input) != input.true_inputs().end();
}

v1::Answer Labelled(const std::map<std::string, bool>& label) {
  v1::Answer answer;
  *answer.mutable_label() = LabelOf(label);
  return answer;
}

v1::Answer Counterexample(v1::Case input, const std::map<std::string, bool>& label) {
  v1::Answer answer;
  *answer.mutable_counterexample()->mutable_case_() = std::move(input);
  *answer.mutable_counterexample()->mutable_label() = LabelOf(label);
  return answer;
}

v1::Answer Accepted(bool proved) {
  v1::Answer answer;
  answer.mutable_accept()->set_proved(proved);
  return answer;
}

v1::Answer DontKnow() {
  v1::Answer answer;
  answer.mutable_dont_know();
  return answer;
}

v1::Answer Impossible() {
  v1::Answer answer;
  answer.mutable_impossible();
  return answer;
}

v1::Answer Decided(const std::string& outcome, const std::string& value) {
  v1::Answer answer;
  (*answer.mutable_label()->mutable_outcomes())[outcome].set_text(value);
  return answer;
}

}  // namespace emend::client
