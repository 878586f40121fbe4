#include "emend/oracle.h"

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

}  // namespace

tl::unexpected<v1::Error> Failure(std::string reason, std::string message) {
  v1::Error error;
  error.set_code(GRPC_STATUS_UNKNOWN);
  error.set_reason(std::move(reason));
  error.set_message(std::move(message));
  return tl::unexpected(std::move(error));
}

ErrorOr<void> Oracle::Hear(const v1::Receipt& receipt) {
  if (!receipt.has_refusal() || IsLostRace(receipt.refusal())) return {};
  return tl::unexpected(receipt.refusal());
}

bool IsLostRace(const v1::Error& refusal) {
  return refusal.code() == GRPC_STATUS_ABORTED || refusal.reason() == "STALE_QUESTION";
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

}  // namespace emend::client
