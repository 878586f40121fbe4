import type { Edit, Fit, Result } from "../api/messages";
import { named } from "../model/facts";
import { BASIS_SENTENCES, count } from "../model/words";
import { Fold, Heading, Notes } from "../parts/basics";
import { Choices } from "../parts/choices";
import { useSession } from "../parts/context";
import { Diff, EditText } from "../parts/diff";
import { FactList } from "../parts/fact_card";
import { LongList } from "../parts/long_list";
import { DownloadAnswers, DownloadRules } from "./downloads";

const MOST_ROWS_NAMED = 30;

export function ResultView({ result }: { result: Result }) {
  const { facts } = useSession();
  const { edits, alternatives, fit } = result;
  const assumed = named(facts, result.assumedFacts);
  return (
    <>
      <article class="card">
        <p class="eyebrow done">Done</p>
        <Heading>
          {edits.length > 0 ? `Repaired with ${count(edits.length, "edit")}` : "No edit is needed"}
        </Heading>
        <p>{BASIS_SENTENCES[result.basis]}</p>
        {fit && <FitSummary fit={fit} />}
        <Diff hunks={result.diff} />
        <div class="actions">
          <DownloadRules finished />
          {facts.length > 0 && <DownloadAnswers />}
        </div>
        <Notes notes={result.notes} />
        {edits.length > 0 && <h2>Why each edit was made</h2>}
        <LongList class="reasons" items={edits} limit={20}>
          {(edit) => <Reason key={`${edit.line} ${edit.text}`} edit={edit} />}
        </LongList>
        {assumed.length > 0 && (
          <Fold
            summary={`${count(assumed.length, "case")} that nobody knew, where a label was assumed`}
          >
            <FactList facts={assumed} limit={5} />
          </Fold>
        )}
        {alternatives.length > 0 && (
          <Fold summary={`${count(alternatives.length, "other repair")} that the answers allow`}>
            <ol class="alternatives">
              {alternatives.map((alternative, i) => (
                <li key={i}>
                  {alternative.edits.map((edit) => (
                    <p key={`${edit.line} ${edit.text}`}>
                      <EditText edit={edit} />
                    </p>
                  ))}
                </li>
              ))}
            </ol>
          </Fold>
        )}
      </article>
      {!fit && <Choices choices={[]} />}
    </>
  );
}

function someOf(items: (string | number)[]): string {
  const rest = items.length - MOST_ROWS_NAMED;
  return items.slice(0, MOST_ROWS_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

function Reason({ edit }: { edit: Edit }) {
  const answers = named(useSession().facts, edit.facts);
  return (
    <li>
      <p>
        <EditText edit={edit} />
      </p>
      {answers.length > 0 ? (
        <Fold summary={`Because of ${count(answers.length, "answer")}`}>
          <FactList facts={answers} limit={5} />
        </Fold>
      ) : (
        edit.facts.length > 0 && <p class="muted">Because of {someOf(edit.facts)}.</p>
      )}
    </li>
  );
}

function FitSummary({ fit }: { fit: Fit }) {
  return (
    <p>
      Of {count(fit.rows, "row")}, the rules got {fit.errorsBefore} wrong before and get{" "}
      <strong>{fit.errorsAfter}</strong> wrong now.
      {fit.misfitRows.length > 0 && ` Still wrong, by line: ${someOf(fit.misfitRows)}.`}
      {fit.undecidedRows.length > 0 && ` Too incomplete to judge: ${someOf(fit.undecidedRows)}.`}
      {fit.folds > 0 && ` Held out in ${fit.folds} folds, ${fit.heldOutErrors} came out wrong.`}
    </p>
  );
}
