import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { latestAnswer, timeOf } from "../model/facts";
import { authorOf } from "../model/words";
import { type Api, isRefusal, isShutOut, type Problem, toProblem } from "./client";
import { FactLog } from "./fact_log";
import {
  type AmendFactRequestSchema,
  type Answer,
  AnswerSchema,
  type Fact,
  type Session,
  SessionState,
  SessionView,
  type Settings,
  type Signature,
} from "./messages";
import { Outbox } from "./outbox";

export type Reply = MessageInitShape<typeof AnswerSchema>["kind"];
export type Amendment = MessageInitShape<typeof AmendFactRequestSchema>["value"];

/** All that the page knows of a session. It is replaced, never changed. */
export interface Snapshot {
  session?: Session;
  signature?: Signature;
  /** What to know of the files before answering. */
  notes?: string[];
  facts: Fact[];
  /** A change of ours is on its way, or its outcome is. */
  busy: boolean;
  /** An answer waits in this browser for the server to take it. */
  unsent: boolean;
  /** Somebody else changed the question while it was on the screen. */
  overtaken: boolean;
  notice?: { text: string; tone: "news" | "refusal" };
  /** Why the last attempt to reach the server failed. Attempts go on. */
  outage?: Problem;
  /** Why attempts have ended. */
  shutOut?: Problem;
}

const POLL_SECONDS = 25; // Proxies often drop a request that is silent for 30.
const CALL_TIMEOUT_MS = 40_000;
const POLL_AGAIN_MS = 1500;
const SHOW_WITHOUT_FACTS_MS = 400;

function backOff(failures: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.min(200 * 2 ** failures, 2000)));
}

/** A browser opens six connections to a host, so hidden tabs must not each hold one. */
async function untilVisible(): Promise<void> {
  while (document.hidden) {
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
  }
}

/**
 * Follows a session and changes it. Only the long poll brings sessions in, so they arrive in order;
 * the reply to a change says no more than which revision to wait for.
 */
export class LiveSession {
  author = "";
  snapshot: Snapshot = { facts: [], busy: false, unsent: false, overtaken: false };

  private readonly outbox: Outbox;
  private readonly log: FactLog;
  private listener?: (snapshot: Snapshot) => void;
  private poll = new AbortController();
  private changing = false;
  private awaitedRevision = 0n;

  constructor(
    readonly api: Api,
    readonly id: string,
  ) {
    this.outbox = new Outbox(id);
    this.log = new FactLog(api);
  }

  /** Starts following, and sends what an earlier visit left unsent. Returns how to stop. */
  open(listener: (snapshot: Snapshot) => void): () => void {
    this.listener = listener;
    void this.deliver();
    void this.follow();
    return () => {
      this.listener = undefined;
      this.poll.abort();
    };
  }

  answer(questionId: string, kind: Reply): void {
    if (this.snapshot.busy) return;
    this.outbox.push(create(AnswerSchema, { questionId, author: this.author, kind }));
    this.update({ notice: undefined, overtaken: false });
    void this.deliver();
  }

  undo(): Promise<void> {
    const request = { sessionId: this.id, revision: this.snapshot.session?.revision };
    return this.change("Undone.", (options) => this.api.undo(request, options));
  }

  amend(factId: string, value: Amendment): Promise<void> {
    const request = { sessionId: this.id, factId, author: this.author, value };
    return this.change(`Changed ${factId}.`, (options) => this.api.amendFact(request, options));
  }

  retract(factId: string): Promise<void> {
    const request = { sessionId: this.id, factIds: [factId] };
    return this.change(`Removed ${factId}.`, (options) => this.api.retractFacts(request, options));
  }

  restart(settings?: Settings): Promise<void> {
    const request = { sessionId: this.id, settings };
    return this.change("Going on, with every answer kept.", (options) =>
      this.api.restartSession(request, options),
    );
  }

  /** With the texts that the poll leaves out. */
  async fetchInFull(): Promise<Session | undefined> {
    return (await this.api.getSession({ sessionId: this.id, view: SessionView.FULL })).session;
  }

  private update(changes: Partial<Snapshot>): void {
    const next = { ...this.snapshot, ...changes };
    const unsent = this.outbox.first !== undefined;
    const behind = (next.session?.revision ?? 0n) < this.awaitedRevision;
    this.snapshot = { ...next, unsent, busy: unsent || behind || this.changing };
    this.listener?.(this.snapshot);
  }

  /** If the poll does not bring it soon, its connection may have died without a word. */
  private expect(changed?: Session): void {
    const revision = changed?.revision ?? 0n;
    this.awaitedRevision = revision;
    setTimeout(() => {
      if ((this.snapshot.session?.revision ?? 0n) < revision) this.poll.abort();
    }, POLL_AGAIN_MS);
  }

  private async follow(): Promise<void> {
    let failures = 0;
    let known: Session | undefined;
    while (this.listener) {
      try {
        known = await this.waitPast(known);
        if (known) await this.show(known);
        failures = 0;
        await untilVisible();
      } catch (thrown) {
        known = undefined;
        if (this.poll.signal.aborted) continue;
        const problem = toProblem(thrown);
        if (isShutOut(problem)) return this.update({ shutOut: problem });
        this.update({ outage: problem });
        await backOff(failures++);
      }
    }
  }

  /** With nothing known it returns soon, which shows that the server is back. */
  private async waitPast(known?: Session): Promise<Session | undefined> {
    this.poll = new AbortController();
    const request = {
      sessionId: this.id,
      afterRevision: known?.state === SessionState.COMPUTING ? undefined : known?.revision,
      timeoutSeconds: known ? POLL_SECONDS : 1,
      view: this.snapshot.signature ? SessionView.BASIC : SessionView.FULL,
    };
    const options = { signal: this.poll.signal, timeoutMs: CALL_TIMEOUT_MS };
    return (await this.api.waitSession(request, options)).session;
  }

  private async show(session: Session): Promise<void> {
    const before = this.snapshot;
    const shown = before.session?.question;
    const overtaken =
      !before.busy &&
      shown !== undefined &&
      shown.id !== session.question?.id &&
      before.session?.revision !== session.revision;
    const changes: Partial<Snapshot> = {
      session,
      signature: session.signature ?? before.signature,
      notes: session.setup?.notes ?? before.notes,
      ...(overtaken && { overtaken }),
      ...(!before.unsent && { outage: undefined }),
    };
    // The facts say what changed since the last case, so the two are shown together if they can be.
    const impatience = setTimeout(() => this.update(changes), SHOW_WITHOUT_FACTS_MS);
    const facts = await this.log.read(session).finally(() => clearTimeout(impatience));
    if (overtaken) changes.notice = { text: newsOf(before.facts, facts), tone: "news" };
    this.update({ ...changes, facts });
  }

  private async deliver(): Promise<void> {
    let failures = 0;
    for (let answer = this.outbox.first; answer && this.listener; answer = this.outbox.first) {
      try {
        await this.send(answer);

        failures = 0;
      } catch (thrown) {
        const problem = toProblem(thrown);
        if (isShutOut(problem)) return this.update({ shutOut: problem });
        this.update({ outage: problem });
        await backOff(failures++);
      }
    }
  }

  /** Throws, and leaves the answer in the outbox, unless the server took or refused it. */
  private async send(answer: Answer): Promise<void> {
    const outcome: Partial<Snapshot> = { outage: undefined };
    try {
      const request = { sessionId: this.id, answer };
      const reply = await this.api.answerQuestion(request, { timeoutMs: CALL_TIMEOUT_MS });
      this.expect(reply.session);
      if (reply.receipt?.notice) outcome.notice = { text: reply.receipt.notice, tone: "news" };
    } catch (thrown) {
      const problem = toProblem(thrown);
      if (!isRefusal(problem)) throw thrown;
      outcome.notice = { text: `Your answer did not count: ${problem.message}`, tone: "refusal" };
      outcome.overtaken = problem.code === Code.Aborted;
    }
    this.outbox.shift();
    this.update(outcome);
  }

  /** Unlike an answer, such a change is not kept for later: it could undo somebody's newer work. */
  private async change(
    done: string,
    call: (options: { timeoutMs: number }) => Promise<{ session?: Session }>,
  ): Promise<void> {
    if (this.snapshot.busy) return;
    this.changing = true;
    this.update({ notice: undefined, overtaken: false });
    let notice: Snapshot["notice"] = { text: done, tone: "news" };
    try {
      this.expect((await call({ timeoutMs: CALL_TIMEOUT_MS })).session);
    } catch (thrown) {
      notice = { text: `That did not go through: ${toProblem(thrown).message}`, tone: "refusal" };
    }
    this.changing = false;
    this.update({ notice });
  }
}

function newsOf(before: Fact[], after: Fact[]): string {
  const [previous, latest] = [latestAnswer(before), latestAnswer(after)];
  return latest && (!previous || timeOf(latest) > timeOf(previous))
    ? `${authorOf(latest)} has just answered, so the session moved on.`
    : "Somebody else has just changed the session.";
}
