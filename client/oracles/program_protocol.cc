#include "client/oracles/program_protocol.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "client/io/text.h"
#include "emend/oracle.h"

namespace emend::client {
namespace {

using nlohmann::json;
using Names = google::protobuf::RepeatedPtrField<std::string>;

template <typename T>
using Parsed = tl::expected<T, std::string>;

tl::unexpected<std::string> Wrong(std::string why) { return tl::unexpected(std::move(why)); }

std::string Quoted(const std::string& text) { return json(text).dump(); }

std::string QuotedList(const Names& names) {
  std::vector<std::string> quoted;
  for (const std::string& name : names) quoted.push_back(Quoted(name));
  return fmt::format("[{}]", Joined(quoted, ", "));
}

std::string WriteClauseQuestion(std::string_view kind, const v1::Clause& clause) {
  return fmt::format(R"("kind": "{}", "clause": {{"body": {}, "head": {}}})", kind,
                     QuotedList(clause.body()), clause.has_head() ? Quoted(clause.head()) : "null");
}

// Null if the key is missing, or if this is no object.
const json& Field(const json& object, const char* key) {
  static const json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

Parsed<v1::Label> ReadLabel(const json& value, const Names& outputs) {
  v1::Label label;
  const auto set = [&](const std::string& output, bool truth) {
    (*label.mutable_outputs())[output] = truth ? v1::TRUTH_TRUE : v1::TRUTH_FALSE;
  };
  if (value.is_boolean()) {
    if (outputs.size() != 1) return Wrong(R"(with several outputs, "label" has to name them)");
    set(outputs[0], value.get<bool>());
    return label;
  }
  if (!value.is_object()) return Wrong(R"(it needs a "label": true, false or an object of those)");
  for (const auto& [output, truth] : value.items()) {
    if (truth.is_null()) continue;
    if (!truth.is_boolean()) return Wrong(fmt::format("the label of {} is no Boolean", output));
    set(output, truth.get<bool>());
  }
  return label;
}

Parsed<v1::Case> ReadCase(const json& object, const std::unordered_set<std::string>& attributes) {
  if (!object.is_object()) return Wrong(R"(it needs "accept": true, or a "case" and its "label")");
  v1::Case input;
  for (const auto& [name, value] : object.items()) {
    if (value.is_null() || value == false) continue;
    if (value.is_string()) {
      (*input.mutable_attributes())[name] = value.get<std::string>();
    } else if (attributes.contains(name)) {
      if (!value.is_number_integer()) {
        return Wrong(fmt::format("{} is an attribute, so its value is a string or null", name));
      }
      (*input.mutable_attributes())[name] = value.dump();
    } else if (value.is_boolean()) {
      input.add_true_inputs(name);
    } else {
      return Wrong(fmt::format("the value of {} is no Boolean", name));
    }
  }
  return input;
}

Parsed<v1::Answer> ReadClause(const json& object) {
  const json& body = Field(object, "body");
  const json& head = Field(object, "head");
  if (!body.is_array() || !(head.is_string() || head.is_null())) {
    return Wrong(R"(it needs "accept": true, or a "clause" with a "body" and a "head")");
  }
  v1::Answer answer;
  v1::Clause& clause = *answer.mutable_counterexample_clause();
  for (const json& name : body) {
    if (!name.is_string()) return Wrong(R"(a clause's "body" is a list of names)");
    clause.add_body(name.get<std::string>());
  }
  if (head.is_string()) clause.set_head(head.get<std::string>());
  return answer;
}

Parsed<v1::Answer> ReadDerivation(const json& object) {
  const json& word = Field(object, "entailment");
  v1::Answer answer;
  v1::Derivation& derivation = *answer.mutable_derivation();
  if (word == "not_implied") derivation.set_entailment(v1::ENTAILMENT_NOT_IMPLIED);
  if (word == "implied") derivation.set_entailment(v1::ENTAILMENT_IMPLIED);
  if (word == "subsumed") derivation.set_entailment(v1::ENTAILMENT_SUBSUMED);
  if (derivation.entailment() == v1::ENTAILMENT_UNSPECIFIED) {
    return Wrong(R"(it needs an "entailment": "not_implied", "implied" or "subsumed")");
  }
  const json& hint = Field(object, "hint");
  if (!hint.is_string() && !hint.is_null()) return Wrong(R"(a "hint" is the name of an input)");
  if (hint.is_string()) derivation.set_hint(hint.get<std::string>());
  return answer;
}

}  // namespace

ProgramProtocol::ProgramProtocol(v1::Signature signature) : signature_(std::move(signature)) {
  for (const v1::Input& input : signature_.inputs()) {
    keys_.push_back(Quoted(input.name()) + ": ");
    if (!input.values().empty()) attributes_.insert(input.name());
  }
}

std::string ProgramProtocol::WriteCase(const v1::Case& input) const {
  const std::unordered_set<std::string_view> holding(input.true_inputs().begin(),
                                                     input.true_inputs().end());
  std::string text;
  for (int i = 0; i < signature_.inputs_size(); ++i) {
    const v1::Input& each = signature_.inputs(i);
    if (i > 0) text += ", ";
    text += keys_[i];
    if (each.values().empty()) {
      text += holding.contains(each.name()) ? "true" : "false";
    } else {
      const auto value = input.attributes().find(each.name());
      text += value == input.attributes().end() ? "null" : Quoted(value->second);
    }
  }
  return text;
}

std::string ProgramProtocol::Write(const v1::Question& question) const {
  std::string fields;
  if (question.has_membership()) {
    fields = fmt::format(R"("kind": "membership", "case": {{{}}}, "outputs": {})",
                         WriteCase(question.membership().case_()),
                         QuotedList(question.membership().outputs()));
  } else if (question.has_equivalence()) {
    fields = fmt::format(R"("kind": "equivalence", "theory": {}{})",
                         Quoted(question.equivalence().theory()),
                         question.equivalence().wants_clause() ? R"(, "wants": "clause")" : "");
  } else if (question.has_derivation()) {
    fields = WriteClauseQuestion("derivation", question.derivation().clause());
  } else {
    fields = WriteClauseQuestion("hint", question.hint().clause());
  }
  return fmt::format("{{{}}}\n", fields);
}

Parsed<v1::Answer> ProgramProtocol::Read(std::string_view line,
                                         const v1::Question& question) const {
  const json object = json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!object.is_object()) return Wrong("it is not a JSON object");
  if (Field(object, "unknown") == true) return DontKnow();
  if (question.has_derivation() || question.has_hint()) return ReadDerivation(object);

  v1::Answer answer;
  if (question.has_equivalence()) {
    if (Field(object, "accept") == true) {
      if (Field(object, "case").is_null() && Field(object, "clause").is_null()) return Accepted();
      return Wrong("it both accepts and gives a counterexample");
    }
    if (question.equivalence().wants_clause()) return ReadClause(Field(object, "clause"));
    Parsed<v1::Case> input = ReadCase(Field(object, "case"), attributes_);
    if (!input) return Wrong(input.error());
    *answer.mutable_counterexample()->mutable_case_() = std::move(*input);
  }
  Parsed<v1::Label> label = ReadLabel(Field(object, "label"), signature_.outputs());
  if (!label) return Wrong(label.error());
  if (question.has_membership() && label->outputs().empty()) return DontKnow();
  *(question.has_membership() ? answer.mutable_label()
                              : answer.mutable_counterexample()->mutable_label()) =
      std::move(*label);
  return answer;
}

}  // namespace emend::client
