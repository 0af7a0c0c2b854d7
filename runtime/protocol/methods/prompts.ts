import type { JsonRecord } from "../../execute/call.ts";
import { Catalogue } from "../../execute/catalogue.ts";
import type { Operation } from "../../execute/operation.ts";
import { refuseCall, startCall } from "../admission.ts";
import type { Exchange } from "../exchange.ts";
import { invalidParams, stringParam } from "../faults.ts";
import { isRecord, membersOf, quote } from "../json.ts";
import type { ProtocolHost } from "../server.ts";
import { serveList } from "./lists.ts";

export function prompts({ server }: ProtocolHost): void {
  const catalogue = new Catalogue(server.handlers, "prompt");
  server.capabilities.prompts = { listChanged: true };
  serveList(server, "prompts/list", "prompts");

  const handle = (
    method: string,
    key: string,
    start: (exchange: Exchange, prompt: Operation, input: JsonRecord) => void,
  ): void =>
    server.handle(method, (exchange) => {
      const name = stringParam(exchange.params, "name");
      const prompt = catalogue.find(name);
      const input = exchange.params[key] ?? {};
      if (prompt === undefined) refuseCall(exchange, "prompt", name, invalidParams(`Unknown prompt ${quote(name)}.`));
      else if (!isRecord(input)) refuseCall(exchange, "prompt", name, invalidParams(`"${key}" must be an object.`));
      else start(exchange, prompt, input);
    });
  handle("prompts/get", "arguments", getPrompt);
  handle("prompts/render", "variables", renderPrompt);
}

function getPrompt(exchange: Exchange, prompt: Operation, input: JsonRecord): void {
  const { name, description = "", template } = prompt;
  if (template === undefined || "arguments" in exchange.params) {
    startCall(exchange, prompt, input);
    return;
  }
  // With no arguments at all, a plain JSON-RPC client is asking for the template itself.
  const extra = membersOf({ prompt: { name, description, template: template.text } });
  exchange.reshape = (outcome) => ({ ...outcome, members: `${outcome.members},${extra}` });
  startCall(exchange, prompt, Object.fromEntries(template.variables.map((variable) => [variable, `{${variable}}`])));
}

function renderPrompt(exchange: Exchange, prompt: Operation, variables: JsonRecord): void {
  exchange.reshape = ({ members }) => {
    const messages: { content?: JsonRecord }[] = JSON.parse(`{${members}}`).messages;
    const texts = messages.map(({ content }) => content?.text).filter((text) => text !== undefined);
    return { members: membersOf({ rendered: texts.join("\n\n") }) };
  };
  // MCP sends a prompt's arguments as text, and plain clients send numbers and booleans too.
  const asText = Object.entries(variables).map(([name, value]) => [
    name,
    typeof value === "object" ? value : String(value),
  ]);
  startCall(exchange, prompt, Object.fromEntries(asText));
}
