import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { connect, needsToken, type Problem } from "../api/client";
import { LiveSession, type Snapshot } from "../api/live_session";
import { SessionState } from "../api/messages";
import { hasUnusableName } from "../model/cases";
import { count, questionCount } from "../model/words";
import { Alert, Heading, Notes, Sentence, TopBar } from "../parts/basics";
import { SessionContext, useSession } from "../parts/context";
import { useStored, useTitle } from "../parts/hooks";
import { KeyButton } from "../parts/keys";
import { QuestionView } from "../questions/question";
import { NameGate, TokenGate } from "./gates";
import { History, LastAnswer } from "./history";
import { ResultView } from "./result";
import { Share } from "./share";
import { StoppedView } from "./stopped";

interface SessionScreenProps {
  id: string;
  token: string;
  /** The token is a link's, which opens this session and nothing else. */
  isGuest: boolean;
  onToken: (token: string) => void;
}

type Pane = "work" | "history" | "share" | "name";

export function SessionScreen({ id, token, isGuest, onToken }: SessionScreenProps) {
  const live = useMemo(() => new LiveSession(connect(token, id), id), [token, id]);
  const [snapshot, setSnapshot] = useState(live.snapshot);
  const [author, setAuthor] = useStored("browser", "author", "");
  const [pane, setPane] = useState<Pane>("work");
  useEffect(() => live.open(setSnapshot), [live]);
  live.author = author;
  const { session, signature, shutOut } = snapshot;
  useTitle(session?.title ? `${session.title} · emend` : "emend");

  const closed = (why: ComponentChildren) => (
    <>
      <TopBar linksHome={!isGuest} />
      <main>{why}</main>
    </>
  );
  if (shutOut && needsToken(shutOut) && !isGuest) {
    return closed(<TokenGate refused={token !== ""} onToken={onToken} />);
  }
  if (shutOut) return closed(<ShutOut problem={shutOut} />);
  if (!session || !signature) return closed(<Notices {...snapshot} />);
  if (hasUnusableName(signature)) {
    return closed(
      <Alert>
        This page cannot show an attribute or an output named __proto__. Rename it, or answer at the
        terminal.
      </Alert>,
    );
  }

  const shown = author ? pane : "name";
  const toggle = (wanted: Pane) => () => setPane(pane === wanted ? "work" : wanted);
  const rename = (name: string) => {
    setAuthor(name);
    setPane("work");
  };
  return (
    <SessionContext.Provider value={{ ...snapshot, live, session, signature }}>
      <SessionBar author={author} isGuest={isGuest} pane={pane} toggle={toggle} />
      <main>
        <Notices {...snapshot} />
        {shown === "name" && <NameGate title={session.title} name={author} onName={rename} />}
        {shown === "history" && <History onBack={toggle("history")} />}
        {shown === "share" && <Share onBack={toggle("share")} />}
        {shown === "work" && <Work />}
      </main>
    </SessionContext.Provider>
  );
}

interface SessionBarProps {
  author: string;
  isGuest: boolean;
  pane: Pane;
  toggle: (pane: Pane) => () => void;
}

function SessionBar({ author, isGuest, pane, toggle }: SessionBarProps) {
  const { session } = useSession();
  const opens = (wanted: Pane) => ({
    class: "quiet",
    expanded: pane === wanted,
    onPress: toggle(wanted),
  });
  return (
    <TopBar linksHome={!isGuest}>
      <bdi class="title">{session.title}</bdi>
      <span class="progress">
        {count(questionCount(session), "question")} answered · {count(session.editCount, "edit")}{" "}
        found
      </span>
      {author && (
        <nav aria-label="Session">
          <KeyButton shortcut="H" {...opens("history")}>
            History
          </KeyButton>
          {!isGuest && <KeyButton {...opens("share")}>Share</KeyButton>}
          <button
            type="button"
            class="quiet me"
            aria-label={`Change your name, ${author}`}
            onClick={toggle("name")}
          >
            <bdi>{author}</bdi>
          </button>
        </nav>
      )}
    </TopBar>
  );
}

function Work() {
  const { session, notes = [], busy, outage } = useSession();
  if (session.question) {
    return (
      <>
        {questionCount(session) === 0 && <Notes notes={notes} />}
        <QuestionView question={session.question} />
        {busy && !outage ? <p class="footnote late">Working…</p> : <LastAnswer />}
      </>
    );
  }
  if (session.state === SessionState.SUCCEEDED && session.result) {
    return <ResultView result={session.result} />;
  }
  if (session.state !== SessionState.COMPUTING) return <StoppedView />;
  return (
    <article class="card">
      <Heading>Working…</Heading>
      <progress aria-label="Working" />
      <p class="muted">Every answer is saved. You can close this page and come back.</p>
    </article>
  );
}

function Notices({ session, outage, unsent, notice }: Snapshot) {
  const needsServer = unsent || session?.state !== SessionState.SUCCEEDED;
  return (
    <div class="notices" role="status">
      {outage && needsServer && (
        <p class="notice outage">
          {outage.message}{" "}
          {unsent
            ? "Your answer is kept here and will be sent as soon as it can be."
            : "Trying again…"}
        </p>
      )}
      {notice && (
        <p class={`notice ${notice.tone}`}>
          <Sentence>{notice.text}</Sentence>
        </p>
      )}
    </div>
  );
}

function ShutOut({ problem }: { problem: Problem }) {
  const revoked = needsToken(problem);
  return (
    <article class="card">
      <Heading>{revoked ? "This link no longer works" : "There is no such session"}</Heading>
      <p>
        It was {revoked ? "revoked" : "deleted"}, or part of the address is missing. Ask whoever
        sent it for a new link.
      </p>
    </article>
  );
}
