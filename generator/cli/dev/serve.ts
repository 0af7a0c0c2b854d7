// `dev` stands between the client and the server, so that the server can be replaced under a live connection.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HTTP_FLAGS, UNIX_FLAGS } from "../../../runtime/adapters/process/flags.ts";
import type { HttpAddress } from "../../../runtime/app/flag-values.ts";
import type { FlagValues } from "../../../runtime/app/flags.ts";
import type { BuildOptions } from "../../options.ts";
import { note } from "../terminal.ts";
import { HttpFront } from "./http-front.ts";
import { openInspector } from "./inspector.ts";
import { Rebuilder } from "./rebuild.ts";
import { Relay } from "./relay.ts";
import { serveUnix } from "./unix-front.ts";
import type { Launch } from "./version.ts";
import { Versions } from "./versions.ts";

type Listeners = Omit<FlagValues<typeof HTTP_FLAGS & typeof UNIX_FLAGS>, "address"> & {
  address?: HttpAddress;
  inspect?: boolean;
};

interface ServerArgs {
  builtInArgs: string[];
  /** These go last, since they may hold a `--`. */
  ownArgs: string[];
}

/**
 * Starts while the server is being built, and waits for the word. It stops the server when `dev` is gone, even if that
 * was killed outright.
 */
const launcher = (listens: boolean): string => `process.on("disconnect", () => process.kill(process.pid, "SIGTERM"));
${listens ? 'require("node:http");' : ""}
process.once("message", () => require("./server.js"));
`;

/** Serves until a signal or the end of stdin. Rejects if it cannot begin to. */
export function serve(resolveOptions: () => BuildOptions, settings: Listeners, serverArgs: ServerArgs): Promise<void> {
  const { address: http, path: unix } = settings;
  const versions = new Versions((file) => launch(file, settings, serverArgs));
  process.on("exit", () => versions.kill());

  return new Promise((resolve, reject) => {
    let isStopping = false;
    const stop = (): void => {
      // Asked twice, it does not wait for running calls.
      if (isStopping) versions.kill();
      isStopping = true;
      void versions.stop().then(resolve);
    };
    process.on("SIGINT", stop).on("SIGTERM", stop).on("SIGHUP", stop);

    const rebuilder = new Rebuilder(resolveOptions, versions, {
      fail: reject,
      // Only now, when a server has accepted the address and its means of authentication.
      async ready({ tools }) {
        const url = http && (await serveHttp(http, settings, versions));
        if (url && settings.inspect)
          await openInspector(resolveOptions().entry, url, tools.find(({ view }) => view)?.name);
        if (unix === undefined) return;
        await serveUnix(unix, versions);
        note(`listening on ${unix}`);
      },
    });
    rebuilder.request();
    if (http || unix !== undefined) return;

    const relay = new Relay(process.stdin, process.stdout, versions, (version, onLine) => {
      version.onLine = onLine;
      return version.stdin;
    });
    // What was sent is still answered, unless there is no server to answer it.
    process.stdin.on("end", () => void rebuilder.settled.then(() => setImmediate(stop)));
    process.stdout.on("error", () => {
      relay.close();
      stop();
    });
  });
}

function bracketed(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** Each version listens on the user's own host, so that it applies the rules for that host itself. */
function launch(server: string, { address: http, path: unix }: Listeners, serverArgs: ServerArgs): Launch {
  const file = join(dirname(server), "dev.cjs");
  writeFileSync(file, launcher(http !== undefined || unix !== undefined));
  const socketPath = unix === undefined ? undefined : join(dirname(server), "socket");
  const listeners = [
    ...(http ? [`--http=${bracketed(http.host)}:0`] : []),
    ...(socketPath ? [`--unix=${socketPath}`] : []),
  ];
  return {
    file,
    args: [...serverArgs.builtInArgs, ...listeners, ...serverArgs.ownArgs],
    isOnStdio: listeners.length === 0,
    socketPath,
  };
}

async function serveHttp(
  { host, port }: HttpAddress,
  { tlsCert, tlsKey }: Listeners,
  versions: Versions,
): Promise<string> {
  const tls = tlsCert && tlsKey ? { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) } : undefined;
  const bound = await new HttpFront(versions).listen(host, port, tls);
  const url = `${tls ? "https" : "http"}://${bracketed(host)}:${bound}/mcp`;
  note(`listening on ${url}`);
  return url;
}
