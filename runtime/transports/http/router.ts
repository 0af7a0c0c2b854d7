import { refusal, shuttingDown } from "../../protocol/faults.ts";
import type { Host } from "../host.ts";
import type { Grant, Http, Route } from "./http.ts";
import { answerPreflight, createOriginCheck } from "./origins.ts";
import { BEARER, refuseRequest, setChallenge } from "./respond.ts";
import type { Authenticator } from "./site.ts";

/** Every request passes here: the Host and Origin checks, then authentication, then its route. */
export function createRouter(host: Host): (http: Http) => void {
  const { site, server } = host;
  const checkOrigin = createOriginCheck(host);

  const admit = (http: Http, route: Route, grant: Grant | undefined): void => {
    if (grant === undefined) throw refusal(401, "The token is not valid.");
    http.grant = grant;
    route(http);
  };

  const authenticateThen = (http: Http, route: Route, authenticate: Authenticator): void => {
    const grant = authenticate(bearerToken(http, host));
    if (!(grant instanceof Promise)) admit(http, route, grant);
    else grant.then((settled) => admit(http, route, settled)).catch((thrown) => refuseRequest(http, host, thrown));
  };

  return (http) => {
    try {
      checkOrigin(http);
      const endpoint = site.endpoints.get(http.target) ?? site.endpoints.get(pathOf(http.target));
      if (endpoint === undefined) throw refusal(404, "Not found. MCP is served at /mcp.");
      const route = endpoint.methods.get(http.method);
      if (route === undefined) {
        const methods = [...endpoint.methods.keys()].join(", ");
        http.setResponseHeader("Allow", methods);
        if (http.method !== "OPTIONS") throw refusal(405, `This path takes ${methods}.`);
        answerPreflight(http, methods);
      } else if (endpoint.isPublic) route(http);
      // A POST may carry a cancellation, which a draining server still wants.
      else if (server.isDraining && http.method !== "POST") throw shuttingDown();
      else if (site.verifyToken === undefined) route(http);
      else authenticateThen(http, route, site.verifyToken);
    } catch (thrown) {
      refuseRequest(http, host, thrown);
    }
  };
}

function pathOf(target: string): string {
  const path = target.split("?", 1)[0] as string;
  return path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path;
}

function bearerToken(http: Http, { site }: Host): string {
  const header = http.header("authorization") ?? "";
  const scheme = BEARER.exec(header)?.[0];
  if (scheme && !header.includes(" ", scheme.length)) return header.slice(scheme.length);
  if (scheme) setChallenge(http, site, { error: "invalid_request" });
  throw refusal(scheme ? 400 : 401, "This server needs the header Authorization: Bearer <token>.");
}
