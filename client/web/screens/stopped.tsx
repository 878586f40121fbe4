import { create } from "@bufbuild/protobuf";
import { type Fact, type Session, SessionState, SettingsSchema } from "../api/messages";
import { differing } from "../model/cases";
import { caseOf, named } from "../model/facts";
import { BASIS_SENTENCES, count } from "../model/words";
import { Fold, Heading, Sentence } from "../parts/basics";
import { type Choice, Choices } from "../parts/choices";
import { useSession } from "../parts/context";
import { Diff } from "../parts/diff";
import { FactCard } from "../parts/fact_card";
import { LongList } from "../parts/long_list";
import { DownloadAnswers, DownloadRules } from "./downloads";

const MOST_COMPARED_INPUTS = 10;

function headline({ state, trouble }: Session): string {
  if (state === SessionState.CANCELLED) return "This session was cancelled";
  if (state === SessionState.FAILED) return "The server ran into a fault";
  if (trouble?.reason === "OUT_OF_QUESTIONS") return "The limit on questions is reached";
  const isConflict = trouble?.facts.length && trouble.reason !== "OUT_OF_EFFORT";
  return isConflict ? "These answers do not fit together" : "The session is stuck";
}

/** A session that is stuck, cancelled or failed, and the ways to get it going again. */
export function StoppedView() {
  const { live, session, facts } = useSession();
  const { trouble, result, settings = create(SettingsSchema) } = session;
  const conflicting = named(facts, trouble?.facts ?? []);

  const choices: Choice[] = [];
  const offer = (label: string, changes: { algorithm?: string; maxQuestions?: number }) => {
    const choose = () => live.restart({ ...settings, ...changes });
    choices.push({ label, shortcut: "G", tone: "primary", choose });
  };
  if (session.state !== SessionState.STUCK) offer("Go on", {});
  else if (trouble?.reason === "OUT_OF_QUESTIONS")
    offer("Go on, with no limit", { maxQuestions: 0 });
  else if (settings.algorithm && settings.algorithm !== "auto") {
    offer("Allow any kind of edit", { algorithm: "auto" });
  }

  return (
    <>
      <article class={conflicting.length > 2 ? "card wide" : "card"}>
        <p class="eyebrow">Stopped, with every answer kept</p>
        <Heading>{headline(session)}</Heading>
        {conflicting.length > 0 && <SideBySide facts={conflicting} />}
        {trouble && (
          <p class={conflicting.length > 0 ? "muted" : undefined}>
            <Sentence>{trouble.message}</Sentence>
          </p>
        )}

        {result && result.edits.length > 0 && (
          <Fold
            summary={`${count(result.edits.length, "edit")} found so far`}
            open={!conflicting.length}
          >
            <p class="muted">{BASIS_SENTENCES[result.basis]}</p>
            <Diff hunks={result.diff} />
            <div class="actions">
              <DownloadRules finished={false} />
              <DownloadAnswers />
            </div>
          </Fold>
        )}
      </article>
      <Choices choices={choices} />
    </>
  );
}

function SideBySide({ facts }: { facts: Fact[] }) {
  const { inputs } = useSession().signature;
  const cases = facts.flatMap((fact) => caseOf(fact) ?? []);
  const different = differing(inputs, cases);
  const compared = different.length > 0 ? different.slice(0, MOST_COMPARED_INPUTS) : undefined;
  return (
    <section aria-label="The conflicting answers">
      <p>
        If one of them was a slip, change it here and the session goes on.
        {compared && ` The cases differ in ${count(different.length, "input")}.`}
      </p>
      <LongList class="facts side-by-side" items={facts} limit={6}>
        {(fact) => <FactCard key={fact.id} fact={fact} compared={compared} />}
      </LongList>
    </section>
  );
}
