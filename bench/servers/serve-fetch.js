import { createAdaptorServer } from "@hono/node-server";
import { listen } from "./common.js";

/**
 * Hono's adapter with no router above it. It stands in light classes for `Request` and `Response`.
 * @param {(request: Request) => Response | Promise<Response>} fetch
 */
export function serveFetch(fetch) {
  listen(/** @type {import("node:http").Server} */ (createAdaptorServer({ fetch })));
}
