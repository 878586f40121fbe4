// What the page asks before it shows anything else.
import { Alert, Name, Prompt } from "../parts/basics";

export function TokenGate(props: { refused: boolean; onToken: (token: string) => void }) {
  return (
    <article class="card narrow">
      <h1>This server needs its access token</h1>
      <p class="muted">
        If you came to answer questions, open the link that you were sent instead.
      </p>
      {props.refused && <Alert>That is not the server’s token.</Alert>}
      <Prompt label="Access token" action="Sign in" secret onSubmit={props.onToken} />
    </article>
  );
}

export function NameGate(props: { title: string; name: string; onName: (name: string) => void }) {
  return (
    <article class="card narrow">
      <h1>Help put {props.title ? <Name>{props.title}</Name> : "these rules"} right</h1>
      <p class="muted">
        You will see one question at a time. Each answer is saved at once under your name, and you
        can change any of them later.
      </p>
      <Prompt label="Your name" action="Continue" initial={props.name} onSubmit={props.onName} />
    </article>
  );
}
