// The calls of a soak, and what each is owed.

const text = (reply) => reply.result?.content?.[0]?.text ?? "";
const echoes = (reply, token) => !reply.result?.isError && text(reply) === token;
const failsWith = (expected) => (reply, token) =>
  reply.result?.isError === true && text(reply).includes(expected(token));

/**
 * `share` is out of 100,000. `fits` says whether a reply is this call's own; a kind without it is owed none.
 * `cancel` names the method that cancels the call: at once, or on its first progress if `cancelsLate`.
 */
const KINDS = [
  { name: "valid", share: 70_000, action: "echo", fits: echoes },
  { name: "thrown", share: 6000, action: "throw", fits: failsWith((token) => token) },
  { name: "invalid arguments", share: 9000, fits: failsWith((token) => `wrong-${token}`) },
  { name: "unknown tool", share: 3000, isUnknown: true, fits: (reply, token) => reply.error?.message.includes(token) },
  { name: "question", share: 2000, action: "ask", needsSocket: true, fits: echoes },
  { name: "cancelled at once", share: 3000, action: "wait", cancel: "notifications/cancelled" },
  {
    name: "cancelled while running",
    share: 1000,
    action: "wait",
    cancel: "notifications/cancelled",
    cancelsLate: true,
  },
  {
    name: "cancelled with an answer",
    share: 3000,
    action: "wait",
    needsSocket: true,
    cancel: "$/cancelRequest",
    fits: (reply) => reply.error?.code === -32800,
  },
  {
    name: "cancelled as it ends",
    share: 2955,
    action: "echo",
    cancel: "notifications/cancelled",
    isOptional: true,
    fits: echoes,
  },
  {
    name: "worker crash",
    share: 40,
    action: "exit",
    needsWorker: true,
    fits: failsWith((token) => `exited with code ${token % 100}.`),
  },
  {
    name: "worker ended",
    share: 5,
    action: "block",
    needsWorker: true,
    cancel: "notifications/cancelled",
    cancelsLate: true,
  },
];

const WORKER_SHARE = 0.2;

/** A seeded source of numbers from 0 up to 1. */
export function randomFrom(seed) {
  let state = seed || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function drawCall(random, token, hasSocket) {
  let rest = random() * 100_000;
  const kind = KINDS.find(({ share }) => {
    rest -= share;
    return rest < 0;
  });
  if (kind.needsSocket && !hasSocket) return drawCall(random, token, hasSocket);
  const inWorker = kind.needsWorker || random() < WORKER_SHARE;
  const mode = inWorker ? (random() < 0.5 ? "cpu" : "process") : "io";
  const params = {
    name: kind.isUnknown ? `tool-${token}` : mode,
    arguments: { action: kind.action ?? `wrong-${token}`, token },
    _meta: kind.cancelsLate ? { progressToken: token } : undefined,
  };
  return { kind, mode, token, params };
}
