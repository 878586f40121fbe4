import { timestampMs } from "@bufbuild/protobuf/wkt";
import { type Fact, FactSource } from "../api/messages";
import { type Values, valuesOf } from "./cases";

export function timeOf(fact: Fact): number {
  return fact.time ? timestampMs(fact.time) : 0;
}

export function isAnswer(fact: Fact): boolean {
  return fact.source === FactSource.ANSWER || fact.source === FactSource.COUNTEREXAMPLE;
}

/** The answer that was given or changed last. */
export function latestAnswer(facts: Fact[]): Fact | undefined {
  let latest: Fact | undefined;
  for (const fact of facts.filter(isAnswer)) {
    if (!latest || timeOf(fact) >= timeOf(latest)) latest = fact;
  }
  return latest;
}

export function caseOf(fact?: Fact): Values | undefined {
  return fact?.finding.case === "example" ? valuesOf(fact.finding.value.case) : undefined;
}

/** In the order of the ids. Those that name no fact are left out. */
export function named(facts: Fact[], ids: string[]): Fact[] {
  const byId = new Map(facts.map((fact) => [fact.id, fact]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}
