import type { Input } from "../api/messages";
import { atomsOf, differing, type Value, type Values, valueIn, valueText } from "../model/cases";
import { count } from "../model/words";
import { Fold, Name } from "./basics";
import { useSession } from "./context";
import { SearchList } from "./long_list";

export const KEY_INPUTS_ID = "key-inputs";

const MOST_KEY_INPUTS = 8;
const MOST_CHANGES = 4;
const MOST_IN_ONE_COLUMN = 5;
/** So few inputs are never folded away, since a hidden one invites a wrong answer. */
const FEW = 12;

export function Pill({ text, filled }: { text: string; filled: boolean }) {
  return <bdi class={filled ? "pill filled" : "pill"}>{text}</bdi>;
}

export function InputRow({ input, value, was }: { input: Input; value: Value; was?: Value }) {
  const changed = was !== undefined && was !== value;
  return (
    <li class={changed ? "row changed" : "row"}>
      <Name>{input.name}</Name>
      {changed && (
        <span class="was" title="In the last case">
          was <bdi>{valueText(input, was)}</bdi>
        </span>
      )}
      <Pill text={valueText(input, value)} filled={value !== false} />
    </li>
  );
}

interface InputListProps {
  inputs: Input[];
  values: Values;
  previous?: Values;
}

/** With many inputs, those that changed come first, then those that hold. */
export function InputList({ inputs, values, previous }: InputListProps) {
  const rank = (input: Input) => {
    if (previous && valueIn(previous, input) !== valueIn(values, input)) return 0;
    return values.has(input.name) ? 1 : 2;
  };
  const items = inputs.length > FEW ? [...inputs].sort((a, b) => rank(a) - rank(b)) : inputs;
  return (
    <SearchList class="rows compact" noun="inputs" items={items} limit={24} textOf={(i) => i.name}>
      {(input) => (
        <InputRow
          key={input.name}
          input={input}
          value={valueIn(values, input)}
          was={previous && valueIn(previous, input)}
        />
      )}
    </SearchList>
  );
}

interface CaseViewProps {
  values: Values;
  previous?: Values;
  keyNames: string[];
}

/** Those that the learner names and those that changed; failing both, those that are set. */
function firstInputs(inputs: Input[], changed: Input[], { values, keyNames }: CaseViewProps) {
  if (inputs.length <= FEW) return inputs; // Each then keeps its place from case to case.
  const wanted = new Set(keyNames.slice(0, MOST_KEY_INPUTS));
  const isKey = (input: Input) => [input.name, ...atomsOf([input])].some((n) => wanted.has(n));
  const first = [
    ...inputs.filter(isKey),
    ...changed.filter((i) => !isKey(i)).slice(0, MOST_CHANGES),
  ];
  return first.length > 0 ? first : inputs.filter(({ name }) => values.has(name)).slice(0, FEW);
}

/** A case to judge: the inputs that matter and those that changed, then the rest in a fold. */
export function CaseView(props: CaseViewProps) {
  const { values, previous } = props;
  const { inputs } = useSession().signature;
  const changed = previous ? differing(inputs, [previous, values]) : [];
  const first = new Set(firstInputs(inputs, changed, props));
  const rest = inputs.filter((input) => !first.has(input));
  const holding = rest.filter(({ name }) => values.has(name)).length;
  const alsoChanged = changed.filter((input) => !first.has(input)).length;
  const summary = [
    count(rest.length, first.size > 0 ? "other input" : "input"),
    holding > 0 ? `${holding.toLocaleString("en")} set` : "none set",
    previous && (alsoChanged > 0 ? `${alsoChanged.toLocaleString("en")} changed` : "none changed"),
  ];
  return (
    <section aria-label="The case">
      <ul id={KEY_INPUTS_ID} class={first.size > MOST_IN_ONE_COLUMN ? "rows paired" : "rows"}>
        {[...first].map((input) => (
          <InputRow
            key={input.name}
            input={input}
            value={valueIn(values, input)}
            was={previous && valueIn(previous, input)}
          />
        ))}
      </ul>
      {changed.length > 0 && <p class="legend">Changed since the last case</p>}
      {rest.length > 0 && (
        <Fold summary={summary.filter(Boolean).join(" · ")} open={rest.length <= FEW}>
          <InputList inputs={rest} values={values} previous={previous} />
        </Fold>
      )}
    </section>
  );
}
