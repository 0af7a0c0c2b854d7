import { messageOf } from "../execute/errors.ts";
import { StartError } from "../execute/lifecycle.ts";
import type { Host } from "../transports/host.ts";
import { Chain } from "./chain.ts";
import { AuditJournal, notRun } from "./journal.ts";
import { LogFile } from "./log-file.ts";

/** How often the log is synced to its disk, or tried again while it cannot be written. */
const UPKEEP_MS = 1000;

/** The `audit` part. */
export async function audit(host: Host): Promise<void> {
  const { server, settings } = host;
  const path = settings.audit;
  if (path === undefined) return;
  const { file, chain } = await openLog(host, path);
  const journal = new AuditJournal(host, file, chain);
  server.journal = journal;
  server.isTimed = () => true;
  server.guards.push(() => {
    if (journal.isBroken) throw notRun();
  });
  host.busyChecks.push(() => journal.owesReplies);

  let syncing: Promise<void> | undefined;
  const keepUp = async (): Promise<void> => {
    if (journal.isBroken) journal.flush();
    // On a stalled disk, syncs would otherwise pile up and take every thread of the pool.
    if (syncing !== undefined) return;
    syncing = file.sync().catch((error) => journal.break(error));
    await syncing;
    syncing = undefined;
  };
  const timer = setInterval(keepUp, UPKEEP_MS).unref();

  // In the server's own log, the head is a witness against a later cut.
  const tellHead = (): void => host.notice(`audit log ${path}: record ${chain.seq}, head ${chain.hash}`);
  tellHead();
  host.closers.push(async () => {
    clearInterval(timer);
    await syncing;
    await keepUp();
    if (!journal.isBroken) return tellHead();
    host.notice("the audit log still cannot be written, and lacks its last calls");
    process.on("exit", () => {
      process.exitCode = 1;
    });
  });
}

async function openLog(host: Host, path: string): Promise<{ file: LogFile; chain: Chain }> {
  try {
    const file = new LogFile(path);
    const { head, tornBytes } = await file.take();
    if (tornBytes > 0) host.notice(`audit log ${path}: removed a torn last line of ${tornBytes} bytes`);
    return { file, chain: new Chain(head) };
  } catch (error) {
    throw new StartError(`cannot use ${path} as the audit log: ${messageOf(error)}`);
  }
}
