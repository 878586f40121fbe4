import { Entailment, type Fact } from "../api/messages";
import { verdictsOf } from "../model/cases";
import { isAnswer, latestAnswer } from "../model/facts";
import { authorOf, count } from "../model/words";
import { Fold, HeadingWithBack } from "../parts/basics";
import { Choices } from "../parts/choices";
import { useSession } from "../parts/context";
import { FactList } from "../parts/fact_card";
import { DownloadAnswers } from "./downloads";

export function History({ onBack }: { onBack: () => void }) {
  const { facts } = useSession();
  const answers = facts.filter(isAnswer).reverse();
  const given = facts.filter((fact) => !isAnswer(fact));
  return (
    <>
      <article class="card">
        <HeadingWithBack onBack={onBack}>History</HeadingWithBack>
        <p class="muted">
          {answers.length > 0
            ? "Newest first. Change any answer, and the others are kept."
            : "No case has been answered yet."}
        </p>
        <FactList facts={answers} limit={20} />
        {given.length > 0 && (
          <Fold summary={`${count(given.length, "row")} from a table or an import`}>
            <FactList facts={given} limit={20} />
          </Fold>
        )}
        {facts.length > 0 && <DownloadAnswers />}
      </article>
      <Choices choices={[]} />
    </>
  );
}

function inShort({ finding }: Fact, outputs: string[]): string {
  if (finding.case === "verdict") {
    if (finding.value.entailment === Entailment.UNSPECIFIED) return "don’t know";
    return finding.value.entailment === Entailment.NOT_IMPLIED ? "no" : "yes";
  }
  const verdicts = verdictsOf(finding.value?.label);
  const said = outputs
    .filter((output) => verdicts.has(output))
    .map(
      (output) => `${outputs.length > 1 ? `${output} ` : ""}${verdicts.get(output) ? "yes" : "no"}`,
    );
  return said.join(", ") || "don’t know";
}

/** Shows a slip of the finger while it is one key from being undone. */
export function LastAnswer() {
  const { facts, session, signature } = useSession();
  const fact = latestAnswer(facts);
  if (!fact || fact.id === session.question?.confirmsFact) return null;
  return (
    <p class="footnote">
      Last answer: <strong>{inShort(fact, signature.outputs)}</strong>, by{" "}
      <bdi>{authorOf(fact)}</bdi>
    </p>
  );
}
