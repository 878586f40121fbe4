import type { Question } from "../api/messages";
import { DerivationView } from "./derivation";
import { EquivalenceView } from "./equivalence";
import { MembershipView } from "./membership";

export function QuestionView({ question }: { question: Question }) {
  const { id, kind } = question;
  const again = question.confirmsFact !== "";
  switch (kind.case) {
    case "membership":
      return <MembershipView key={id} id={id} question={kind.value} again={again} />;
    case "equivalence":
      return <EquivalenceView key={id} id={id} question={kind.value} />;
    case "derivation":
    case "hint": {
      const { clause } = kind.value;
      const wantsHint = kind.case === "hint";
      return (
        <DerivationView key={id} id={id} clause={clause} wantsHint={wantsHint} again={again} />
      );
    }
    default:
      return <p class="card">This page is older than the server. Reload it.</p>;
  }
}
