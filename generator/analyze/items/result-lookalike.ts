// Recognises a result that was written for the official SDK. It goes by the checker's types, since a shape no longer
// shows that an inferred `type: string` was written as "text".
import { ts } from "ts-morph";
import { constantValue } from "../constraints/constant.ts";
import type { Project } from "../project/project.ts";
import { membersOf } from "../types/flags.ts";
import { BLOCKS } from "./content.ts";

const RESULT_KEYS = new Set(["content", "structuredContent", "isError", "_meta"]);

/** Whether an object has content blocks under `content`, and no key that a `ToolResult` lacks. */
export function looksLikeToolResult(project: Project, type: ts.Type): boolean {
  const { checker } = project;
  const content = type.getProperty("content");
  if (!content || !type.getProperties().every(({ name }) => RESULT_KEYS.has(name))) return false;
  const items = membersOf(checker.getTypeOfSymbol(content).getNonNullableType()).flatMap((list) =>
    membersOf(list.getNumberIndexType() ?? checker.getUnknownType()),
  );
  return items.length > 0 && items.every((item) => looksLikeBlock(project, item));
}

/** Looser than a match of content, as the SDK's own types give blocks further keys. */
function looksLikeBlock(project: Project, item: ts.Type): boolean {
  const tag = item.getProperty("type");
  if (!tag) return false;
  const names = Object.entries(BLOCKS)
    .filter(([, { required }]) => Object.keys(required).every((key) => item.getProperty(key)))
    .map(([name]) => name);
  const { valueDeclaration } = tag;
  const written =
    valueDeclaration && ts.isPropertyAssignment(valueDeclaration)
      ? constantValue(project, valueDeclaration.initializer)
      : undefined;
  if (typeof written === "string") return names.includes(written);
  const { checker } = project;
  return names.some((name) =>
    checker.isTypeAssignableTo(checker.getStringLiteralType(name), checker.getTypeOfSymbol(tag)),
  );
}
