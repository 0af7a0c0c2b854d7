/**
 * The fastest way to serve 2025 clients with either SDK. Its stateless way makes a server for every request.
 * @param {new (options: object) => any} Transport The SDK's `WebStandardStreamableHTTPServerTransport`.
 * @param {() => { connect(transport: any): Promise<void> }} createServer
 * @returns {(request: Request) => Promise<Response>}
 */
export function inSessions(Transport, createServer) {
  const sessions = new Map();

  async function open() {
    const transport = new Transport({
      enableJsonResponse: true,
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (/** @type {string} */ id) => sessions.set(id, transport),
    });
    await createServer().connect(transport);
    return transport;
  }

  return async (request) => {
    const transport = sessions.get(request.headers.get("mcp-session-id")) ?? (await open());
    // Left to read the body itself, the SDK goes through a web stream.
    return transport.handleRequest(request, { parsedBody: await request.json() });
  };
}
