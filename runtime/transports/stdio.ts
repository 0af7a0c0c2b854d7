import type { Host } from "./host.ts";
import { LineConnection } from "./line-connection.ts";
import { usesStdio } from "./settings.ts";
import { guardStdout } from "./stdout-guard.ts";

export function stdio(host: Host): void {
  if (!usesStdio(host.settings)) return;
  host.openers.push(() => {
    const { stdin } = process;
    const { outlet, stream } = guardStdout();
    const lines = new LineConnection(host.server, stdin, outlet);
    let hasReader = true;
    const endInput = (): void => {
      lines.reader.endLine();
      lines.connection.peer.endInput();
      host.stop();
    };
    stdin.on("end", endInput).on("error", endInput);
    stream.on("error", () => {
      hasReader = false;
      stdin.pause();
      lines.connection.close();
      host.stop();
    });
    host.busyChecks.push(() => hasReader && lines.isBusy);
    if (stdin.isTTY) host.notice("reading MCP messages from stdin; see --help for other transports");
  });
}
