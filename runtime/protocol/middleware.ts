import { withMiddleware } from "../execute/middleware.ts";
import type { ProtocolHost } from "./server.ts";

/** Comes after the workers part, so that middleware runs on the main thread around a worker's call. */
export function middleware({ server }: ProtocolHost): void {
  server.run = withMiddleware(server.handlers.middleware, server.run);
}
