// A view's entry as the parts to bundle, and the HTML document that is made of them.

import { readFileSync, statSync } from "node:fs";
import { dirname, extname, join, relative } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { transformSync } from "esbuild";
import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Html, html, parse, serialize } from "parse5";
import { missingModule } from "../diagnostics/catalogue/build.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Place } from "../model.ts";
import { readText, withSlashes } from "../project/packages.ts";
import { type Address, isRelative, useOfAttribute } from "./addresses.ts";
import { MEDIA_TYPES } from "./media-types.ts";

const BLANK_PAGE =
  '<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">' +
  '</head><body><div id="root"></div></body></html>';

/** A script or a style sheet in a page. It is padded so that its lines and columns are those of the page. */
export interface Part {
  loader: "ts" | "css";
  text: string;
}

export class Page {
  readonly file: string;
  /** In the order of the document. A script that is itself the entry has none. */
  readonly parts: Part[] = [];
  /** Scripts that are not modules, which share their variables and so are not bundled. */
  readonly classicScripts: { file: string; text: string }[] = [];
  /** What the page's import map provides. */
  readonly mappedImports: string[] = [];
  readonly addresses: Address[] = [];
  /** The files that were put into the document as they are, each with the place that names it. */
  readonly embedded = new Map<string, Place>();
  readonly isHtml: boolean;
  readonly #document: Html.Document;
  readonly #elements: Html.Element[];
  readonly #faults: Diagnostic[] = [];

  /** Throws a `BuildError` for files that the page names and that are not there. */
  constructor(file: string) {
    this.file = file;
    this.isHtml = /\.html?$/i.test(file);
    this.#document = parse(this.isHtml ? readText(file) : BLANK_PAGE, { sourceCodeLocationInfo: true });
    // Without a doctype a page is laid out in quirks mode.
    defaultTreeAdapter.setDocumentType(this.#document, "html", "", "");
    this.#document.childNodes.sort(
      (a, b) => Number(b.nodeName === "#documentType") - Number(a.nodeName === "#documentType"),
    );
    dropComments(this.#document);
    this.#elements = elementsIn(this.#document);
    for (const element of this.#elements) this.#read(element);
    if (this.#faults.length > 0) throw new BuildError(this.#faults);
  }

  /** The document, in two halves. What goes between them is in its head. */
  finish(script: string, styles: string): [string, string] {
    const named = (name: string): Html.Element =>
      this.#elements.find(({ tagName }) => tagName === name) as Html.Element;
    const gap = crypto.randomUUID();
    if (styles) append(named("head"), "style", {}, styles);
    defaultTreeAdapter.appendChild(named("head"), defaultTreeAdapter.createCommentNode(gap));
    if (script) append(named("body"), "script", { type: "module" }, scriptText(script));
    return serialize(this.#document).split(`<!--${gap}-->`) as [string, string];
  }

  #read(element: Html.Element): void {
    const { tagName, attrs } = element;
    const attribute = (name: string): string | undefined => attrs.find((each) => each.name === name)?.value.trim();
    const href = attribute("href");
    const media = attribute("media");
    // What is in a template applies only where a script puts it, such as in a shadow root.
    if (isInTemplate(element)) {
      for (const each of attrs) this.#readAttribute(element, each, attribute("rel"));
      return;
    }
    if (tagName === "script" && this.#readScript(element, attribute("src"), attribute("type")?.toLowerCase())) return;
    // A frame has no icon, and what it would preload is inside it.
    if (tagName === "link" && /\b(icon|manifest|modulepreload)\b/i.test(attribute("rel") ?? "")) {
      defaultTreeAdapter.detachNode(element);
    } else if (tagName === "style" && element.namespaceURI === html.NS.HTML) {
      const text = paddedText(element);
      this.#take(element, "css", media ? `@media ${media}{${text}}` : text);
    } else if (tagName === "link" && attribute("rel")?.toLowerCase() === "stylesheet" && href && isRelative(href)) {
      this.#take(element, "css", `${this.#importOf(element, "href", href, "@import")} ${media ?? ""};`);
    } else for (const each of attrs) this.#readAttribute(element, each, attribute("rel"));
  }

  /** False for one that stays as it is. */
  #readScript(element: Html.Element, src: string | undefined, type = ""): boolean {
    if (type === "importmap") this.mappedImports.push(...importsOfMap(textOf(element)));
    const isModule = type === "module" || /\.(m?ts|[jt]sx)$/.test(src ?? "");
    if (!(isModule || /^$|javascript$/.test(type)) || (src !== undefined && !isRelative(src))) return false;
    if (isModule) {
      this.#take(element, "ts", src ? this.#importOf(element, "src", src, "import") : paddedText(element));
      return true;
    }
    const file = src ? this.#embed(element, "src", src) : this.file;
    if (!file) return true;
    const text = src ? readText(file) : paddedText(element);
    this.classicScripts.push({ file, text });
    // It is minified to drop its comments, and keeps the names that other scripts see.
    const { code } = transformSync(text, { minify: true, sourcefile: file, charset: "utf8", supported: PLAIN_STRINGS });
    const isDeferred = src && element.attrs.some(({ name }) => name === "defer");
    element.attrs = element.attrs.filter(({ name }) => name === "id" || name.startsWith("data-"));
    element.childNodes = [];
    defaultTreeAdapter.insertText(element, scriptText(code));
    if (isDeferred) {
      defaultTreeAdapter.detachNode(element);
      defaultTreeAdapter.appendChild(this.#elements.find(({ tagName }) => tagName === "body") as Html.Element, element);
    }
    return true;
  }

  #readAttribute(element: Html.Element, attribute: Html.Element["attrs"][number], rel: string | undefined): void {
    const { name, value } = attribute;
    const use = name === "style" ? "loads" : useOfAttribute(element.tagName, name, rel);
    if (!use) return;
    const inlined = (url: string): string => {
      const type = MEDIA_TYPES[extname(pathOf(url)).toLowerCase()];
      // Browsers take no `data:` URL in `<use>`.
      if (isRelative(url) && type && element.tagName !== "use") {
        const file = this.#embed(element, name, url);
        return file ? `data:${type};base64,${readFileSync(file, "base64")}` : url;
      }
      this.addresses.push({ url, use, place: this.#placeOf(element, name) });
      return url;
    };
    if (name === "style") attribute.value = value.replace(/(?<=url\(\s*["']?)[^"'\s)]+/g, inlined);
    else if (name === "srcset") attribute.value = value.replace(/(?<=^\s*|,\s+|\d[wx],)[^\s,](\S*[^\s,])?/g, inlined);
    else attribute.value = inlined(value.trim());
  }

  #take(element: Html.Element, loader: Part["loader"], text: string): void {
    this.parts.push({ loader, text });
    defaultTreeAdapter.detachNode(element);
  }

  /** An import whose path stands where the attribute's value does, so that the bundler's errors point there. */
  #importOf(element: Html.Element, name: string, url: string, keyword: string): string {
    const { line, column } = this.#placeOf(element, name);
    const specifier = JSON.stringify(`./${withSlashes(relative(dirname(this.file), this.fileAt(url)))}`);
    return `${"\n".repeat(line - 1)}${keyword.padStart(column + name.length)}${specifier}`;
  }

  #embed(element: Html.Element, name: string, url: string): string | undefined {
    const file = this.fileAt(url);
    const place = this.#placeOf(element, name);
    if (isFile(file)) this.embedded.set(file, place);
    else this.#faults.push({ ...missingModule(url), message: `there is no file "${url}"`, severity: "error", place });
    return this.embedded.has(file) ? file : undefined;
  }

  /** As in Vite, a path from the root is in the page's folder, or in `public` there. */
  fileAt(url: string): string {
    const [own, published] = [".", "public"].map((folder) => join(dirname(this.file), folder, pathOf(url))) as [
      string,
      string,
    ];
    return url.startsWith("/") && isFile(published) ? published : own;
  }

  #placeOf({ sourceCodeLocation: location }: Html.Element, attribute: string): Place {
    const {
      startLine = 1,
      startCol = 1,
      startOffset = 0,
      endOffset = 1,
    } = location?.attrs?.[attribute] ?? location ?? {};
    return { file: this.file, line: startLine, column: startCol, length: endOffset - startOffset };
  }
}

/** Has esbuild write templates as strings, since `String.raw` would show the escape that `scriptText` adds. */
export const PLAIN_STRINGS = { "template-literal": false };

/** esbuild escapes `</script`. But `<!--` and then `<script` hides the end tag too (HTML §4.12.1.3). */
function scriptText(code: string): string {
  return code.replaceAll("<!--", "<!-\\x2d");
}

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

function pathOf(url: string): string {
  return unescapeUrl(url.replace(/[?#].*/s, ""));
}

/** They are the author's own, as those of a script are. */
function dropComments(parent: Html.ParentNode): void {
  parent.childNodes = parent.childNodes.filter(({ nodeName }) => nodeName !== "#comment");
  for (const node of parent.childNodes) if ("tagName" in node) dropComments("content" in node ? node.content : node);
}

function elementsIn(parent: Html.ParentNode): Html.Element[] {
  const children = "content" in parent ? parent.content.childNodes : parent.childNodes;
  return children.flatMap((node) => ("tagName" in node ? [node, ...elementsIn(node)] : []));
}

function isInTemplate({ parentNode }: Html.Element): boolean {
  if (parentNode && "tagName" in parentNode) return isInTemplate(parentNode);
  return parentNode?.nodeName === "#document-fragment";
}

function textOf({ childNodes }: Html.Element): string {
  return childNodes.map((node) => ("value" in node ? node.value : "")).join("");
}

function paddedText(element: Html.Element): string {
  const { endLine = 1, endCol = 1 } = element.sourceCodeLocation?.startTag ?? {};
  return "\n".repeat(endLine - 1) + " ".repeat(endCol - 1) + textOf(element);
}

/** As esbuild's patterns. A map that is not JSON is the browser's to report. */
function importsOfMap(json: string): string[] {
  try {
    return Object.keys(JSON.parse(json).imports ?? {}).map((name) => (name.endsWith("/") ? `${name}*` : name));
  } catch {
    return [];
  }
}

function append(parent: Html.Element, tagName: string, attributes: Record<string, string>, text: string): void {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  const element = defaultTreeAdapter.createElement(tagName, html.NS.HTML, attrs);
  defaultTreeAdapter.insertText(element, text);
  defaultTreeAdapter.appendChild(parent, element);
}
