import type { Host } from "../transports/host.ts";
import { JSON_TYPE } from "../transports/http/http.ts";
import { readJwtSettings, wellKnownUrl } from "./jwt-settings.ts";

const METADATA = "oauth-protected-resource";

/** The `jwt` part: makes the server an OAuth resource server, if its flags ask for that. */
export async function jwt(host: Host): Promise<void> {
  const { server, settings, site } = host;
  const trust = readJwtSettings(settings);
  if (trust === undefined) return;
  // Imported here, so that a start without the flags does not pay for jose.
  const { KeyRing } = await import("./key-ring.ts");
  const { createJwtVerifier } = await import("./jwt-verifier.ts");
  const keyRing = new KeyRing(trust, (text) => host.notice(text));
  site.verifyJwt = createJwtVerifier(trust, keyRing);
  // A wrong URL shows in the log at once, but a key server that is down does not hold up the start.
  if (settings.http !== undefined) host.openers.push(() => void keyRing.refresh());

  const resource = new URL(trust.audience);
  const metadataUrl = wellKnownUrl(resource, METADATA);
  // A refresh token is the client's affair, and no need of the resource.
  const scopes = server.program.scopes.filter((scope) => scope !== "offline_access");
  site.hostNames.push(resource.hostname);
  site.challenge.resource_metadata = metadataUrl.href;
  site.challenge.scope = scopes.join(" ");
  const metadata = JSON.stringify({
    resource: trust.audience,
    resource_name: server.program.name,
    authorization_servers: [trust.issuer],
    scopes_supported: scopes.length > 0 ? scopes : undefined,
    bearer_methods_supported: ["header"],
  });
  for (const path of [metadataUrl.pathname, `/.well-known/${METADATA}`]) {
    site.route("GET", path, (http) => http.respond(200, metadata, JSON_TYPE), { isPublic: true });
  }
}
