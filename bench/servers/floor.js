// The floor on stdio and HTTP.

import { listen, wantsHttp } from "./common.js";
import { answer } from "./floor-answers.js";

function serveStdio() {
  let rest = "";
  let unsent = "";
  let willFlush = false;
  const flush = () => {
    willFlush = false;
    if (unsent !== "") process.stdout.write(unsent);
    unsent = "";
  };
  /** The messages of one read, or else of one turn of the event loop, go out together. */
  const send = (/** @type {string} */ message) => {
    if (message !== "") unsent += `${message}\n`;
    if (!willFlush) setImmediate(flush);
    willFlush = true;
  };
  process.stdin.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
    willFlush = true;
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      answer(rest + chunk.slice(start, end), send, send);
      rest = "";
      start = end + 1;
    }
    rest += chunk.slice(start);
    flush();
  });
}

function serveHttp() {
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    /** @param {string} message */
    const notify = (message) => {
      if (!response.headersSent) response.writeHead(200, ["Content-Type", "text/event-stream"]);
      response.write(`data: ${message}\n\n`);
    };
    /** @param {string} message */
    const reply = (message) => {
      if (response.headersSent) return response.end(`data: ${message}\n\n`);
      // A short text goes out in one piece with the headers. A long one is better encoded once than counted first.
      const body = message.length < 16_384 ? message : Buffer.from(message);
      const headers = ["Content-Type", "application/json", "Content-Length", Buffer.byteLength(body)];
      response.writeHead(message === "" ? 202 : 200, headers).end(body);
    };
    /** @type {Buffer[]} */
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () =>
      answer((chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)).toString(), reply, notify),
    );
  });
  listen(server);
}

if (wantsHttp) serveHttp();
else serveStdio();
