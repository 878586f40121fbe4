import {
  type ClauseVerdict,
  Entailment,
  type Example,
  type Fact,
  FactSource,
  type Input,
} from "../api/messages";
import { labelOrDontKnow, valueIn, valuesOf, verdictsOf } from "../model/cases";
import { authorOf, when } from "../model/words";
import { Fold, Name } from "./basics";
import { InputList, InputRow } from "./case_view";
import { ClauseSentence } from "./clause";
import { useSession } from "./context";
import { isFirstClick } from "./keys";
import { LongList } from "./long_list";

const MOST_CHIPS = 10;

interface SwitchProps<T> {
  label: string;
  options: [T, string][];
  value: T;
  onChange: (value: T) => void;
}

function Switch<T>({ label, options, value, onChange }: SwitchProps<T>) {
  const { busy } = useSession();
  return (
    <fieldset class="switch" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          aria-disabled={busy}
          onClick={(event) => isFirstClick(event) && option !== value && onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

const TRUTHS: [boolean | undefined, string][] = [
  [true, "Yes"],
  [false, "No"],
  [undefined, "Don’t know"],
];

function LabelSwitches({ id, example }: { id: string; example: Example }) {
  const { live, signature } = useSession();
  const verdicts = verdictsOf(example.label);
  const unanswered = signature.outputs.filter((output) => !verdicts.has(output));
  const amend = (output: string, holds?: boolean) => {
    const amended = new Map(verdicts);
    if (holds === undefined) amended.delete(output);
    else amended.set(output, holds);
    void live.amend(id, labelOrDontKnow(amended));
  };
  const answered = signature.outputs.filter((output) => verdicts.has(output));
  const outputs = signature.outputs.length > 3 ? [...answered, ...unanswered] : signature.outputs;
  return (
    <LongList class="verdicts" items={outputs} limit={3}>
      {(output) => (
        <li key={output}>
          <Name>{output}</Name>
          <Switch
            label={`${output} in ${id}`}
            options={TRUTHS}
            value={verdicts.get(output)}
            onChange={(holds) => amend(output, holds)}
          />
        </li>
      )}
    </LongList>
  );
}

function CaseSummary({ example, compared }: { example: Example; compared?: Input[] }) {
  const { inputs } = useSession().signature;
  const values = valuesOf(example.case);
  const holding = inputs
    .filter(({ name }) => values.has(name))
    .map((input) =>
      input.values.length > 0 ? `${input.name}=${values.get(input.name)}` : input.name,
    );
  return (
    <>
      {compared ? (
        <ul class="rows compact single">
          {compared.map((input) => (
            <InputRow key={input.name} input={input} value={valueIn(values, input)} />
          ))}
        </ul>
      ) : (
        <p class="chips">
          {holding.slice(0, MOST_CHIPS).map((name) => (
            <Name key={name}>{name}</Name>
          ))}
          <span class="muted">
            {holding.length === 0 && "No input is set"}
            {holding.length > MOST_CHIPS && `and ${holding.length - MOST_CHIPS} more`}
          </span>
        </p>
      )}
      <Fold summary="The whole case">
        <InputList inputs={inputs} values={values} />
      </Fold>
    </>
  );
}

function ClauseSwitch({ id, verdict }: { id: string; verdict: ClauseVerdict }) {
  const { live } = useSession();
  const options: [Entailment, string][] = [
    [Entailment.SUBSUMED, "Yes, by one rule"],
    [Entailment.IMPLIED, "Yes, by several"],
    [Entailment.NOT_IMPLIED, "No"],
    [Entailment.UNSPECIFIED, "Don’t know"],
  ];
  if (verdict.entailment === Entailment.HOLDS) options.unshift([Entailment.HOLDS, "Yes"]);
  const amend = (entailment: Entailment) =>
    live.amend(
      id,
      entailment === Entailment.UNSPECIFIED
        ? { case: "dontKnow", value: {} }
        : { case: "derivation", value: { entailment } },
    );
  return (
    <>
      <p>
        <ClauseSentence body={verdict.clause?.body ?? []} head={verdict.clause?.head} />
        {verdict.hint !== undefined && (
          <span class="muted">
            {" "}
            By way of <Name>{verdict.hint}</Name>.
          </span>
        )}
      </p>
      <Switch label={id} options={options} value={verdict.entailment} onChange={amend} />
    </>
  );
}

const SOURCES: Partial<Record<FactSource, string>> = {
  [FactSource.COUNTEREXAMPLE]: "counterexample",
  [FactSource.IMPORT]: "imported",
};

/** An answer, which can be changed in place. Beside others, it lists the `compared` inputs. */
export function FactCard({ fact, compared }: { fact: Fact; compared?: Input[] }) {
  const { live, busy } = useSession();
  const { id, finding } = fact;
  const details = [when(fact.time), SOURCES[fact.source], fact.confirmed && "confirmed"];
  return (
    <li class="fact" aria-label={`Answer ${id}`}>
      <div class="byline">
        <span class="fact-id">{id}</span>
        <bdi class="author">{authorOf(fact)}</bdi>
        <button
          type="button"
          class="quiet"
          aria-label={`Remove ${id}`}
          aria-disabled={busy}
          onClick={(event) => isFirstClick(event) && live.retract(id)}
        >
          Remove
        </button>
      </div>
      {finding.case === "verdict" && <ClauseSwitch id={id} verdict={finding.value} />}
      {finding.case === "example" && (
        <>
          <CaseSummary example={finding.value} compared={compared} />
          <LabelSwitches id={id} example={finding.value} />
        </>
      )}
      <p class="stamp">{details.filter(Boolean).join(" · ")}</p>
    </li>
  );
}

export function FactList({ facts, limit }: { facts: Fact[]; limit: number }) {
  return (
    <LongList class="facts" items={facts} limit={limit}>
      {(fact) => <FactCard key={fact.id} fact={fact} />}
    </LongList>
  );
}
