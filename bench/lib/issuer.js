import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const AUDIENCE = "https://bench.example/mcp";

/**
 * A token issuer on loopback, which serves nothing but its key.
 * @returns {Promise<{ flags: string[], token: string, close: () => void }>} `flags` make a server trust it.
 */
export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const header = { alg: "RS256", kid: "bench" };
  const keys = JSON.stringify({ keys: [{ ...publicKey.export({ format: "jwk" }), ...header, use: "sig" }] });
  const server = createServer((_, response) =>
    response.writeHead(200, { "Content-Type": "application/json" }).end(keys),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

  const now = Math.floor(Date.now() / 1000);
  const claims = { iss: url, aud: AUDIENCE, sub: "bench", scope: "read write", iat: now, exp: now + 3600 };
  const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return {
    flags: ["--jwt-issuer", url, "--jwt-audience", AUDIENCE, "--jwks-url", `${url}/jwks`],
    token: `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`,
    close: () => server.close().closeAllConnections(),
  };
}
