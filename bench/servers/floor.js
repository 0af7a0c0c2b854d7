// The least that a Node server can do and still give the same replies: no validation, no protocol, no limits.

import { IDENTITY, listen, wantsHttp } from "./common.js";
import { get_weather, list_rows, place_order } from "./tools.ts";

/** @type {Record<string, (args: any) => object>} */
const TOOLS = {
  get_weather: ({ city, units }) => get_weather(city, units),
  place_order,
  list_rows: ({ count }) => list_rows(count),
};

const MODERN_MEMBERS = `,"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":${JSON.stringify(IDENTITY)}}`;

/**
 * The value is serialized once for both of its places, and the envelope not at all.
 * @param {string} request
 * @returns {string}
 */
function answer(request) {
  const { id, params } = JSON.parse(request);
  const json = JSON.stringify(TOOLS[params.name](params.arguments));
  const members = `"content":[{"type":"text","text":${JSON.stringify(json)}}],"structuredContent":${json}`;
  return `{"jsonrpc":"2.0","id":${id},"result":{${members}${params._meta ? MODERN_MEMBERS : ""}}}`;
}

function serveStdio() {
  let rest = "";
  process.stdin.on("data", (chunk) => {
    const text = rest + chunk.toString();
    // Searching joined text copies it, which at each read of a long line would take quadratic time.
    if (!chunk.includes(10)) {
      rest = text;
      return;
    }
    let replies = "";
    let start = 0;
    for (let end = text.indexOf("\n", rest.length); end >= 0; end = text.indexOf("\n", start)) {
      replies += `${answer(text.slice(start, end))}\n`;
      start = end + 1;
    }
    rest = text.slice(start);
    if (replies !== "") process.stdout.write(replies);
  });
}

function serveHttp() {
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    let body = "";
    request.on("data", (chunk) => {
      body += chunk.toString();
    });
    request.on("end", () => {
      const text = answer(body);
      // A short text goes out in one piece with the headers. A long one is better encoded once than counted first.
      const reply = text.length < 16_384 ? text : Buffer.from(text);
      response.writeHead(200, ["Content-Type", "application/json", "Content-Length", Buffer.byteLength(reply)]);
      response.end(reply);
    });
  });
  listen(server);
}

if (wantsHttp) serveHttp();
else serveStdio();
