// An app that mounts a module built with `--target handler`. Its arguments: that module, and "node" or "fetch".

import { createServer } from "node:http";
import { listen } from "./common.js";

const [file, form] = process.argv.slice(2);
const mcp = await (await import(file)).createHandler({});

if (form === "node") {
  listen(createServer((request, response) => mcp.node(request, response)));
} else {
  const { serveFetch } = await import("./serve-fetch.js");
  serveFetch((request) => mcp.fetch(request, { address: "127.0.0.1" }));
}
// A profile is written only at an orderly exit.
process.on("SIGTERM", () => process.exit());
