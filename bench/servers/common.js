/** What every server under measurement calls itself, so that replies are of one length. */
export const IDENTITY = { name: "bench", version: "1.0.0" };

export const wantsHttp = process.argv.includes("--http");

/**
 * Takes a free port on loopback, and announces it as nbmcp does.
 * @param {import("node:http").Server} server
 */
export function listen(server) {
  server.keepAliveTimeout = 75_000;
  server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.error(`listening on http://127.0.0.1:${port}/mcp`);
  });
}
