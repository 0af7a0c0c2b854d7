import { Catalogue } from "../../execute/catalogue.ts";
import { ResourceNotFound } from "../../execute/errors.ts";
import { refuseCall, startCall } from "../admission.ts";
import { invalidParams, stringParam } from "../faults.ts";
import { membersOf, quote } from "../json.ts";
import { createLocator, resourceNotFound } from "../resource-locator.ts";
import type { ProtocolHost } from "../server.ts";
import { cacheHints, serveList } from "./lists.ts";
import { serveSubscriptions } from "./subscriptions.ts";

export function resources({ server }: ProtocolHost): void {
  const catalogue = new Catalogue(server.handlers, "resource");
  const locate = createLocator(server, catalogue);
  server.capabilities.resources = { subscribe: true, listChanged: true };
  serveList(server, "resources/list", "resources");
  serveList(server, "resources/templates/list", "resourceTemplates");
  serveSubscriptions(server, locate);
  server.faultMakers.push(({ uri = "", recipient }, error) =>
    error instanceof ResourceNotFound ? resourceNotFound(uri, recipient.revision) : undefined,
  );

  server.handle("resources/read", (exchange) => {
    const uri = stringParam(exchange.params, "uri");
    const match = locate(uri);
    if (match === undefined) return refuseCall(exchange, "resource", uri, resourceNotFound(uri, exchange.revision));
    if (exchange.revision.isModern) {
      exchange.reshape = (outcome) => ({ ...outcome, members: `${outcome.members},${cacheHints("private")}` });
    }
    startCall(exchange, match.resource, match.variables, uri);
  });

  server.handle("resources/get", (exchange) => {
    const name = stringParam(exchange.params, "name");
    const address = server.program.resources.find((each) => each.name === name && !each.template);
    const resource = address && catalogue.find(name);
    if (!resource) return refuseCall(exchange, "resource", name, invalidParams(`Unknown resource ${quote(name)}.`));
    exchange.reshape = ({ members }) => {
      const { text, blob, mimeType } = JSON.parse(`{${members}}`).contents[0] ?? {};
      const content = blob === undefined ? { content: text } : { content: blob, encoding: "base64", mimeType };
      return { members: membersOf({ resource: { name, description: resource.description ?? "", ...content } }) };
    };
    startCall(exchange, resource, {}, address.uri);
  });
}
