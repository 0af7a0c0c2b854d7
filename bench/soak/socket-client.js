import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { isOwedReply } from "./ledger.js";

const CALLS_IN_FLIGHT = 16;
const LONGEST_VISIT = 100;
const DROP_SHARE = 0.3;

/** One connection on 2025-11-25. It ends in good order, or is dropped with calls in flight. */
export async function visitSocket(path, ledger) {
  const socket = connect(path);
  const send = (message) => socket.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const length = Math.ceil(ledger.random() * LONGEST_VISIT);
  const willDrop = ledger.random() < DROP_SHARE;
  // Every connection counts its ids from 1, so they clash with those of the others.
  let lastId = 0;
  const unanswered = new Map();
  const inFlight = new Set();

  const cancel = (id, { kind }) => send({ method: kind.cancel, params: { requestId: id, id } });
  const fill = () => {
    socket.cork();
    while (inFlight.size < CALLS_IN_FLIGHT && lastId < length && ledger.hasCalls) {
      const call = ledger.nextCall(true);
      const id = ++lastId;
      if (call.kind.cancelsLate) call.params._meta.progressToken = id;
      unanswered.set(id, call);
      send({ id, method: "tools/call", params: call.params });
      if (call.kind.cancel && !call.kind.cancelsLate) cancel(id, call);
      if (isOwedReply(call) || call.kind.cancelsLate) inFlight.add(id);
    }
    process.nextTick(() => socket.uncork());
    if (willDrop && lastId === length) setImmediate(() => socket.destroy());
    else if (inFlight.size === 0) socket.end();
  };

  const receive = ({ id, method, params, ...reply }) => {
    if (method === "sampling/createMessage") {
      send({ id, result: { role: "assistant", model: "soak", content: params.messages[0].content } });
      return;
    }
    // The server withdraws a question only if its call has ended, which the call's reply will show.
    if (method === "notifications/cancelled") return;
    if (method === "notifications/progress") {
      cancel(params.progressToken, unanswered.get(params.progressToken));
      inFlight.delete(params.progressToken);
    } else if (id !== "hello") {
      ledger.takeReply(unanswered.get(id), reply);
      unanswered.delete(id);
      inFlight.delete(id);
    }
    if (socket.writable) fill();
  };

  createInterface(socket).on("line", (line) => receive(JSON.parse(line)));
  const clientInfo = { name: "soak", version: "1" };
  const params = { protocolVersion: "2025-11-25", capabilities: { sampling: {} }, clientInfo };
  send({ id: "hello", method: "initialize", params });
  await once(socket, "close");
  if (willDrop && lastId === length) ledger.droppedConnections++;
  else for (const call of unanswered.values()) ledger.takeSilence(call);
}
