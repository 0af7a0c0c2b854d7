import { exchange, open, readEvents, rpc } from "../support/http.ts";
import { bearer } from "../tasks/support.ts";
import type { Replica } from "./deployment.ts";

/** A 2025 session whose every request goes to the replica that the test names. */
export class Session {
  readonly id: string;

  constructor(id: string) {
    this.id = id;
  }

  static async open({ url }: Replica) {
    const body = rpc("initialize", { protocolVersion: "2025-11-25", capabilities: { elicitation: {} } });
    return new Session((await exchange(url, { body, headers: bearer() })).headers["mcp-session-id"] as string);
  }

  post({ url }: Replica, body: object, token?: string) {
    return exchange(url, { body, headers: this.headers(token) });
  }

  end({ url }: Replica) {
    return exchange(url, { method: "DELETE", headers: this.headers() });
  }

  /** The GET stream, or with a body the stream of that POST. */
  async stream({ url }: Replica, body?: object) {
    const stream = { messages: [] as any[], hasEnded: false };
    const response = await open(url, { body, headers: this.headers() });
    readEvents(response, (data) => stream.messages.push(JSON.parse(data))).then(() => {
      stream.hasEnded = true;
    });
    return stream;
  }

  private headers(token?: string) {
    return { ...bearer(token), "Mcp-Session-Id": this.id };
  }
}

export function callOf(name: string, args: object = {}, id: unknown = 1) {
  return rpc("tools/call", { name, arguments: args }, id);
}
