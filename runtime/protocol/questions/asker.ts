import type { JsonRecord, Question } from "../../execute/call.ts";

/** Puts one call's questions to its client, in the way of the client's era. */
export interface Asker {
  ask(question: Question): Promise<JsonRecord>;
  /** Rejects every open question. */
  abandon(reason: string): void;
}
