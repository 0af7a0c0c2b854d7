import type { JsonRecord } from "../execute/call.ts";
import { StartError } from "../execute/lifecycle.ts";
import type { Program } from "../execute/program.ts";
import { DEFAULT_MAX_MESSAGE } from "../protocol/limits.ts";
import type { Settings } from "../transports/settings.ts";
import { FLAGS, type Flag, variableOf } from "./flags.ts";

export function usageError(message: string): StartError {
  return new StartError(`${message} (see --help)`, 2);
}

/** `given` has the texts of each flag on the command line, which win over the environment. */
export function readSettings(program: Program, given: Map<string, string[]>, environment: JsonRecord): Settings {
  const settings: Settings = {
    timeoutMs: 600_000,
    graceMs: 10_000,
    readTimeoutMs: 30_000,
    maxMessage: DEFAULT_MAX_MESSAGE,
    allowOrigin: [],
    allowHost: [],
    allowAnonymous: false,
    exposeErrors: false,
    eventPayloads: false,
    token: readToken(environment.NBMCP_TOKEN),
  };
  for (const flag of FLAGS) {
    const [name, setting, , , part] = flag;
    const fromEnvironment = environment[variableOf(name)] ?? "";
    const texts = given.get(name) ?? (fromEnvironment === "" ? undefined : [String(fromEnvironment)]);
    if (texts === undefined) continue;
    const label = given.has(name) ? `--${name}` : variableOf(name);
    if (part && !program.parts.includes(part)) throw usageError(`${label} needs a server built with --with ${part}`);
    Object.assign(settings, { [setting]: readValue(flag, label, texts) });
  }
  if ((settings.tlsCert === undefined) !== (settings.tlsKey === undefined))
    throw usageError("--tls-cert and --tls-key go together");
  return settings;
}

function readValue([, , { read, expected, isList }]: Flag, label: string, texts: string[]): unknown {
  const values = (isList ? texts.flatMap((text) => text.split(",")) : texts.slice(-1)).map((text) => {
    const value = read(text.trim());
    if (value === undefined) throw usageError(`${label} takes ${expected}, not ${JSON.stringify(text)}`);
    return value;
  });
  return isList ? values : values[0];
}

/** An empty token is most often a secret that failed to load, and must not leave the server open. */
function readToken(given: unknown): string | undefined {
  const token = given === undefined ? undefined : String(given).trim();
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  throw usageError("NBMCP_TOKEN is set, but is empty or has characters that a header cannot carry");
}
