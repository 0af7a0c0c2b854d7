// Usage: node client.js dist/server.js

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { decodeMcpResource } from "nbmcp/bfast";

const [server = "dist/server.js"] = process.argv.slice(2);
const client = new Client({ name: "telemetry-client", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [server] }));

const rms = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length).toFixed(2);

// A tool: the rows arrive with their dates as Date objects.
const rows = decodeMcpResource(await client.callTool({ name: "readings", arguments: { seconds: 2500 } }));
const alarm = rows.find((row) => row.alarm);
console.log(`readings: ${rows.length} rows, first alarm from the ${alarm.sensor} at ${alarm.at.toISOString()}`);

// A resource: the samples arrive as a Float64Array.
const { samples } = decodeMcpResource(await client.readResource({ uri: "telemetry://waveform/pump" }));
console.log(`waveform: ${samples.constructor.name} of ${samples.length}, RMS ${rms(samples)}`);

// A stream: each chunk is one packet in a progress notification. The handler is our own because the client
// drops a call's `onprogress` as soon as the result comes, with any chunks that it has yet to hand over.
client.setNotificationHandler("notifications/progress", ({ params }) => {
  const packet = params._meta?.["nbmcp/chunk"];
  if (params.progressToken !== "replay" || packet === undefined) return;
  const chunk = decodeMcpResource(packet);
  console.log(`replay: second ${chunk.second}, RMS ${rms(chunk.samples)}`);
});
const result = await client.callTool({
  name: "replay",
  arguments: { sensor: "turbine", seconds: 3 },
  _meta: { progressToken: "replay", "nbmcp/stream": true },
});
console.log(`replay: ${result._meta["nbmcp/chunks"]} chunks in all`);

await client.close();
