// A host's configuration file, in JSON with comments or in TOML. An edit leaves all other text as it is.

import { chmodSync, lstatSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as toml from "@decimalturn/toml-patch";
import jsonc from "jsonc-parser";
import { isObject } from "../../runtime/values/path.ts";
import { replaceFiles } from "../bundle/write.ts";
import { placeAt } from "../project/place.ts";

export type Data = Record<string, unknown>;

/** Sets one value. An index at the end of an array adds an item. */
export interface Edit {
  path: (string | number)[];
  value: unknown;
}

/** The file cannot be read or changed safely. The message goes on from its name. */
export class UnusableFile extends Error {}

interface Syntax {
  parse(text: string): Data;
  /** Ways to make the edits, the tidiest first. */
  editors: ((text: string, edits: Edit[]) => string)[];
}

const JSON_SYNTAX: Syntax = {
  parse(text) {
    const errors: jsonc.ParseError[] = [];
    const data = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first)
      throw new Error(`${jsonc.printParseErrorCode(first.error)} in line ${placeAt("", text, first.offset, 0).line}`);
    if (data !== undefined && !isObject(data)) throw new Error("it holds no object");
    return data ?? {};
  },
  editors: [
    (original, edits) => {
      const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
      const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: lineEndOf(original) };
      const edit = (text: string, { path, value }: Edit): string =>
        keepingLastComment(text, path, (bare) =>
          jsonc.applyEdits(bare, jsonc.modify(bare, [...path], value, { formattingOptions })),
        );
      return edits.reduce(edit, original.trim() === "" ? "{}\n" : original);
    },
  ],
};

/** The library adds a member right after the last one, whose comment would so pass to the new one. */
function keepingLastComment(text: string, path: Edit["path"], edit: (text: string) => string): string {
  const nodeAt = (source: string, length: number): jsonc.Node | undefined => {
    const root = jsonc.parseTree(source);
    return root && jsonc.findNodeAtLocation(root, path.slice(0, length));
  };
  const depth = path.findIndex((_, index) => !nodeAt(text, index + 1));
  const members = (depth >= 0 && nodeAt(text, depth)?.children) || [];
  const last = members.at(-1);
  if (!last) return edit(text);
  const end = last.offset + last.length;
  const [, comma = "", comment] = /^([ \t]*,)?([ \t]*(?:\/\/.*|\/\*.*?\*\/))/.exec(text.slice(end)) ?? [];
  if (!comment) return edit(text);
  const edited = edit(text.slice(0, end + comma.length) + text.slice(end + comma.length + comment.length));
  const moved = nodeAt(edited, depth)?.children?.[members.length - 1] as jsonc.Node;
  const at = edited.indexOf(",", moved.offset + moved.length) + 1;
  return edited.slice(0, at) + comment + edited.slice(at);
}

/** A comma at the end of an inline table needs TOML 1.1. */
const TOML_FORMAT = { trailingComma: false, bracketSpacing: false, inlineTableStart: 2 };

const TOML_SYNTAX: Syntax = {
  parse: (text) => toml.parse(text),
  editors: [
    // The library would write a new server as one long line among the top-level keys.
    (text, edits) => {
      const tables = edits.map(
        ({ path, value }) => `[${path.join(".")}]\n${toml.stringify(value, { ...TOML_FORMAT, inlineTableStart: 0 })}`,
      );
      const gap = text.trim() === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
      return text + (gap + tables.join("\n")).replaceAll("\n", lineEndOf(text));
    },
    // It would take the comments above the next table for a part of the server's, and move or remove them.
    (text, edits) => {
      const end = endOfTables(text, (edits[0] as Edit).path.slice(0, 2));
      return patched(text.slice(0, end), edits) + text.slice(end);
    },
    patched,
  ],
};

function patched(text: string, edits: Edit[]): string {
  return toml.patch(text, withEdits(toml.parse(text), edits), { ...TOML_FORMAT, newLine: lineEndOf(text) });
}

/** Where the last value ends in the table at `path` and those within it. */
function endOfTables(text: string, path: Edit["path"]): number {
  const headers = [...text.matchAll(/^[ \t]*\[+(.*?)\]/gm)];
  const isOwn = ([, name = ""]: string[]): boolean =>
    `${name.replace(/["'\s]/g, "")}.`.startsWith(`${path.join(".")}.`);
  const lines = text.slice(0, headers[headers.findLastIndex(isOwn) + 1]?.index).split(/(?<=\n)/);
  return lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join("").length;
}

const BOM = "\uFEFF";

export class HostFile {
  readonly data: Data;
  private readonly path: string;
  private readonly syntax: Syntax;
  private readonly bom: string;
  private readonly text: string;

  /** A file that does not exist counts as empty. Throws `UnusableFile`. */
  constructor(path: string) {
    this.syntax = path.endsWith(".toml") ? TOML_SYNTAX : JSON_SYNTAX;
    try {
      const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
      // A link into a repository of dotfiles stays a link.
      this.path = exists ? realpathSync(path) : path;
      const whole = exists ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path)) : "";
      this.bom = whole.startsWith(BOM) ? BOM : "";
      this.text = whole.slice(this.bom.length);
      this.data = this.syntax.parse(this.text);
    } catch (error) {
      throw new UnusableFile(`cannot be read: ${(error as Error).message.replace(/:?\n.*/s, "")}`);
    }
  }

  /** The new text. It is parsed again, and must differ from the old by exactly these edits. Throws `UnusableFile`. */
  edited(edits: Edit[]): string {
    const { parse, editors } = this.syntax;
    const wanted = withEdits(parse(this.text), edits);
    for (const editor of editors) {
      try {
        const text = editor(this.text, edits);
        if (isSame(parse(text), wanted)) return this.bom + text;
      } catch {
        // The next way may fit this file.
      }
    }
    throw new UnusableFile("cannot be edited safely: look for a key that it has twice");
  }

  /** Whether users other than its owner have any access to it. Windows has no such mode. */
  get isShared(): boolean {
    return process.platform !== "win32" && (this.mode & 0o077) !== 0;
  }

  /** A new file is private, since such files come to hold secrets. */
  private get mode(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.mode ?? 0o600;
  }

  async write(text: string, makesPrivate: boolean): Promise<void> {
    const mode = makesPrivate ? this.mode & 0o700 : this.mode;
    const write = (staged: string): void => {
      writeFileSync(staged, text, { mode: 0o600 });
      chmodSync(staged, mode);
    };
    await replaceFiles([{ file: this.path, write }]);
  }
}

/** Whatever the order of keys, and the prototypes that a parser gives. */
export function isSame(first: unknown, second: unknown): boolean {
  return isDeepStrictEqual(structuredClone(first), structuredClone(second));
}

function withEdits(data: Data, edits: Edit[]): Data {
  for (const { path, value } of edits) {
    let holder = data;
    for (const key of path.slice(0, -1)) {
      holder[key] ??= {};
      holder = holder[key] as Data;
    }
    holder[path.at(-1) as string] = value;
  }
  return data;
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
