import { Alert } from "../parts/basics";
import { useSession } from "../parts/context";
import { useFetched } from "../parts/hooks";
import { LongList } from "../parts/long_list";

/** The text of the rules that the equivalence question `id` proposes. */
export function WholeTheory({ id }: { id: string }) {
  const { live } = useSession();
  const { value, problem } = useFetched(id, async () => {
    const kind = (await live.fetchInFull())?.question?.kind;
    return kind?.case === "equivalence"
      ? [...kind.value.theory.trimEnd().split("\n").entries()]
      : [];
  });
  if (!value) return problem ? <Alert>{problem.message}</Alert> : null;
  return (
    <LongList class="listing" items={value} limit={30}>
      {([index, text]) => (
        <li key={index} class={text.trimStart().startsWith("#") ? "muted" : undefined}>
          <code>{text}</code>
        </li>
      )}
    </LongList>
  );
}
