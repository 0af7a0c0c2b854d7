// From a file or a URL to one OpenAPI 3 document whose references are all local.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { isObject } from "../../runtime/values/path.ts";
import { ownFolder } from "../project/own-package.ts";
import { findPackage } from "../project/packages.ts";
import { asNode, Document, DocumentError, type Node } from "./document.ts";
import { isRemote, mayFollow, readSource, shownName, urlOf } from "./files.ts";

const BUNDLER = "@apidevtools/json-schema-ref-parser";
const UPGRADER = "swagger2openapi";

/** `allowed` are the folders and URLs that references may lead into. */
export async function loadDocument(fileOrUrl: string, allowed: string[]): Promise<Document> {
  const { url, content } = await readSource(urlOf(fileOrUrl), () => true);
  const file = shownName(url);
  const document = new Document();
  document.root = asNode(content);
  document.url = isRemote(url) ? url : undefined;
  const references = document.index(document.root, file);
  const isSwagger = checkVersion(document);

  if (references.some(({ $ref }) => document.isExternal(String($ref)))) {
    await bundle(document, url, references, allowed.map(urlOf));
  }
  if (isSwagger) await upgrade(document, file);
  return document;
}

/** Whether it is Swagger 2.0. YAML reads an unquoted version as a number. */
function checkVersion(document: Document): boolean {
  const { root } = document;
  const key = root.openapi === undefined ? "swagger" : "openapi";
  if (root[key] === undefined) {
    throw new DocumentError('is no OpenAPI document: it has neither "openapi" nor "swagger".', document.placeOf(root));
  }
  if (!(key === "swagger" ? /^2(?:\.0)?$/ : /^3(?:\.[01](?:\.|$)|$)/).test(String(root[key]))) {
    const message = `the version is ${JSON.stringify(root[key])}. nbmcp reads Swagger 2.0, and OpenAPI 3.0 and 3.1.`;
    throw new DocumentError(message, document.placeOf(root, key));
  }
  if (root.paths != null && !isObject(root.paths)) {
    throw new DocumentError("must be an object, with a key for each path.", document.placeOf(root, "paths"));
  }
  return key === "swagger";
}

/** These are large, and most documents need neither. */
function loadPeer<Module>(name: string, need: string): Module {
  const folder = [process.cwd(), ownFolder].find((from) => findPackage(from, name));
  if (!folder) throw new DocumentError(`${need} needs one more package. Run: npm install --save-dev ${name}`);
  return createRequire(join(folder, "package.json"))(name);
}

/** What the bundler knows a file by. It mangles a real path that has a percent sign or a space. */
const aliasOf = (position: number): string => `https://document.invalid/${position}`;

/**
 * Reads every file first, so that a fault is reported at the reference that leads to it. Gives the files by their
 * aliases, to which the references now point.
 */
async function readReferenced(
  document: Document,
  entry: URL,
  first: Node[],
  allowed: URL[],
): Promise<Map<string, unknown>> {
  const files = new Map([[entry.href, { alias: aliasOf(0), content: document.root as unknown }]]);
  const pending = first.map((node) => ({ node, base: entry }));
  const rewritten = new Map<Node, string>();
  const isAllowed = (url: URL): boolean => mayFollow(url, entry, allowed);
  for (const { node, base } of pending) {
    const reference = String(node.$ref);
    if (!reference.startsWith("#") && !document.isExternal(reference)) continue;
    const place = document.placeOf(node, "$ref");
    if (!URL.canParse(reference, base.href)) throw document.danglingReference(node);
    const url = new URL(reference, base);
    url.hash = "";
    let file = files.get(url.href);
    if (!file) {
      if (!isAllowed(url)) {
        const flag = `--allow-ref ${isRemote(url) ? url.origin : dirname(shownName(url))}`;
        throw new DocumentError(`refers to ${shownName(url)}. If you trust that, allow it with ${flag}`, place);
      }
      const { content } = await readSource(url, isAllowed).catch((error: Error) => {
        throw new DocumentError(`refers to ${error.message}`, place);
      });
      file = { alias: aliasOf(files.size), content };
      files.set(url.href, file);
      for (const inner of document.index(content, shownName(url))) pending.push({ node: inner, base: url });
    }
    const fragment = reference.replace(/^[^#]*#?/, "#");
    // A pointer that passes through a further file is the bundler's to follow.
    const isChecked = !passesThroughReference(document, fragment, file.content);
    if (isChecked && document.lookUp(fragment, file.content) == null) throw document.danglingReference(node);
    if (!reference.startsWith("#")) rewritten.set(node, file.alias + fragment);
  }
  for (const [node, reference] of rewritten) node.$ref = reference;
  return new Map([...files.values()].map(({ alias, content }) => [alias, content]));
}

function passesThroughReference(document: Document, fragment: string, content: unknown): boolean {
  const tokens = fragment.split("/");
  const above = tokens.slice(1).map((_token, count) => tokens.slice(0, count + 1).join("/"));
  return above.some((pointer) => typeof asNode(document.lookUp(pointer, content)).$ref === "string");
}

async function bundle(document: Document, entry: URL, references: Node[], allowed: URL[]): Promise<void> {
  const contents = await readReferenced(document, entry, references, allowed);
  const bundler = loadPeer<typeof import("@apidevtools/json-schema-ref-parser")>(
    BUNDLER,
    "A document in several files",
  );
  // The bundler follows every `$ref` that it sees, so it gets to see only those that were read.
  for (const content of contents.values()) hideUnreadReferences(document, content);
  const read = ({ url }: { url: string }): object => ({ content: contents.get(url) });
  const parse = ({ data }: { data: unknown }): unknown => (data as { content: unknown }).content;
  try {
    await bundler.bundle(aliasOf(0), document.root, {
      resolve: { file: false, http: false, read: { order: 1, canRead: true, read } },
      parse: { parsed: { order: 1, canParse: true, allowEmpty: true, parse } },
    } as object);
  } catch (error) {
    throw new DocumentError(`cannot be bundled: ${(error as Error).message}`, document.placeOf(document.root));
  }
  document.index(document.root, shownName(entry));
}

function hideUnreadReferences(document: Document, content: unknown): void {
  const nodes = new Set([content]);
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    if (document.isUnread(node)) Reflect.deleteProperty(node, "$ref");
    for (const member of Object.values(node)) nodes.add(member);
  }
}

interface Upgrader {
  convertObj(swagger: Node, options: object): Promise<Node>;
}

async function upgrade(document: Document, file: string): Promise<void> {
  // The upgrade moves things, so faults are looked for while their pointers are still the user's.
  for (const node of document.index(document.root, file)) document.targetOf(node);
  keepFormSeparators(document.root);
  const upgrader = loadPeer<Upgrader>(UPGRADER, "A Swagger 2.0 document");
  const options = { direct: true, patch: true, warnOnly: true, anchors: true, refSiblings: "preserve", text: file };
  try {
    document.root = await upgrader.convertObj({ ...document.root, swagger: "2.0" }, options);
  } catch (error) {
    throw new DocumentError(`cannot be upgraded: ${(error as Error).message}`, document.placeOf(document.root));
  }
  document.index(document.root, file);
}

/** The upgrader drops the `collectionFormat` of a form's field, but keeps an extension. */
function keepFormSeparators({ paths, parameters: shared }: Node): void {
  const items = Object.values(asNode(paths)).map(asNode);
  const owners = [...items, ...items.flatMap((item) => Object.values(item).map(asNode))];
  for (const list of [shared, ...owners.map(({ parameters }) => parameters)]) {
    for (const parameter of Object.values(Object(list)).map(asNode)) {
      if (parameter.in === "formData" && parameter.type === "array") {
        parameter["x-collectionFormat"] = parameter.collectionFormat ?? "csv";
      }
    }
  }
}
