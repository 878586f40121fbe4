import { atomsOf } from "../model/cases";
import { Fold, HeadingWithBack, Name } from "../parts/basics";
import { useGuard } from "../parts/choices";
import { ClauseSentence } from "../parts/clause";
import { useSession } from "../parts/context";
import { useStored } from "../parts/hooks";
import { KeyButton } from "../parts/keys";
import { SearchList } from "../parts/long_list";
import type { BuilderProps } from "./case_builder";
import { WholeTheory } from "./whole_theory";

interface Draft {
  body: string[];
  /** Null is "impossible"; left out, nothing is chosen yet. */
  head?: string | null;
}

/** Builds a counterexample for the learners that want a clause. */
export function ClauseBuilder({ id, onBack }: BuilderProps) {
  const { live, signature } = useSession();
  const [{ body, head }, setDraft] = useStored<Draft>("tab", `clause/${live.id}`, { body: [] });
  const guard = useGuard("clause");
  const atoms = atomsOf(signature.inputs);
  const toggle = (atom: string) => {
    const next = body.includes(atom) ? body.filter((other) => other !== atom) : [...body, atom];
    setDraft({ body: next, head: head === atom ? undefined : head });
  };
  const clause = { body, head: head ?? undefined };
  const send = () => live.answer(id, { case: "counterexampleClause", value: clause });
  return (
    <article class="card wide">
      <p class="eyebrow">A correction</p>
      <HeadingWithBack onBack={onBack}>Make a statement that the rules get wrong</HeadingWithBack>
      <p class="muted">It may be true though the rules miss it, or false though they imply it.</p>
      <div class="columns">
        <fieldset>
          <legend>Whenever all of these hold…</legend>
          <SearchList
            class="rows compact single"
            noun="conditions"
            items={atoms}
            limit={10}
            textOf={String}
          >
            {(atom) => (
              <li key={atom}>
                <label class="row">
                  <Name>{atom}</Name>
                  <input
                    type="checkbox"
                    class="toggle"
                    checked={body.includes(atom)}
                    onChange={() => toggle(atom)}
                  />
                </label>
              </li>
            )}
          </SearchList>
        </fieldset>
        <fieldset>
          <legend>…this follows</legend>
          <SearchList
            class="rows compact single"
            noun="conclusions"
            items={[null, ...atoms.filter((atom) => !body.includes(atom))]}
            limit={11}
            textOf={(atom) => atom ?? "impossible"}
          >
            {(atom) => (
              <li key={atom ?? ""}>
                <label class="row">
                  {atom === null ? <em>That is impossible</em> : <Name>{atom}</Name>}
                  <input
                    type="radio"
                    name="head"
                    checked={head === atom}
                    onChange={() => setDraft({ body, head: atom })}
                  />
                </label>
              </li>
            )}
          </SearchList>
        </fieldset>
      </div>
      <section class="panel" aria-label="Your statement" aria-live="polite">
        <p class="statement">
          {head === undefined ? "Choose what follows." : <ClauseSentence {...clause} />}
        </p>
        <KeyButton
          class="primary"
          shortcut="W"
          dimmed={head === undefined || !guard.ready}
          onPress={() => head !== undefined && guard.pass(send)}
        >
          The rules get this wrong
        </KeyButton>
      </section>
      <Fold summary="All the rules">
        <WholeTheory id={id} />
      </Fold>
    </article>
  );
}
