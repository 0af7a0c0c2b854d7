import { createReadStream } from "node:fs";
import { type Expectations, type Verdict, verifyChain } from "../audit/verify.ts";
import { valueFlag } from "./build-flags.ts";
import { defineCommand } from "./command.ts";
import { Failure, suggestion, UsageError } from "./failure.ts";
import { counted, note, print } from "./terminal.ts";

export const auditCommand = defineCommand({
  usage: "audit <action> <file>",
  describe: "Check the chain of an audit log: audit verify <file>",
  positionals: {
    action: { type: "string", demandOption: true, describe: "verify" },
    file: { type: "string", demandOption: true, describe: "The file that a server was given as --audit" },
  },
  flags: {
    head: valueFlag("A head hash noted earlier, which the chain must still hold"),
    after: valueFlag("The head hash of the file that this one continues, after a rotation"),
  },
  examples: {
    "audit verify audit.jsonl": "Check the chain, and print its head hash",
    "audit verify audit.jsonl --head 9f2c…": "Also check that nothing up to that head was cut or rewritten",
  },
  async run({ action, file, ...flags }) {
    if (action !== "verify") throw new UsageError(`There is no "audit ${action}".${suggestion(action, ["verify"])}`);
    const expected = { head: hashFlag("head", flags.head), after: hashFlag("after", flags.after) };
    const { records, head, expectedHeadLine, tornLine, fault } = await verifyFile(file, expected);
    if (fault) throw new Failure(`${file}: the chain breaks at line ${fault.line}: ${fault.reason}.`);
    if (expected.head !== undefined && expectedHeadLine === undefined) {
      throw new Failure(`${file}: no line has the hash given as --head, so the log was cut short or rewritten.`);
    }
    if (tornLine) note(`Line ${tornLine} is incomplete, as after a crash or during a write, and is not counted.`);
    print(`ok: ${counted(records, "record")}\nhead: ${head}`);
  },
});

function hashFlag(name: string, given: string | undefined): string | undefined {
  if (given === undefined || /^[\da-f]{64}$/i.test(given)) return given?.toLowerCase();
  throw new UsageError(`--${name} takes a SHA-256 hash: 64 hexadecimal digits.`);
}

async function verifyFile(file: string, expected: Expectations): Promise<Verdict> {
  try {
    return await verifyChain(createReadStream(file), expected);
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new Failure(`Cannot read ${file}: ${message}`) : error;
  }
}
