import { useMemo } from "preact/hooks";
import type { Input } from "../api/messages";
import { toCase, toLabel, type Value, type Values, valueIn, verdictsOf } from "../model/cases";
import { caseOf, latestAnswer } from "../model/facts";
import { Alert, Fold, HeadingWithBack, Name } from "../parts/basics";
import { Pill } from "../parts/case_view";
import { useGuard } from "../parts/choices";
import { useSession } from "../parts/context";
import { Rules, rulesBehind, useEvaluation } from "../parts/evaluation";
import { useStored } from "../parts/hooks";
import { KeyButton } from "../parts/keys";
import { SearchList } from "../parts/long_list";

const MOST_INPUTS = 16;

export interface BuilderProps {
  id: string;
  onBack: () => void;
}

/** Builds a counterexample. It can only contradict the rules, so it cannot fail to be one. */
export function CaseBuilder({ id, onBack }: BuilderProps) {
  const { live, signature, facts } = useSession();
  const lastCase = caseOf(latestAnswer(facts)) ?? [];
  const [entries, setEntries] = useStored("tab", `case/${live.id}`, [...lastCase]);
  const values: Values = new Map(entries);
  const set = (name: string, value: Value) => {
    const others = entries.filter(([other]) => other !== name);
    setEntries(value === false ? others : [...others, [name, value]]);
  };
  // In a long list, those set come first. The order then stays, so no toggle moves when clicked.
  const inputs = useMemo(() => {
    const all = signature.inputs;
    const isSet = ({ name }: Input) => Number(values.has(name));
    return all.length > MOST_INPUTS ? [...all].sort((a, b) => isSet(b) - isSet(a)) : all;
  }, [signature]);
  return (
    <article class="card wide">
      <p class="eyebrow">A correction</p>
      <HeadingWithBack onBack={onBack}>Set up a case that the rules get wrong</HeadingWithBack>
      <div class="columns">
        <section aria-label="The case">
          <SearchList
            class="rows compact single"
            noun="inputs"
            items={inputs}
            limit={MOST_INPUTS}
            textOf={({ name, values }) => [name, ...values].join(" ")}
            alwaysSearch
          >
            {(input) => (
              <InputControl
                key={input.name}
                input={input}
                value={valueIn(values, input)}
                onChange={(value) => set(input.name, value)}
              />
            )}
          </SearchList>
          <p class="spread">
            <span class="muted">{values.size.toLocaleString("en")} set</span>
            <button type="button" class="quiet" onClick={() => setEntries([])}>
              Clear all
            </button>
          </p>
        </section>
        <Verdicts id={id} values={values} />
      </div>
    </article>
  );
}

function InputControl(props: { input: Input; value: Value; onChange: (value: Value) => void }) {
  const { input, value, onChange } = props;
  if (input.values.length === 0) {
    return (
      <li>
        <label class="row">
          <Name>{input.name}</Name>
          <input
            type="checkbox"
            class="toggle"
            checked={value === true}
            onChange={(event) => onChange(event.currentTarget.checked)}
          />
        </label>
      </li>
    );
  }
  return (
    <li class="row">
      <Name>{input.name}</Name>
      <select
        aria-label={input.name}
        onChange={(event) => onChange(input.values[event.currentTarget.selectedIndex - 1] ?? false)}
      >
        <option selected={value === false}>(none of these)</option>
        {input.values.map((option) => (
          <option key={option} selected={option === value}>
            {option}
          </option>
        ))}
      </select>
    </li>
  );
}

function Verdicts({ id, values }: { id: string; values: Values }) {
  const { live, signature } = useSession();
  const { value, fresh, problem } = useEvaluation(values);
  const guard = useGuard("verdicts");
  const verdicts = verdictsOf(value?.current?.label);
  const broken = value?.brokenAssumptions ?? [];
  const hasRoom = matchMedia("(min-width: 40rem)").matches;
  const dispute = (output: string) => {
    const label = toLabel(new Map([[output, !verdicts.get(output)]]));
    live.answer(id, { case: "counterexample", value: { case: toCase(values), label } });
  };
  return (
    <section class="panel" aria-label="What the rules say" aria-live="polite" aria-busy={!fresh}>
      <h2>{broken.length > 0 ? "This case cannot occur" : "The rules say"}</h2>
      {problem && <Alert>{problem.message}</Alert>}
      {broken.length > 0 && <Rules rules={broken} />}
      {value && broken.length === 0 && (
        <SearchList
          class="outputs"
          noun="outputs"
          items={signature.outputs}
          limit={4}
          textOf={String}
        >
          {(output) => (
            <li key={output}>
              <p class="row">
                <Name>{output}</Name>
                <Pill text={verdicts.get(output) ? "yes" : "no"} filled={!!verdicts.get(output)} />
              </p>

              <KeyButton
                class="primary"
                shortcut={signature.outputs.length === 1 ? "W" : undefined}
                dimmed={!fresh || !guard.ready}
                onPress={() => fresh && guard.pass(() => dispute(output))}
              >
                Wrong: <bdi>{output}</bdi> should be {verdicts.get(output) ? "no" : "yes"}
              </KeyButton>
              <Fold summary="Why" open={hasRoom}>
                <Rules rules={rulesBehind(value.current, output)} />
              </Fold>
            </li>
          )}
        </SearchList>
      )}
    </section>
  );
}
