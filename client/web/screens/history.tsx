import { Entailment, type Fact } from "../api/messages";
import { verdictsOf } from "../model/cases";
import { isAnswer, latestAnswer } from "../model/facts";
import { authorOf, count } from "../model/words";
import { Fold, Heading } from "../parts/basics";
import { useSession } from "../parts/context";
import { FactList } from "../parts/fact_card";
import { KeyButton } from "../parts/keys";
import { DownloadAnswers } from "./downloads";

export function History({ onBack }: { onBack: () => void }) {
  const { facts } = useSession();
  const answers = facts.filter(isAnswer).reverse();
  const given = facts.filter((fact) => !isAnswer(fact));
  return (
    <article class="card">
      <div class="spread">
        <Heading>History</Heading>
        <KeyButton class="quiet" shortcut="Escape" onPress={onBack}>
          Back
        </KeyButton>
      </div>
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
  );
}

function inShort({ finding }: Fact): string {
  if (finding.case === "verdict") {
    if (finding.value.entailment === Entailment.UNSPECIFIED) return "don’t know";
    return finding.value.entailment === Entailment.NOT_IMPLIED ? "no" : "yes";
  }
  const said = [...verdictsOf(finding.value?.label).values()];
  return said.map((holds) => (holds ? "yes" : "no")).join(", ") || "don’t know";
}

/** Shows a slip of the finger while it is one key from being undone. */
export function LastAnswer() {
  const { facts, session } = useSession();
  const fact = latestAnswer(facts);
  if (!fact || fact.id === session.question?.confirmsFact) return null;
  return (
    <p class="footnote">
      Last answer: <strong>{inShort(fact)}</strong>, by <bdi>{authorOf(fact)}</bdi>
    </p>
  );
}
