import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { type Answer, AnswerSchema } from "./messages";
import { forget, keysUnder, load, save } from "./storage";

/**
 * The answers to a session that the server has not acknowledged, oldest first. Each is stored under
 * its own key, so that two tabs never overwrite each other's. Both may send one, which is harmless.
 */
export class Outbox {
  private readonly folder: string;
  private readonly entries: { key: string; answer: Answer }[] = [];

  constructor(sessionId: string) {
    this.folder = `outbox/${sessionId}/`;
    for (const key of keysUnder("browser", this.folder)) {
      const json = load<JsonValue>("browser", key);
      if (json) this.entries.push({ key, answer: fromJson(AnswerSchema, json) });
    }
  }

  get first(): Answer | undefined {
    return this.entries[0]?.answer;
  }

  push(answer: Answer): void {
    const key = `${this.folder}${Date.now()}`;
    this.entries.push({ key, answer });
    save("browser", key, toJson(AnswerSchema, answer));
  }

  shift(): void {
    const entry = this.entries.shift();
    if (entry) forget("browser", entry.key);
  }
}
