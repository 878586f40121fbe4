#include "client/cli/json_report.h"

#include <google/protobuf/util/time_util.h>

#include <map>
#include <nlohmann/json.hpp>

#include "client/io/text.h"
#include "client/io/wording.h"

namespace emend::client {
namespace {

using google::protobuf::util::TimeUtil;
using Json = nlohmann::ordered_json;

std::string Printed(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + "\n";
}

template <typename Range, typename Convert = std::identity>
Json Array(const Range& items, Convert convert = {}) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// Adding keys one by one would search all the earlier ones.
Json Object(const std::map<std::string, Json>& fields) {
  return Json::object_t(fields.begin(), fields.end());
}

Json OfCase(const v1::Case& input) {
  std::map<std::string, Json> values;
  for (const std::string& name : input.true_inputs()) values[name] = true;
  for (const auto& [name, value] : input.attributes()) values[name] = value;
  return Object(values);
}

Json OfLabel(const v1::Label& label) {
  std::map<std::string, Json> values;
  for (const auto& [output, truth] : label.outputs()) {
    if (truth != v1::TRUTH_UNSPECIFIED) values[output] = truth == v1::TRUTH_TRUE;
  }
  return Object(values);
}

Json OfFact(const v1::Fact& fact) {
  Json json;
  json["id"] = fact.id();
  if (fact.has_verdict()) {
    const v1::ClauseVerdict& verdict = fact.verdict();
    json["clause"]["body"] = Array(verdict.clause().body());
    json["clause"]["head"] = verdict.clause().has_head() ? Json(verdict.clause().head()) : Json();
    json["entailment"] = NameOf(verdict.entailment());
    if (verdict.has_hint()) json["hint"] = verdict.hint();
  } else {
    json["case"] = OfCase(fact.example().case_());
    json["label"] = OfLabel(fact.example().label());
  }
  json["author"] = fact.author();
  json["time"] = fact.has_time() ? Json(TimeUtil::ToString(fact.time())) : Json();
  json["confirmed"] = fact.confirmed();
  return json;
}

Json OfEdit(const v1::Edit& edit) {
  Json json;
  json["kind"] = NameOf(edit.kind());
  json["line"] = edit.line();
  json["text"] = edit.text();
  json["facts"] = Array(edit.facts());
  return json;
}

Json OfHunk(const v1::Hunk& hunk) {
  Json json;
  json["line"] = hunk.line();
  json["removed"] = Array(hunk.removed());
  json["added"] = Array(hunk.added());
  return json;
}

Json OfFit(const v1::Fit& fit) {
  Json json;
  json["rows"] = fit.rows();
  json["errors_before"] = fit.errors_before();
  json["errors_after"] = fit.errors_after();
  json["misfit_rows"] = Array(fit.misfit_rows());
  json["undecided_rows"] = Array(fit.undecided_rows());
  if (fit.folds() > 0) {
    json["folds"] = fit.folds();
    json["held_out_errors"] = fit.held_out_errors();
  }
  return json;
}

Json Summary(const v1::Session& session) {
  Json json;
  json["session"] = session.id();
  json["state"] = NameOf(session.state());
  json["file"] = session.title();
  json["updated"] = TimeUtil::ToString(session.update_time());
  json["algorithm"] = session.algorithm();
  json["questions"]["membership"] = session.questions().membership();
  json["questions"]["equivalence"] = session.questions().equivalence();
  json["questions"]["derivation"] = session.questions().derivation();
  json["questions"]["hint"] = session.questions().hint();
  return json;
}

Json OfRule(const RuleText& rule) {
  Json json;
  json["line"] = rule.line;
  json["text"] = rule.text;
  json["holds"] = rule.holds;
  return json;
}

Json OfVerdict(const Verdict& verdict) {
  Json json;
  json["output"] = verdict.output;
  json["value"] = verdict.value;
  json["rules"] = Array(verdict.rules, OfRule);
  return json;
}

}  // namespace

std::string SessionAsJson(const v1::Session& session, const std::vector<v1::Fact>* facts) {
  const v1::Result& result = session.result();
  Json json = Summary(session);
  json["algorithm_reason"] = session.algorithm_reason();
  json["basis"] = result.basis() == v1::BASIS_UNSPECIFIED ? Json() : Json(NameOf(result.basis()));
  json["edits"] = Array(result.edits(), OfEdit);
  json["diff"] = Array(result.diff(), OfHunk);
  json["alternatives"] = Array(result.alternatives(), [](const v1::Alternative& alternative) {
    return Array(alternative.edits(), OfEdit);
  });
  json["assumed_facts"] = Array(result.assumed_facts());
  json["notes"] = Array(result.notes());
  if (result.has_fit()) json["fit"] = OfFit(result.fit());
  if (session.has_trouble()) {
    json["trouble"]["reason"] = session.trouble().reason();
    json["trouble"]["message"] = session.trouble().message();
    json["trouble"]["facts"] = Array(session.trouble().facts());
  }
  if (facts != nullptr) json["facts"] = Array(*facts, OfFact);
  return Printed(json);
}

std::string SessionsAsJson(const std::vector<v1::Session>& sessions) {
  Json json;
  json["sessions"] = Array(sessions, Summary);
  return Printed(json);
}

std::string CheckAsJson(const CheckFindings& findings) {
  Json json;
  json["rows"] = findings.rows;
  json["wrong"] = Array(findings.wrong, [](const WrongRow& row) {
    Json wrong;
    wrong["row"] = row.line;
    wrong["verdicts"] = Array(row.verdicts, OfVerdict);
    wrong["broken_assumptions"] = Array(row.broken_assumptions, OfRule);
    return wrong;
  });
  json["undecided_rows"] = Array(findings.undecided);
  json["notes"] = Array(findings.notes);
  return Printed(json);
}

std::string DiffAsJson(const std::optional<Difference>& difference) {
  Json json;
  json["equivalent"] = !difference;
  if (difference) {
    json["case"] = OfCase(difference->input);
    json["first"] = Array(difference->first, OfVerdict);
    json["second"] = Array(difference->second, OfVerdict);
  }
  return Printed(json);
}

}  // namespace emend::client
