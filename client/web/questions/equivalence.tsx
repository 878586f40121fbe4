import type { EquivalenceQuestion } from "../api/messages";
import { count } from "../model/words";
import { Fold, Heading } from "../parts/basics";
import { type Choice, Choices } from "../parts/choices";
import { useSession } from "../parts/context";
import { Diff, EditText } from "../parts/diff";
import { useStored } from "../parts/hooks";
import { LongList } from "../parts/long_list";
import { CaseBuilder } from "./case_builder";
import { ClauseBuilder } from "./clause_builder";
import { WholeTheory } from "./whole_theory";

export function EquivalenceView({ id, question }: { id: string; question: EquivalenceQuestion }) {
  const { live } = useSession();
  const { edits, diff, wantsClause } = question;
  // A refused counterexample brings the same proposal back under a new id.
  const proposal = JSON.stringify(edits.map((edit) => [edit.line, edit.text]));
  const [disputed, setDisputed] = useStored("tab", `disputed/${live.id}`, "");
  if (disputed === proposal) {
    const Builder = wantsClause ? ClauseBuilder : CaseBuilder;
    return <Builder id={id} onBack={() => setDisputed("")} />;
  }

  const choices: Choice[] = [
    {
      label: "Yes, accept",
      shortcut: "A",
      tone: "yes",
      choose: () => live.answer(id, { case: "accept", value: {} }),
    },
    { label: "No, correct them", shortcut: "C", tone: "no", choose: () => setDisputed(proposal) },
    {
      label: wantsClause ? "Don’t know" : "Not sure, test me",
      shortcut: wantsClause ? "D" : "T",
      choose: () => live.answer(id, { case: "dontKnow", value: {} }),
    },
  ];
  const these = edits.length === 1 ? "this edit" : `these ${count(edits.length, "edit")}`;
  return (
    <>
      <article class="card">
        <p class="eyebrow">{edits.length > 0 ? "A proposal" : "The rules"}</p>
        <Heading>Are the rules right {edits.length > 0 ? `with ${these}` : "as they are"}?</Heading>
        {!wantsClause && (
          <p class="muted">Hard to tell? Choose “test me”, and judge one case at a time instead.</p>
        )}
        <Diff hunks={diff} />
        <LongList class="edits" items={edits} limit={10}>
          {(edit) => (
            <li key={`${edit.line} ${edit.text}`}>
              <EditText edit={edit} />
            </li>
          )}
        </LongList>
        <Fold summary={`All the rules${edits.length > 0 ? ", edited" : ""}`} open={!edits.length}>
          <WholeTheory id={id} />
        </Fold>
      </article>
      <Choices choices={choices} />
    </>
  );
}
