#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/oracle/target.h"
#include "engine/session/session.h"
#include "tests/support/rules.h"

namespace emend {

// A session with a target to answer it, and no server. Broken expectations throw.
class Conversation {
 public:
  // The target's inputs are added to the session's.
  Conversation(std::string_view initial, std::string_view target, Settings settings = {})
      : Conversation(
            {.rules = {"test.rules", "", std::string(initial)}, .settings = std::move(settings)},
            ParseRules(target)) {}

  Conversation(Specification specification, const Theory& target)
      : specification_(WithInputsOf(target, std::move(specification))),
        session_(ValueOrThrow(Session::Create(specification_))),
        target_(
            target.WithOutputs(theory().OutputNames()).value().Over(theory().shared_vocabulary()),
            theory()) {}

  Session& session() { return session_; }
  const Theory& theory() const { return session_.document().theory(); }
  Target& target() { return target_; }
  const Specification& specification() const { return specification_; }
  const std::vector<Event>& events() const { return events_; }
  int questions() const { return session_.counts().total(); }

  // Counterexamples get up to this many irrelevant changes.
  void set_padding(std::size_t flips) { padding_ = flips; }

  // Lets the learner run until it needs an answer or ends.
  const Status& Think() {
    if (session_.status()->state == State::kComputing) {
      if (auto finished = session_.Publish(session_.Think().value(), {})) Record(*finished);
    }
    return *session_.status();
  }

  // Does not let the learner run afterwards.
  Decision Submit(const Command& command, std::string author = "tester") {
    Decision decision = session_.Decide(command, {std::move(author), ++clock_});
    if (decision.event) Record(*decision.event);
    return decision;
  }
  Decision Say(Answer answer) {
    return Submit(command::Reply{Think().question.value().id, std::move(answer)});
  }

  Answer HonestAnswer(const Question& question) {
    if (const auto* membership = std::get_if<MembershipQuery>(&question.query)) {
      return target_.Classify(membership->input);
    }
    if (const auto* derivation = std::get_if<DerivationQuery>(&question.query)) {
      const auto verdict = ValueOrThrow(target_.Derive(derivation->clause, derivation->wants_hint));
      return Derivation{verdict.entailment, verdict.hint};
    }
    const auto& equivalence = std::get<EquivalenceQuery>(question.query);
    const Theory hypothesis = Apply(theory(), equivalence.hypothesis);
    if (equivalence.wants_clause) {
      const auto verdict = ValueOrThrow(target_.ClauseCounterexample(hypothesis));
      return verdict ? Answer(verdict->clause) : Accept{true};
    }
    auto example = target_.Counterexample(hypothesis);
    return example ? Answer(target_.Pad(hypothesis, std::move(*example), padding_, random_))
                   : Accept{true};
  }

  // Answers until the session stops asking. `tamper` may change each honest answer.
  using Tamper = std::function<void(const Question&, Answer&)>;
  const Status& Finish(const Tamper& tamper = nullptr, int max_replies = 100'000) {
    while (Think().state == State::kWaiting) {
      if (max_replies-- == 0) throw std::runtime_error("the session keeps asking");
      const Question& question = *session_.status()->question;
      Answer answer = HonestAnswer(question);
      if (tamper) tamper(question, answer);
      if (const auto refusal = Say(std::move(answer)).refusal)
        throw std::runtime_error(refusal->message);
    }
    return *session_.status();
  }

  // Whether the result's text, read anew, means what the target does.
  bool ReachedTarget() {
    const Status& status = Think();
    if (status.state != State::kSucceeded) return false;
    const TextFile file{"", std::string(session_.document().format_name()),
                        status.result->revised_text};
    const Theory revised = ValueOrThrow(Document::Read(file)).theory();
    return !target_.Counterexample(revised.Over(theory().shared_vocabulary()));
  }

  // A new session brought back from the events alone, as after a crash.
  Session Replay() const {
    Session session = ValueOrThrow(Session::Create(specification_));
    for (const Event& event : events_) ApplyOrThrow(session, event);
    return session;
  }

 private:
  static Specification WithInputsOf(const Theory& target, Specification specification) {
    const Vocabulary& vocabulary = target.vocabulary();
    for (const Input& input : vocabulary.inputs()) {
      ExtraInput& extra = specification.extra_inputs.emplace_back(ExtraInput{input.name});
      if (!input.is_attribute) continue;
      for (const AtomId atom : input.atoms) extra.values.push_back(vocabulary.atom(atom).value);
    }
    return specification;
  }

  static void ApplyOrThrow(Session& session, const Event& event) {
    if (const auto applied = session.Apply(event); !applied) {
      throw std::runtime_error(applied.error().message);
    }
  }

  void Record(const Event& event) {
    ApplyOrThrow(session_, event);
    events_.push_back(event);
  }

  Specification specification_;
  Session session_;
  Target target_;
  std::vector<Event> events_;
  std::size_t padding_ = 0;
  Random random_{1};
  std::int64_t clock_ = 0;
};

// Gets the nth membership answer wrong, in every output. It counts from 1.
inline Conversation::Tamper SlipAt(int nth) {
  return [nth](const Question&, Answer& answer) mutable {
    auto* label = std::get_if<Label>(&answer);
    if (label == nullptr || --nth != 0) return;
    for (Truth& truth : *label) truth = ToTruth(truth == Truth::kFalse);
  };
}

// An oracle that can only label cases.
inline void LabelsOnly(const Question& question, Answer& answer) {
  if (question.kind() == QuestionKind::kEquivalence) answer = DontKnow{};
}

}  // namespace emend
