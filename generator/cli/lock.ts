import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findChanges } from "../contract/changes.ts";
import { type Contract, contractOf } from "../contract/contract.ts";
import { defaultLockFile, readLock, writeLock } from "../contract/lock-file.ts";
import type { BuildError } from "../diagnostics/diagnostic.ts";
import { BUILD_FLAGS, ENTRY, optionsFrom, valueFlag } from "./build-flags.ts";
import { defineCommand } from "./command.ts";
import { countItems } from "./summary.ts";
import { paint, print, shownPath } from "./terminal.ts";

export const LOCK_FLAG = valueFlag("The lock file (default: nbmcp.lock.json beside package.json)");

export const lockCommand = defineCommand({
  usage: "lock [entry]",
  describe: "Write the server's public contract to nbmcp.lock.json",
  positionals: { entry: ENTRY },
  flags: { lock: LOCK_FLAG, ...BUILD_FLAGS },
  examples: { lock: "Then commit the file", "lock admin.ts --lock admin.lock.json": "For a second server" },
  async run(flags) {
    const options = optionsFrom(flags);
    const file = resolve(flags.lock ?? defaultLockFile(options.entry));
    const { Analyzer } = await import("../analyze/index.ts");
    const { model } = new Analyzer(options).analyze();
    const contract = contractOf(model, options);
    const previous = previousContract(file, flags.lock !== undefined);
    await writeLock(file, contract);
    print(`${paint("green", "Locked")} ${countItems(model)} in ${shownPath(file)}`);
    for (const { breaking, path, message } of previous ? findChanges(previous, contract) : []) {
      print(`  ${breaking ? paint("red", "breaking:") : "compatible:"} ${path} ${message}`);
    }
  },
});

/** Writing a damaged lock anew is the way out of a merge conflict. */
function previousContract(file: string, isNamedByUser: boolean): Contract | undefined {
  try {
    return existsSync(file) ? readLock(file) : undefined;
  } catch (error) {
    // A slip such as `--lock tools.ts` must not cost the user that file, nor an old nbmcp a newer one's lock.
    const mayBeOtherFile = isNamedByUser && !file.endsWith(".lock.json");
    if (mayBeOtherFile || (error as BuildError).diagnostics[0]?.code !== "NB611") throw error;
    return undefined;
  }
}
