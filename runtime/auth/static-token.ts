import type { Host } from "../transports/host.ts";
import type { Grant } from "../transports/http/http.ts";

/** Lets the bearer of `NBMCP_TOKEN` in as the owner. Any other token goes to the verifier that is there already. */
export function acceptStaticToken({ server, settings: { token: secret }, site }: Host): void {
  const verify = site.verifyToken;
  if (secret === undefined) return;
  const ownerGrant: Grant = { principal: server.owner, watch: () => () => {} };
  site.verifyToken = (token) => (isSameSecret(token, secret) ? ownerGrant : verify?.(token));
}

/** Takes a time that depends on the length of `given` alone. */
function isSameSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let index = 0; index < given.length; index++) {
    difference |= given.charCodeAt(index) ^ secret.charCodeAt(index % secret.length);
  }
  return difference === 0;
}
