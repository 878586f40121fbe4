#include "server/api/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "engine/logic/sensitivity.h"
#include "engine/model/overloaded.h"
#include "proto/convert/error.h"
#include "proto/convert/evidence.h"
#include "proto/convert/repeated.h"
#include "proto/convert/session.h"
#include "proto/convert/table.h"
#include "server/limits.h"

namespace emend {
namespace {

using google::protobuf::RepeatedPtrField;

void ShowAllOutputs(const Theory& theory, RepeatedPtrField<std::string>& out) {
  for (const ConceptId id : theory.outputs()) *out.Add() = theory.concepts()[id].name;
}

// Only a person needs these, and no person is asked for more outputs than this.
constexpr std::size_t kMaxOutputsWithInputs = 64;
constexpr std::size_t kMaxInputsOfAnOutput = 40;

void ShowOutputInputs(const CaseQuestion& question, const Theory& theory,
                      RepeatedPtrField<v1::OutputInputs>& out) {
  const bool all = question.outputs.empty();
  const std::size_t count = all ? theory.outputs().size() : question.outputs.size();
  for (std::size_t i = 0; i < std::min(count, kMaxOutputsWithInputs); ++i) {
    const std::uint32_t output = all ? i : question.outputs[i];
    v1::OutputInputs& entry = *out.Add();
    entry.set_output(theory.concepts()[theory.outputs()[output]].name);
    for (const InputId input :
         DecidingInputs(theory, question.input, {&output, 1}, kMaxInputsOfAnOutput)) {
      entry.add_inputs(theory.vocabulary().inputs()[input].name);
    }
  }
}

void Show(const CaseQuestion& question, const Session& session, const View& view,
          v1::MembershipQuestion& out) {
  const Theory& theory = session.document().theory();
  ToProto(question.input, theory.vocabulary(), *out.mutable_case_());
  for (const std::uint32_t position : question.outputs) {
    out.add_outputs(theory.concepts()[theory.outputs()[position]].name);
  }
  if (question.outputs.empty()) ShowAllOutputs(theory, *out.mutable_outputs());
  if (const auto index = question.record) {
    *out.mutable_record() = ToProto(session.specification().records.rows[*index], *index);
  }
  if (view.brief) return;
  for (const InputId input : question.key_inputs) {
    out.add_key_inputs(theory.vocabulary().inputs()[input].name);
  }
  for (const Label& label : question.likely_labels) {
    *out.add_likely_labels() = ToProto(label, theory);
  }
}

void ShowDiff(const Document& document, const Hypothesis& hypothesis,
              RepeatedPtrField<v1::Hunk>& out) {
  for (const Hunk& hunk : document.Revise(hypothesis).diff) *out.Add() = ToProto(hunk);
}

// Rules as an oracle gets them: in the rule language, unless they are decision tables, which have
// hit policies, null and values that it cannot express.
std::string TextForOracles(const Document& document, const Hypothesis& hypothesis) {
  return document.expressiveness().rows ? document.Revise(hypothesis).text
                                        : document.ReviseAsRules(hypothesis);
}

void Show(const ProposalQuestion& question, const Session& session, const View& view,
          v1::EquivalenceQuestion& out) {
  const bool has_edits = !question.hypothesis.edits.empty();
  if (has_edits) ShowDiff(session.document(), question.hypothesis, *out.mutable_diff());
  if (has_edits && !view.brief) {
    for (const ReportedEdit& edit : session.Describe(question.hypothesis)) {
      *out.add_edits() = ToProto(edit);
    }
  }
  if (view.full) out.set_theory(TextForOracles(session.document(), question.hypothesis));
  out.set_wants_clause(question.wants_clause);
}

void Show(const BatchQuestion& question, const Theory& theory, v1::BatchQuestion& out) {
  out.mutable_cases()->Reserve(static_cast<int>(question.cases.size()));
  for (const Record& input : question.cases) ToProto(input, theory.vocabulary(), *out.add_cases());
  ShowAllOutputs(theory, *out.mutable_outputs());
}

void Show(const Question& question, const Session& session, const View& view, v1::Question& out) {
  const Theory& theory = session.document().theory();
  out.Clear();
  out.set_id(question.id);
  if (question.confirms) out.set_confirms_fact(FactName(*question.confirms));
  std::visit(Overloaded{
                 [&](const CaseQuestion& query) {
                   Show(query, session, view, *out.mutable_membership());
                   out.mutable_membership()->set_probe(question.probe);
                   if (!view.progress) return;
                   ShowOutputInputs(query, session.document().theory(),
                                    *out.mutable_membership()->mutable_output_inputs());
                 },
                 [&](const ProposalQuestion& query) {
                   Show(query, session, view, *out.mutable_equivalence());
                 },
                 [&](const ClauseQuestion& query) {
                   auto* asked = query.wants_hint ? out.mutable_hint() : out.mutable_derivation();
                   *asked->mutable_clause() = ToProto(query.clause, theory.vocabulary());
                   asked->set_yes_or_no(query.yes_or_no);
                 },
                 [&](const BatchQuestion& query) { Show(query, theory, *out.mutable_batch()); },
             },
             question.query);
}

void ShowQuestions(const SessionCopy& copy, const View& view, v1::Session& out) {
  const std::vector<Question>& open = copy.status().questions;
  out.clear_other_questions();
  if (open.empty()) return out.clear_question();
  const Question& first = view.participant.empty()
                              ? open.front()
                              : copy.participants().QuestionFor(view.participant, copy.session(),
                                                                std::chrono::steady_clock::now());
  Show(first, copy.session(), view, *out.mutable_question());
  for (const Question& other : open) {
    if (other.id != first.id) Show(other, copy.session(), view, *out.add_other_questions());
  }
}

void ShowProgress(const Session& session, v1::Progress& out) {
  const Status& status = *session.status();
  const Progress& progress = status.progress;
  if (!status.best.edits.empty()) {
    for (const ReportedEdit& edit : session.EditsSoFar()) *out.add_edits() = ToProto(edit);
    ShowDiff(session.document(), status.best, *out.mutable_diff());
  }
  if (progress.questions_left) out.set_questions_left(*progress.questions_left);
  if (progress.estimate) *out.mutable_estimate() = ToProto(*progress.estimate);
  for (const FactId fact : progress.doubted) out.add_doubted_facts(FactName(fact));
  out.set_tests_survived(progress.tests_survived);
  out.set_tests_needed(progress.tests_wanted);
  if (!progress.warning.empty()) out.add_notes(progress.warning);
}

void Show(const CaseExplanation& explanation, const Theory& theory, v1::Evaluation& out) {
  *out.mutable_label() = ToProto(explanation.label, theory);
  for (std::size_t i = 0; i < explanation.deciding_rules.size(); ++i) {
    v1::Explanation& added = *out.add_explanations();
    added.set_output(theory.concepts()[theory.outputs()[i]].name);
    emend::Show(explanation.deciding_rules[i], *added.mutable_rules());
  }
}

void Show(const ParsedSpecification& specification, v1::Setup& out) {
  const Document& document = specification.document;
  out.set_table(specification.examples.name);
  out.set_fit(specification.fit.has_value());
  Fill(out.mutable_notes(), specification.notes);
  if (document.theory().Find(Role::kAssumptions)) out.set_bounds(TextForOracles(document, {}));
  Fill(out.mutable_path_digests(), specification.path_digests);
  out.set_records(specification.records.name);
  out.set_must(specification.must.name);
  out.set_record_count(static_cast<int>(specification.records.rows.size()));
  out.set_rules_text(document.file().content);
  for (const TableText& table : document.Tables()) {
    v1::DecisionTable& added = *out.add_decision_tables();
    added.set_name(table.name);
    Fill(added.mutable_columns(), table.columns);
    added.set_input_count(static_cast<int>(table.input_count));
    for (const std::vector<std::string>& row : table.rows)
      Fill(added.add_rows()->mutable_cells(), row);
  }
}

}  // namespace

Expected<View> ViewOf(v1::SessionView view, bool show_progress, const std::string& participant) {
  if (participant.size() > kMaxIdBytes) {
    return Fail(Code::kInvalidArgument, "LIMIT_EXCEEDED",
                fmt::format("`participant` is limited to {} bytes", kMaxIdBytes));
  }
  return View{view == v1::SESSION_VIEW_FULL, view == v1::SESSION_VIEW_BRIEF, show_progress,
              participant};
}

void Show(const std::string& id, const Summary& summary, v1::Session& out) {
  out.set_id(id);
  out.set_revision(summary.revision);
  out.set_state(ToProto(summary.state));
  out.set_title(summary.title);
  out.set_format(summary.format);
  *out.mutable_create_time() = ToTimestamp(summary.created_ms);
  *out.mutable_update_time() = ToTimestamp(summary.updated_ms);
  *out.mutable_settings() = ToProto(summary.settings);
  out.set_algorithm(summary.algorithm);
  *out.mutable_questions() = ToProto(summary.counts);
  out.set_fact_count(summary.fact_count);
  out.set_edit_count(summary.edit_count);
  Fill(out.mutable_tables(), summary.tables);
  out.set_last_author(summary.last_author);
}

void ShowWithoutSignature(const SessionCopy& copy, const View& view, v1::Session& out) {
  const Session& session = copy.session();
  const Status& status = copy.status();
  ShowQuestions(copy, view, out);
  if (view.brief) {
    out.set_revision(session.event_count());
    out.set_state(ToProto(status.state));
  } else {
    Show(copy.id(), copy.summary(), out);
    out.set_algorithm_reason(status.algorithm_reason);
    out.set_participants(
        static_cast<int>(copy.participants().Count(std::chrono::steady_clock::now())));
  }
  out.clear_pace();
  out.clear_progress();
  out.clear_result();
  out.clear_trouble();
  if (session.pace() != Pace()) *out.mutable_pace() = ToProto(session.pace());
  if (view.progress) ShowProgress(session, *out.mutable_progress());
  if (status.result) *out.mutable_result() = ToProto(*status.result, view.full);
  if (status.stop_reason) *out.mutable_trouble() = ToProto(*status.stop_reason);
}

void ShowWhole(const SessionCopy& copy, const View& view, v1::Session& out) {
  ShowWithoutSignature(copy, view, out);
  out.set_id(copy.id());
  if (view.full) {
    *out.mutable_signature() = SignatureOf(copy.session().document().theory());
    Show(copy.session().specification(), *out.mutable_setup());
  }
}

void Show(const Session& session, FactId id, v1::Fact& out) {
  const Fact& fact = session.evidence()[id];
  out = ToProto(fact, id, session.document().theory());
  if (const auto index = fact.record) {
    *out.mutable_record() = ToProto(session.specification().records.rows[*index], *index);
  }
}

void Show(const std::string& question_id, const Decision& decision, v1::Receipt& out) {
  out.Clear();
  out.set_question_id(question_id);
  if (decision.refusal) *out.mutable_refusal() = ToProto(*decision.refusal);
  out.set_repeated(decision.repeated);
  if (!decision.notice.empty()) out.set_notice(decision.notice);
}

void Show(const RuleText& rule, v1::RuleText& out) {
  out.set_line(rule.line);
  out.set_text(rule.text);
  out.set_holds(rule.holds);
}

void Show(const std::vector<RuleText>& rules, RepeatedPtrField<v1::RuleText>& out) {
  for (const RuleText& rule : rules) Show(rule, *out.Add());
}

void Show(const CaseReport& report, const Theory& theory, v1::EvaluateResponse& out) {
  Show(report.initial, theory, *out.mutable_initial());
  Show(report.current, theory, *out.mutable_current());
  Show(report.broken_assumptions, *out.mutable_broken_assumptions());
}

}  // namespace emend
