// The transport of 2024-11-05: a GET stream carries all that the server sends, and the client POSTs to the URL it names.

import { connectionFull, refusal } from "../../protocol/faults.ts";
import { randomToken } from "../../protocol/json.ts";
import { parseMessage, Unreadable } from "../../protocol/parse.ts";
import { Connection, skipsTheLine } from "../connection.ts";
import type { Host } from "../host.ts";
import { openLastingStream } from "./event-stream.ts";
import type { Http } from "./http.ts";
import { readMessage, refuseRequest } from "./respond.ts";

export const UNKNOWN_STREAM = "The stream is unknown or has ended. Open /sse again.";

export function streamIdOf({ target }: Http): string {
  return new URLSearchParams(target.split("?")[1]).get("sessionId") ?? "";
}

export function serveLegacySse(host: Host): void {
  const { server, site } = host;
  const connections = new Map<string, Connection>();

  site.route("GET", "/sse", (http) => {
    const id = server.bus.address + randomToken();
    const stream = openLastingStream(server, http, () => connection.endInput(() => stream.end()));
    const connection: Connection = new Connection(
      server,
      {
        get unreadBytes() {
          return stream.unreadBytes;
        },
        writeMessage: (text) => stream.write(text),
        drained: () => stream.drained(),
        // Messages come on other connections, which are refused while `isPaused` holds.
        pause() {},
        resume() {},
      },
      http.principal,
      false,
    );
    connections.set(id, connection);
    http.onClose(() => {
      connections.delete(id);
      connection.close();
    });
    stream.write(`/messages?sessionId=${id}`, "endpoint");
  });

  const deliver = (http: Http, text: string): void => {
    const connection = connections.get(streamIdOf(http));
    if (connection === undefined || connection.principal?.id !== http.principal?.id) {
      throw refusal(404, UNKNOWN_STREAM);
    }
    const message = parseMessage(text);
    if (connection.isPaused && !skipsTheLine(message)) throw connectionFull();
    if (message instanceof Unreadable) refuseRequest(http, host, message.fault, message.id);
    else http.respond(202);
    connection.take(message, text, connection.as(http.principal));
  };
  site.route("POST", "/messages", (http) => readMessage(http, host, deliver));
}
