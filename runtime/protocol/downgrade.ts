// Turns the newest shapes into those that an older revision knows.

import { ToolError } from "../api/errors.ts";
import type { JsonRecord } from "../execute/call.ts";
import { isRecord, membersOf, randomToken } from "./json.ts";
import type { Revision } from "./revisions.ts";

/** Inside a JSON string these quotes would be escaped, so a result without them needs no parsing. */
const NEWER_CONTENT = /"(?:audio|resource_link|_meta|lastModified)"/;
const ICONS = /"icons"/;

/** The members of a call's result, for a revision before 2025-11-25. */
export function downgradeMembers(members: string, revision: Revision): string {
  if (!(revision.hasJune2025Fields ? ICONS : NEWER_CONTENT).test(members)) return members;
  const result = JSON.parse(`{${members}}`);
  result.content &&= result.content.map((block: JsonRecord) => downgradeBlock(block, revision));
  if (!revision.hasJune2025Fields) for (const part of result.contents ?? []) part._meta = undefined;
  downgradeMessages(result.messages ?? [], revision);
  return membersOf(result);
}

function downgradeMessages(messages: JsonRecord[], revision: Revision): void {
  for (const message of messages) message.content = downgradeBlock(message.content as JsonRecord, revision);
}

function downgradeBlock({ _meta, icons: _, ...block }: JsonRecord, revision: Revision): JsonRecord {
  if (revision.hasJune2025Fields) return { ...block, _meta };
  const { type, annotations, resource } = block;
  if (isRecord(annotations)) annotations.lastModified = undefined;
  if (isRecord(resource)) resource._meta = undefined;
  if (type === "resource_link") {
    const text = `${block.name}: ${block.uri}${block.description ? ` (${block.description})` : ""}`;
    return { type: "text", text, annotations };
  }
  if (type === "audio" && !revision.hasMarch2025Fields) {
    return {
      type: "resource",
      resource: { uri: "nbmcp:audio", mimeType: block.mimeType, blob: block.data },
      annotations,
    };
  }
  return block;
}

/** A listed tool, resource, prompt or prompt argument, or the server's own information. */
export function downgradeItem(newest: JsonRecord, revision: Revision): JsonRecord {
  if (revision.hasIcons) return newest;
  const { icons: _icons, websiteUrl: _site, ...ofJune2025 } = newest;
  if (revision.hasJune2025Fields) return ofJune2025;
  const { title, outputSchema: _schema, _meta, ...item } = ofJune2025;
  if (Array.isArray(item.arguments)) item.arguments = item.arguments.map((each) => downgradeItem(each, revision));
  const annotations = item.annotations as JsonRecord | undefined;
  if (!item.inputSchema) item.annotations = annotations && { ...annotations, lastModified: undefined };
  else if (!revision.hasMarch2025Fields) item.annotations = undefined;
  else if (title) item.annotations = { title, ...annotations };
  return item;
}

/** The parameters of a question, for a legacy revision. Throws if the revision has no way to put it. */
export function downgradeQuestion(params: JsonRecord, revision: Revision): JsonRecord {
  if (params.mode === "url") return { ...params, elicitationId: randomToken() };
  if (revision.hasRichForms) return params;
  const older = JSON.parse(JSON.stringify(params));
  older.messages &&= older.messages.flatMap((message: JsonRecord) => splitSampleMessage(message, revision));
  for (const [name, field] of Object.entries<JsonRecord>(older.requestedSchema?.properties ?? {})) {
    if (field.type === "array") {
      throw new ToolError(`The form field "${name}" is a multiple choice, which MCP ${revision.version} cannot show.`);
    }
    if (field.type !== "boolean") field.default = undefined;
    if (Array.isArray(field.oneOf)) {
      field.enum = field.oneOf.map((choice) => choice.const);
      field.enumNames = field.oneOf.map((choice) => choice.title);
      field.oneOf = undefined;
    }
  }
  return older;
}

/** Before 2025-11-25 a message has one block, and no `_meta`. */
function splitSampleMessage({ role, content }: JsonRecord, revision: Revision): JsonRecord[] {
  return ([content].flat() as JsonRecord[]).map((block) => {
    if (block.type === "audio" && !revision.hasMarch2025Fields) {
      throw new ToolError(`MCP ${revision.version} cannot give audio to the client's model.`);
    }
    return { role, content: revision.hasJune2025Fields ? block : downgradeBlock(block, revision) };
  });
}
