// Tells the author of a tool whose result is more than hosts take.

import type { Operation } from "../execute/operation.ts";
import type { Outcome } from "../values/contract.ts";

/** In characters. Gemini CLI cuts here, and Codex near it. */
export const HOST_LIMIT = 40_000;

/** Images and B-FAST do not reach a model as text. Inside a JSON string, these quotes would be escaped. */
const BINARY = /"(?:data|blob)":"/;

const told = new WeakSet<Operation>();

export function tellOnceIfLarge(operation: Operation, outcome: Outcome): void {
  if (operation.kind !== "tool" || told.has(operation)) return;
  const length = outcome.encoded
    ? outcome.shownLength
    : (outcome.structured?.length ?? outcome.textLength ?? textLength(outcome.members));
  if (length <= Math.max(HOST_LIMIT, operation.paging?.size ?? 0)) return;
  told.add(operation);
  const advice = operation.paging
    ? "@paged cannot cut one item, line or tuple, or a string inside JSON. Return that part as a list of shorter ones."
    : "Return less. Or, in a build for Node, return a string or a list and tag the tool @paged.";
  console.error(
    `nbmcp: ${operation.name}: a result has ${length} characters, and some hosts cut one of over ${HOST_LIMIT}. ${advice}`,
  );
}

function textLength(members: string): number {
  if (BINARY.test(members)) return 0;
  const blocks: { text?: string; resource?: { text?: string } }[] = JSON.parse(`{${members}}`).content;
  return blocks.reduce((sum, block) => sum + (block?.text ?? block?.resource?.text ?? "").length, 0);
}
