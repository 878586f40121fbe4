import { useMemo, useState } from "preact/hooks";
import { type Api, connect, needsToken, toProblem } from "../api/client";
import { type Session, SessionState } from "../api/messages";
import { sessionFragment } from "../model/route";
import { count, questionCount, STATE_NAMES, when } from "../model/words";
import { Alert, TopBar } from "../parts/basics";
import { useFetched, useTicks, useTitle } from "../parts/hooks";
import { TokenGate } from "./gates";
import { NewSession } from "./new_session";

const PAGE_SIZE = 20;
const REFRESH_MS = 5000;

async function listSessions(api: Api, pages: number) {
  const sessions: Session[] = [];
  let pageToken = "";
  for (let page = 0; page < pages && (page === 0 || pageToken); page++) {
    const reply = await api.listSessions({ pageSize: PAGE_SIZE, pageToken });
    sessions.push(...reply.sessions);
    pageToken = reply.nextPageToken;
  }
  return { sessions, hasMore: pageToken !== "" };
}

export function StartScreen({ token, onToken }: { token: string; onToken: (t: string) => void }) {
  const api = useMemo(() => connect(token), [token]);
  const [pages, setPages] = useState(1);
  const [deletions, setDeletions] = useState(0);
  const [failure, setFailure] = useState("");
  const ticks = useTicks(REFRESH_MS);
  const { value, problem } = useFetched([pages, deletions, ticks].join(), () =>
    listSessions(api, pages),
  );
  useTitle("emend");

  const remove = async ({ id, title }: Session) => {
    if (!confirm(`Delete ${title} and all its answers? This cannot be undone.`)) return;
    try {
      await api.deleteSession({ sessionId: id });
      setFailure("");
      setDeletions(deletions + 1);
    } catch (thrown) {
      setFailure(toProblem(thrown).message);
    }
  };
  const locked = problem !== undefined && needsToken(problem);
  return (
    <>
      <TopBar />
      <main>
        {locked && <TokenGate refused={token !== ""} onToken={onToken} />}
        {!locked && (problem || failure) && <Alert>{problem?.message ?? failure}</Alert>}
        {!locked && value && <NewSession api={api} />}
        {!locked && value && value.sessions.length > 0 && (
          <section class="card" aria-labelledby="sessions">
            <h2 id="sessions">Sessions</h2>
            <ul class="sessions">
              {value.sessions.map((session) => (
                <SessionRow key={session.id} session={session} onDelete={() => remove(session)} />
              ))}
            </ul>
            {value.hasMore && (
              <button type="button" class="quiet more" onClick={() => setPages(pages + 1)}>
                Show older sessions
              </button>
            )}
          </section>
        )}
      </main>
    </>
  );
}

function SessionRow({ session, onDelete }: { session: Session; onDelete: () => void }) {
  const title = session.title || "Untitled";
  const details = [
    when(session.updateTime),
    count(questionCount(session), "question"),
    count(session.editCount, "edit"),
  ];
  return (
    <li>
      <a href={sessionFragment(session.id)}>
        <span>
          <bdi class="title">{title}</bdi>
          <span class="muted">{details.join(" · ")}</span>
        </span>
        <span class={`state ${SessionState[session.state].toLowerCase()}`}>
          {STATE_NAMES[session.state]}
        </span>
      </a>
      <button type="button" class="quiet" aria-label={`Delete ${title}`} onClick={onDelete}>
        Delete
      </button>
    </li>
  );
}
