import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import net from "node:net";
import tls from "node:tls";
import type { Version } from "./version.ts";

/** A client's request with its body read, so that it can be sent to more than one version. */
export interface Saved {
  incoming: IncomingMessage;
  body: Buffer;
  /** False for a body too long to keep, whose rest is still to be read from `incoming`. */
  isWhole: boolean;
}

const LONGEST_KEPT = 1024 * 1024;

export async function save(incoming: IncomingMessage): Promise<Saved> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LONGEST_KEPT) break;
  }
  return { incoming, body: Buffer.concat(chunks), isWhole: length <= LONGEST_KEPT };
}

export function connectTo(version: Version): net.Socket {
  const { protocol, hostname, port } = version.url as URL;
  const address = { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port) };
  // The peer is our own child, whose certificate names the public address and not this one.
  return protocol === "https:" ? tls.connect({ ...address, rejectUnauthorized: false }) : net.connect(address);
}

/** Every header goes as it came, Host and Origin too, so the server's own checks decide. */
export async function send(
  version: Version,
  { incoming, body, isWhole }: Saved,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const { method, url: path, rawHeaders: headers } = incoming;
  const request = http.request({ method, path, headers, createConnection: () => connectTo(version) });
  // After the response has begun, a failure shows as its end.
  request.on("error", () => {});
  signal?.addEventListener("abort", () => request.destroy(signal.reason));
  if (isWhole) request.end(body);
  else {
    request.write(body);
    incoming.pipe(request);
  }
  const [response] = await once(request, "response");
  return response;
}

export function isEventStream({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 200 && headers["content-type"]?.startsWith("text/event-stream") === true;
}
