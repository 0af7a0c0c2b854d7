// `--toolsets` and `--read-only`, and the query by which an HTTP client narrows them.

import { SWITCH, text } from "../../app/flag-values.ts";
import { type Flags, usageError } from "../../app/flags.ts";
import type { Plugin } from "../../app/plugin.ts";
import type { Entry } from "../../app/registry.ts";
import type { JsonRecord } from "../../execute/call.ts";
import type { Program } from "../../execute/program.ts";
import { httpError } from "../../protocol/errors.ts";
import { quote } from "../../protocol/json.ts";

export const TOOLSET_FLAGS = {
  toolsets: {
    name: "toolsets",
    value: { ...text("names"), expected: "names with commas between them", isList: true },
    help: "serve only these toolsets, and the items that have none",
  },
  isReadOnly: { name: "read-only", value: SWITCH, default: false, help: "serve only the tools that are @readOnly" },
} satisfies Flags;

interface Selection {
  /** Empty for all of them. */
  toolsets: string[];
  isReadOnly: boolean;
}

export const toolsets: Plugin = {
  name: "toolsets",
  flags: TOOLSET_FLAGS,
  setup(app) {
    const served: Selection = app.read(TOOLSET_FLAGS);
    if (served.toolsets.length > 0) refuseUnknown(served.toolsets, app.program);
    const isNarrowed = served.isReadOnly || served.toolsets.length > 0;
    app.registry.restrict({
      appliesTo: ({ query }) => isNarrowed || query !== undefined,
      hidesFromAll: (entry) => !includes(served, entry),
      filter(entries, { query }) {
        const wanted = readQuery(query);
        return entries.filter((entry) => includes(served, entry) && includes(wanted, entry));
      },
    });
  },
};

function refuseUnknown(names: string[], { lists }: Program): void {
  const known = new Set(Object.values(lists).flatMap((list) => list.toolsets?.flat() ?? []));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw usageError(`there is no toolset ${quote(unknown)}; this server has ${[...known].join(", ") || "none"}`);
  }
}

function includes({ toolsets, isReadOnly }: Selection, { item, listed }: Entry): boolean {
  if (isReadOnly && item.kind === "tool" && !(listed.annotations as JsonRecord | undefined)?.readOnlyHint) return false;
  return toolsets.length === 0 || item.toolsets.length === 0 || item.toolsets.some((name) => toolsets.includes(name));
}

/** An unknown toolset selects nothing, as a hidden one does. */
function readQuery(query: string | undefined): Selection {
  const selection: Selection = { toolsets: [], isReadOnly: false };
  for (const [key, value] of new URLSearchParams(query)) {
    if (key === "toolsets") selection.toolsets.push(...(value.match(/[^\s,]+/g) ?? []));
    // A client that spells it as the flag is spelled must not be left with the tools that write.
    if (!/^read[_-]?only$/i.test(key)) continue;
    const isOn = value === "" || SWITCH.read(value);
    if (isOn === undefined) throw httpError(400, `${key} in the URL takes ${SWITCH.expected}, not ${quote(value)}.`);
    selection.isReadOnly ||= isOn;
  }
  return selection;
}
