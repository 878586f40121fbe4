import { useEffect, useRef, useState } from "preact/hooks";
import type { MembershipQuestion } from "../api/messages";
import { labelOrDontKnow, type Values, valuesOf, verdictsOf } from "../model/cases";
import { caseOf, latestAnswer } from "../model/facts";
import { Alert, Heading, Name } from "../parts/basics";
import { CaseView, KEY_INPUTS_ID, Pill } from "../parts/case_view";
import { Choices } from "../parts/choices";
import { useSession } from "../parts/context";
import { Rules, rulesBehind, useEvaluation } from "../parts/evaluation";
import { useStored } from "../parts/hooks";
import { KeyButton } from "../parts/keys";

/** What was said of each output so far, in order. Null is "don't know". */
type Said = (boolean | null)[];

interface MembershipProps {
  id: string;
  question: MembershipQuestion;
  /** An earlier answer is in doubt. What it was is not shown, so that it cannot be copied. */
  again: boolean;
}

/** Asks for one output at a time, and sends them together. */
export function MembershipView({ id, question, again }: MembershipProps) {
  const { live, signature, facts } = useSession();
  const outputs = question.outputs.length > 0 ? question.outputs : signature.outputs;
  const [draft, setDraft] = useStored("tab", `label/${live.id}`, { id, said: [] as Said });
  const [revealed, setRevealed] = useState(false);
  const said = draft.id === id ? draft.said : [];
  const output = outputs[said.length] ?? "";
  const values = valuesOf(question.case);

  const send = (all: Said) => {
    const known = outputs.flatMap((name, i) => (all[i] == null ? [] : [[name, all[i]] as const]));
    live.answer(id, labelOrDontKnow(new Map(known)));
  };
  const say = (holds: boolean | null) => {
    if (said.length + 1 < outputs.length) setDraft({ id, said: [...said, holds] });
    else send([...said, holds]);
  };
  const purpose = again ? "Once more, to be sure" : question.probe ? "A test case" : "A case";
  return (
    <>
      <article class="card">
        <p class="eyebrow">
          {purpose}
          {outputs.length > 1 && ` · part ${said.length + 1} of ${outputs.length}`}
        </p>
        <Heading key={output} describedBy={KEY_INPUTS_ID}>
          <Wording output={output} />
        </Heading>
        <CaseView
          values={values}
          previous={caseOf(latestAnswer(facts))}
          keyNames={question.keyInputs}
        />
        {said.length > 0 && <SaidSoFar outputs={outputs} said={said} onSend={() => send(said)} />}
        <KeyButton
          class="quiet"
          shortcut="R"
          expanded={revealed}
          onPress={() => setRevealed(!revealed)}
        >
          {revealed ? "Hide" : "Show"} what the rules say
        </KeyButton>
        {revealed && <RulesVerdict values={values} output={output} />}
      </article>
      <Choices
        step={output}
        onUndo={said.length > 0 ? () => setDraft({ id, said: said.slice(0, -1) }) : undefined}
        choices={[
          { label: "Yes", shortcut: "Y", tone: "yes", choose: () => say(true) },
          { label: "No", shortcut: "N", tone: "no", choose: () => say(false) },
          { label: "Don’t know", shortcut: "D", choose: () => say(null) },
        ]}
      />
    </>
  );
}

function Wording({ output }: { output: string }) {
  if (output === "valid") return <>Is this case valid?</>;
  return (
    <>
      Should <Name>{output}</Name> be true in this case?
    </>
  );
}

function SaidSoFar(props: { outputs: string[]; said: Said; onSend: () => void }) {
  return (
    <section class="panel">
      <h2>You have said</h2>
      <ul class="rows compact">
        {props.outputs.slice(0, props.said.length).map((output, i) => {
          const holds = props.said[i];
          return (
            <li key={output} class="row">
              <Name>{output}</Name>
              <Pill text={holds === null ? "don’t know" : holds ? "yes" : "no"} filled={!!holds} />
            </li>
          );
        })}
      </ul>
      <button type="button" class="quiet" onClick={props.onSend}>
        Send these and skip the rest
      </button>
    </section>
  );
}

function RulesVerdict({ values, output }: { values: Values; output: string }) {
  const { value, problem } = useEvaluation(values);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollIntoView({ block: "nearest" }), [value]);
  if (!value) return problem ? <Alert>{problem.message}</Alert> : null;
  const asWritten = verdictsOf(value.initial?.label).get(output);
  const edited = verdictsOf(value.current?.label).get(output);
  return (
    <section ref={panel} class="panel" aria-label="What the rules say" aria-live="polite">
      <p>
        As written, the rules say <strong>{asWritten ? "yes" : "no"}</strong>.
        {edited !== asWritten && ` With the edits so far, they say ${edited ? "yes" : "no"}.`}
      </p>
      <Rules rules={rulesBehind(value.initial, output)} />
    </section>
  );
}
