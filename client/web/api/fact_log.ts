import type { Api } from "./client";
import type { Fact, Session } from "./messages";

const PAGE_SIZE = 250;
const TIMEOUT_MS = 60_000;

interface Page {
  token: string;
  facts: Fact[];
}

/** A copy of a session's facts. After a plain answer it reads only the last page again. */
export class FactLog {
  private pages: Page[] = [];
  private facts: Fact[] = [];
  private revision?: bigint;

  constructor(private readonly api: Api) {}

  async read(session: Session): Promise<Fact[]> {
    if (session.revision === this.revision) return this.facts;
    const grewByOne =
      session.revision - 1n === this.revision && session.factCount - 1 === this.facts.length;
    if (grewByOne) await this.readFrom(session.id, this.pages.length - 1);
    // An undone retraction adds one fact too, but perhaps on an earlier page.
    if (!grewByOne || this.facts.length !== session.factCount) await this.readFrom(session.id, 0);
    this.revision = session.revision;
    return this.facts;
  }

  private async readFrom(sessionId: string, firstPage: number): Promise<void> {
    const pages = this.pages.slice(0, firstPage);
    let token = this.pages[firstPage]?.token ?? "";
    do {
      const request = { sessionId, pageSize: PAGE_SIZE, pageToken: token };
      const page = await this.api.listFacts(request, { timeoutMs: TIMEOUT_MS });
      pages.push({ token, facts: page.facts });
      token = page.nextPageToken;
    } while (token);
    this.pages = pages;
    this.facts = pages.flatMap((page) => page.facts);
  }
}
