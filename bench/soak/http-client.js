import { Agent, request } from "node:http";

const VERSION = "2026-07-28";
const agent = new Agent({ keepAlive: true });

/** Resolves to the messages of the response. `hangUp` says when to drop the connection instead. */
export function post(origin, params, hangUp) {
  const _meta = {
    ...params._meta,
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = { "MCP-Protocol-Version": VERSION, "Mcp-Method": "tools/call", "Mcp-Name": params.name };
  return new Promise((resolve, reject) => {
    const outgoing = request(`${origin}/mcp`, { method: "POST", headers, agent }, (response) => {
      let body = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (text) => {
        body += text;
        if (hangUp === "on progress" && body.includes("notifications/progress")) drop();
      });
      response.on("end", () => resolve((body.match(/\{.*/g) ?? []).map((json) => JSON.parse(json))));
    });
    const drop = () => {
      resolve([]);
      outgoing.destroy();
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } });
    outgoing.on("error", reject).end(body, hangUp === "at once" ? drop : undefined);
  });
}

/** One call on 2026-07-28, where a client cancels by hanging up. Every request has the same id. */
export async function visitHttp(origin, ledger) {
  const call = ledger.nextCall(false);
  const { cancel, cancelsLate } = call.kind;
  const hangUp = cancel && (cancelsLate ? "on progress" : "at once");
  const [reply, ...others] = (await post(origin, call.params, hangUp)).filter(({ method }) => !method);
  if (hangUp) ledger.droppedConnections++;
  if (reply) ledger.takeReply(call, reply);
  else ledger.takeSilence(call);
  for (const other of others) ledger.takeReply(undefined, other);
}
