import type { Handlers, Program } from "../execute/program.ts";
import type { ServerSettings } from "./contracts.ts";
import { serveChanges } from "./methods/changes.ts";
import { serveHandshake } from "./methods/handshake.ts";
import { serveTools } from "./methods/tools.ts";
import { type Report, Server } from "./server.ts";

/** A server with the methods that every build has. */
export function createServer(program: Program, handlers: Handlers, settings: ServerSettings, report: Report): Server {
  const server = new Server(program, handlers, settings, report);
  serveHandshake(server);
  serveTools(server);
  serveChanges(server);
  return server;
}
