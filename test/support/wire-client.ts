export const MODERN = "2026-07-28";
export const LEGACY_VERSIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
export const ALL_CAPABILITIES = { elicitation: {}, sampling: {}, roots: {} };

export function modernMeta(capabilities: object = {}) {
  return {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
}

/** Moves a client's messages, and hands what comes back to `receive`. */
export interface Link {
  send(text: string): unknown;
  close(): unknown;
}

/** A client that shows the messages as they are. Until `greet`, it speaks plain JSON-RPC. */
export class WireClient {
  /** Every message that came, in order. */
  readonly received: any[] = [];
  version: string | undefined;
  capabilities: object = {};
  /** Answers the server's questions in either era, given `{ method, params }`. Unset, they are left open. */
  answer: ((question: any) => unknown) | undefined;
  link!: Link;
  private nextId = 1;
  private waiters = new Set<{
    accepts(message: any): boolean;
    resolve(message: any): void;
    reject(error: Error): void;
  }>();

  receive(text: string) {
    const message = JSON.parse(text);
    this.received.push(message);
    for (const waiter of this.waiters) {
      if (waiter.accepts(message) && this.waiters.delete(waiter)) waiter.resolve(message);
    }
    if (message.method && message.id !== undefined && this.answer) {
      Promise.resolve(this.answer(message)).then((result) => this.send({ id: message.id, result }));
    }
  }

  /** Rejects whatever still waits. */
  lost(reason: string) {
    for (const waiter of this.waiters) waiter.reject(new Error(reason));
    this.waiters.clear();
  }

  /** The next message to come that fits. */
  next(accepts: (message: any) => boolean = () => true) {
    const pending = new Promise<any>((resolve, reject) => this.waiters.add({ accepts, resolve, reject }));
    // A test may leave a request unanswered on purpose.
    pending.catch(() => {});
    return pending;
  }

  /** The first message, past or to come, that fits. */
  async find(accepts: (message: any) => boolean) {
    return this.received.find(accepts) ?? this.next(accepts);
  }

  /** The params of each notification of this method so far. */
  notifications(method: string) {
    return this.received.filter((message) => message.method === method).map((message) => message.params);
  }

  send(message: object) {
    return this.link.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  /** Sends text as it is, and resolves to the next message. */
  sendText(text: string) {
    const reply = this.next();
    this.link.send(text);
    return reply;
  }

  /** Does the handshake of a legacy revision, or makes every later request modern. */
  async greet(version: string, capabilities: object = {}) {
    this.capabilities = capabilities;
    if (version === MODERN) {
      this.version = version;
      return this;
    }
    const clientInfo = { name: "test", version: "1" };
    this.version = (
      await this.result("initialize", { protocolVersion: version, capabilities, clientInfo })
    ).protocolVersion;
    await this.send({ method: "notifications/initialized" });
    return this;
  }

  /** Sends one request, and gives its id and the promise of its whole reply. */
  begin(method: string, params: any = {}) {
    const id = this.nextId++;
    const reply = this.next((message) => message.id === id && !message.method);
    const _meta = this.version === MODERN ? { ...modernMeta(this.capabilities), ...params._meta } : params._meta;
    this.send({ id, method, params: { ...params, _meta } });
    return { id, reply };
  }

  /** The whole reply, after any rounds of questions that `answer` deals with. */
  async request(method: string, params: any = {}): Promise<any> {
    const reply = await this.begin(method, params).reply;
    if (reply.result?.resultType !== "input_required" || !this.answer) return reply;
    const { inputRequests, requestState } = reply.result;
    const answers = Object.entries(inputRequests).map(async ([key, question]) => [key, await this.answer?.(question)]);
    return this.request(method, {
      ...params,
      requestState,
      inputResponses: Object.fromEntries(await Promise.all(answers)),
    });
  }

  /** The result, or a rejection with the error. */
  async result(method: string, params: any = {}) {
    const { result, error } = await this.request(method, params);
    if (error) throw Object.assign(new Error(`${error.code}: ${error.message}`), error);
    return result;
  }

  call(name: string, args?: unknown, _meta?: object) {
    return this.result("tools/call", { name, arguments: args, _meta });
  }

  /** The text of a tool's first content block. */
  async text(name: string, args?: unknown): Promise<string> {
    return (await this.call(name, args)).content[0]?.text;
  }

  cancel(id: number | string) {
    return this.send({ method: "notifications/cancelled", params: { requestId: id } });
  }

  close() {
    return this.link.close();
  }
}
