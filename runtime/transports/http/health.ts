import type { Host } from "../host.ts";
import { type Http, TEXT_TYPE } from "./http.ts";

export function serveHealth({ server, site }: Host): void {
  const answer = (http: Http): void =>
    http.respond(server.isDraining ? 503 : 200, server.isDraining ? "draining" : "ok", TEXT_TYPE);
  for (const method of ["GET", "HEAD"]) site.route(method, "/health", answer, { isPublic: true });
}
