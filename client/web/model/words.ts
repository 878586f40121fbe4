import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { Basis, type Fact, FactSource, type Session, SessionState } from "../api/messages";

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function when(time?: Timestamp): string {
  if (!time) return "";
  return timestampDate(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function authorOf(fact: Fact): string {
  return fact.author || (fact.source === FactSource.TABLE ? "The table" : "Somebody");
}

export function questionCount({ questions }: Session): number {
  if (!questions) return 0;
  return questions.membership + questions.equivalence + questions.derivation + questions.hint;
}

export const STATE_NAMES: Record<SessionState, string> = {
  [SessionState.UNSPECIFIED]: "Unknown",
  [SessionState.COMPUTING]: "Working",
  [SessionState.WAITING]: "Needs an answer",
  [SessionState.SUCCEEDED]: "Done",
  [SessionState.STUCK]: "Stuck",
  [SessionState.CANCELLED]: "Cancelled",
  [SessionState.FAILED]: "Failed",
};

export const BASIS_SENTENCES: Record<Basis, string> = {
  [Basis.UNSPECIFIED]: "This is the best guess so far. Nobody has confirmed it.",
  [Basis.PROVED]: "These rules are proved to agree with the target on every possible case.",
  [Basis.ACCEPTED]: "Whoever answered accepted these rules as right. That is not a proof.",
  [Basis.PROBED]:
    "These rules agree with every answer, test cases included. A case that nobody tried could " +
    "still come out wrong.",
  [Basis.EXAMPLES]: "These rules were fitted to the table. They are as right as its rows are.",
};
