import type { Platform } from "../../app/platform.ts";
import { messageOf } from "../../execute/errors.ts";
import type { EndedCall, Journal } from "../../protocol/contracts.ts";
import { httpError, INTERNAL_ERROR, RpcError } from "../../protocol/errors.ts";
import { lengthOf } from "../../values/outcome.ts";
import type { Chain } from "./chain.ts";
import type { LogFile } from "./log-file.ts";

/** Replies wait in memory for their group, out of sight of back-pressure, so a group is bounded. */
const MAX_GROUP_CALLS = 256;
const MAX_GROUP_RESULT_LENGTH = 1024 * 1024;

interface Waiting {
  call: EndedCall;
  done(rpcError?: RpcError): void;
}

/** Writes the calls that end in one turn of the event loop together, and only then lets them be answered. */
export class AuditJournal implements Journal {
  /** Set while the log cannot be written. */
  isBroken = false;
  private readonly platform: Platform;
  private readonly file: LogFile;
  private readonly chain: Chain;
  private group: Waiting[] = [];
  private resultLength = 0;
  private unrecorded = 0;

  constructor(platform: Platform, file: LogFile, chain: Chain) {
    this.platform = platform;
    this.file = file;
    this.chain = chain;
  }

  get owesReplies(): boolean {
    return this.group.length > 0;
  }

  write(call: EndedCall, done: (rpcError?: RpcError) => void): void {
    // Calls that ran are kept until the log mends. Refusals have no bound, so they are only counted.
    if (this.isBroken && call.status === "refused") {
      this.unrecorded++;
      done(notRun());
      return;
    }
    if (call.outcome) this.resultLength += lengthOf(call.outcome);
    const count = this.group.push({ call, done });
    if (count >= MAX_GROUP_CALLS || this.resultLength > MAX_GROUP_RESULT_LENGTH) this.flush();
    else if (count === 1) setImmediate(() => this.owesReplies && this.flush());
  }

  /** Also the way to find out whether a broken log has mended. */
  flush(): void {
    const { group } = this;
    this.group = [];
    this.resultLength = 0;
    try {
      // Hashing a group in one run is much faster than hashing each line between other work.
      const time = new Date().toISOString();
      let lines = "";
      for (const { call } of group) lines += this.chain.add(call, time);
      this.file.append(lines);
      if (this.isBroken) this.mend();
    } catch (error) {
      this.break(error);
    }
    const { isBroken } = this;
    for (const { call, done } of group) {
      try {
        done(isBroken ? withheld(call) : undefined);
      } catch (error) {
        this.platform.report("a reply failed", error);
      }
    }
  }

  break(error: unknown): void {
    if (!this.isBroken) this.platform.notice(`cannot write the audit log, so calls are refused: ${messageOf(error)}`);
    this.isBroken = true;
  }

  private mend(): void {
    this.platform.notice(`the audit log can be written again; refused calls that are not in it: ${this.unrecorded}`);
    this.isBroken = false;
    this.unrecorded = 0;
  }
}

export function notRun(): RpcError {
  return httpError(503, "The server cannot write its audit log, and did not run this request.");
}

/** A call that ran must not get a 503, which proxies and clients take as safe to retry. */
function withheld({ status }: EndedCall): RpcError {
  if (status === "refused") return notRun();
  const message =
    "The server cannot write its audit log, so it withholds the result. The call ran, and its effects may stand.";
  return new RpcError(INTERNAL_ERROR, message, 500);
}
