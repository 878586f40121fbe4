import { type Case, type Input, type Label, type Signature, Truth } from "../api/messages";

/** Of an attribute: one of its values, or false for none of them. */
export type Value = boolean | string;

/** The inputs of a case that are not false. */
export type Values = ReadonlyMap<string, Value>;

export function valuesOf(input?: Case): Values {
  const holding = (input?.trueInputs ?? []).map((name): [string, Value] => [name, true]);
  return new Map([...holding, ...Object.entries(input?.attributes ?? {})]);
}

export function toCase(values: Values): Pick<Case, "trueInputs" | "attributes"> {
  const entries = [...values];
  return {
    trueInputs: entries.filter(([, value]) => value === true).map(([name]) => name),
    attributes: Object.fromEntries(
      entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
    ),
  };
}

export function valueIn(values: Values, input: Input): Value {
  return values.get(input.name) ?? false;
}

export function valueText(input: Input, value: Value): string {
  if (typeof value === "string") return value;
  if (input.values.length > 0) return "none";
  return value ? "yes" : "no";
}

/** The inputs on which the cases do not all agree. */
export function differing(inputs: Input[], cases: Values[]): Input[] {
  return inputs.filter((input) => new Set(cases.map((each) => valueIn(each, input))).size > 1);
}

/** What a clause can name: Boolean inputs, and `attribute=value`. */
export function atomsOf(inputs: Input[]): string[] {
  return inputs.flatMap(({ name, values }) =>
    values.length > 0 ? values.map((value) => `${name}=${value}`) : [name],
  );
}

/** These names are keys of maps, and protobuf-es drops this one key from a map without a word. */
export function hasUnusableName({ inputs, outputs }: Signature): boolean {
  const attributes = inputs.filter(({ values }) => values.length > 0).map(({ name }) => name);
  return [...attributes, ...outputs].includes("__proto__");
}

/** The outputs that a label gives a value. */
export type Verdicts = ReadonlyMap<string, boolean>;

export function verdictsOf(label?: Label): Verdicts {
  const given = Object.entries(label?.outputs ?? {}).filter(([, t]) => t !== Truth.UNSPECIFIED);
  return new Map(given.map(([output, truth]) => [output, truth === Truth.TRUE]));
}

export function toLabel(verdicts: Verdicts): Pick<Label, "outputs"> {
  const truths = [...verdicts].map(([output, holds]) => [output, holds ? Truth.TRUE : Truth.FALSE]);
  return { outputs: Object.fromEntries(truths) };
}

/** As an answer or an amendment. To give no output a value is not to know. */
export function labelOrDontKnow(verdicts: Verdicts) {
  return verdicts.size > 0
    ? ({ case: "label", value: toLabel(verdicts) } as const)
    : ({ case: "dontKnow", value: {} } as const);
}
