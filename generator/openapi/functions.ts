// One operation as a function with a tool's comment.

import type { SecurityRequirement } from "../../runtime/openapi/credentials.ts";
import { JSON_TYPE } from "../../runtime/openapi/media-types.ts";
import { childrenOf } from "../emit/schema/shapes.ts";
import type { ObjectShape, Shape } from "../model.ts";
import { jsDoc } from "../typescript/comments.ts";
import { Code, INDENT, literal, memberOf, quoted, WIDTH } from "../typescript/layout.ts";
import type { Body, Result } from "./content.ts";
import type { Declarations } from "./declarations.ts";
import { asText } from "./document.ts";
import type { Operation } from "./operations.ts";
import type { Location, Parameter } from "./parameters.ts";

/** An operation, read in full. */
export interface Endpoint {
  operation: Operation;
  parameters: Parameter[];
  body: Body | undefined;
  result: Result;
  security: SecurityRequirement[];
  /** Its own, where it has one. */
  server: string | undefined;
}

const HINTS: Record<string, string[]> = {
  GET: ["@readOnly"],
  HEAD: ["@readOnly"],
  OPTIONS: ["@readOnly"],
  TRACE: ["@readOnly"],
  PUT: ["@idempotent"],
  DELETE: ["@destructive", "@idempotent"],
};

const PLAIN_RESULTS = { text: "string", content: "ContentBlock", headers: "Record<string, string>", none: "void" };

export const isStyled = ({ encoding }: Parameter): boolean => Object.keys(encoding).length > 0;

const isAsGiven = (parameter: Parameter): boolean => parameter.name === parameter.argument.name && !isStyled(parameter);

export function argumentsOf({ parameters, body }: Endpoint): ObjectShape {
  const properties = parameters.map(({ argument }) => argument);
  if (body) properties.push({ name: "body", optional: body.isOptional, shape: body.shape });
  return { kind: "object", properties, indexes: [] };
}

/** A fragment only tells apart two operations of one path, and is never sent. */
export function routeOf({ method, path }: Operation): string {
  return `${method} ${path.replace(/#.*/s, "")}`;
}

/** Evident from the schema alone. A named type is taken to have keys. */
function isKeyless(shape: Shape): boolean {
  return !["object", "ref", "unknown"].includes(shape.kind) && childrenOf(shape).every(isKeyless);
}

function resultTags(result: Result, isPaged: boolean): string[] {
  const paged = isPaged ? ["@paged"] : [];
  if (result.method !== "json") return result.method === "text" ? paged : [];
  return [["@unchecked", ...paged, ...(isKeyless(result.shape) ? [] : ["@fields"])].join(" ")];
}

function toolsetOf(tag: string): string {
  return tag.replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, "_").replace(/^[\p{M}_.-]+|_$/gu, "");
}

function commentOf(endpoint: Endpoint, isPaged: boolean): string {
  const { operation, result } = endpoint;
  const { node, pathItem, toolName, functionName, method, tags } = operation;
  const [summary = "", description = ""] = [node.summary ?? pathItem.summary, node.description].map((text) =>
    asText(text)?.trim(),
  );
  const paragraphs = description.startsWith(summary) ? [description] : [summary, description];
  const toolsets = new Set(tags.map(toolsetOf).filter(Boolean));
  return jsDoc(paragraphs.filter(Boolean).join("\n\n") || routeOf(operation), [
    toolName === functionName ? "@tool" : `@tool ${toolName}`,
    [...(HINTS[method] ?? []), "@openWorld"].join(" "),
    ...(toolsets.size > 0 ? [`@toolset ${[...toolsets].join(" ")}`] : []),
    ...resultTags(result, isPaged),
    ...(node.deprecated === true ? ["@deprecated"] : []),
  ]);
}

function resultType({ result }: Endpoint, declarations: Declarations): string {
  if (result.method === "content") declarations.imports.add("ContentBlock");
  if (result.method !== "json") return PLAIN_RESULTS[result.method];
  const type = declarations.writers.response.type(result.shape);
  return result.mayBeEmpty && type !== "unknown" ? `${type} | undefined` : type;
}

function requestOf({ parameters, body, result, security, server }: Endpoint, general: SecurityRequirement[]): object {
  const sent = (location: Location): object | undefined => {
    const located = parameters.filter((parameter) => parameter.in === location);
    // A path takes only the values that it names.
    if (location === "path" && located.length > 0 && located.every(isAsGiven)) return new Code("args");
    const entries = located.map((parameter) => {
      const value = memberOf("args", parameter.argument.name);
      return [
        parameter.name,
        new Code(isStyled(parameter) ? `styled(${value}, ${literal(parameter.encoding)})` : value),
      ];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return {
    server,
    path: sent("path"),
    query: sent("query"),
    headers: sent("header"),
    cookies: sent("cookie"),
    body: body && new Code("args.body"),
    contentType: body?.contentType === JSON_TYPE ? undefined : body?.contentType,
    encoding: body && Object.keys(body.encoding).length > 0 ? body.encoding : undefined,
    accept: result.accept === "*/*" && result.method !== "json" ? undefined : result.accept,
    security: JSON.stringify(security) === JSON.stringify(general) ? undefined : security,
  };
}

/** `general` is the security of a request that names none. */
export function writeFunction(
  endpoint: Endpoint,
  declarations: Declarations,
  general: SecurityRequirement[],
  isPaged: boolean,
): string {
  const { operation, body, result } = endpoint;
  const shape = argumentsOf(endpoint);
  const type = declarations.writers[body?.use ?? "request"].type(shape, INDENT);
  const parameters =
    shape.properties.length > 0 ? `\n${INDENT}args: ${type},\n${INDENT}ctx: Context,\n` : "ctx: Context";
  const signature = `function ${operation.functionName}(${parameters}): Promise<${resultType(endpoint, declarations)}>`;

  const isVoid = result.method === "none";
  const call = `${INDENT}${isVoid ? "await api.text" : `return api.${result.method}`}(ctx, ${quoted(routeOf(operation))}`;
  const request = literal(requestOf(endpoint, general), INDENT, Math.min(WIDTH, call.length + ", );".length));
  const statement = `${call}${request === "{}" ? "" : `, ${request}`});`;
  return `${commentOf(endpoint, isPaged)}export ${isVoid ? "async " : ""}${signature} {\n${statement}\n}`;
}
