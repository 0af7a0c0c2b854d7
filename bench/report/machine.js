import { readFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { bytes } from "./format.js";

const PEERS = ["@modelcontextprotocol/server", "@modelcontextprotocol/sdk", "tmcp", "mcp-lite"];
const PEER_PARTS = ["zod", "@hono/node-server"];

/**
 * @param {string} folder From bench/.
 * @returns {string}
 */
function packageVersion(folder) {
  const { name, version } = JSON.parse(readFileSync(new URL(`../${folder}/package.json`, import.meta.url), "utf8"));
  return `${name} ${version}`;
}

/**
 * @param {import("../options.js").Node[]} nodes
 * @returns {string} A Markdown list.
 */
export function describeMachine(nodes) {
  /** @param {string[]} names */
  const versions = (names) => names.map((name) => packageVersion(`node_modules/${name}`)).join(", ");
  return [
    `- ${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${bytes(totalmem())}, ${type()} on ${machine()}`,
    `- ${packageVersion("..")} on Node ${nodes.map(({ version }) => version).join(", ")}`,
    `- ${versions(PEERS)}`,
    `- with ${versions(PEER_PARTS)}`,
  ].join("\n");
}
