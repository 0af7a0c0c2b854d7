import type { JsonRecord } from "../../execute/call.ts";
import { Catalogue } from "../../execute/catalogue.ts";
import { ResourceNotFound } from "../../execute/errors.ts";
import type { Operation } from "../../execute/operation.ts";
import { Refusal } from "../../values/contract.ts";
import { refuseCall, startCall } from "../admission.ts";
import { Fault, invalidParams, shortOfMemory, stringParam } from "../faults.ts";
import { clip, membersOf, quote } from "../json.ts";
import type { Revision } from "../revisions.ts";
import { holdsScopes, requireScopes } from "../scopes.ts";
import type { ProtocolHost, Server } from "../server.ts";
import { matchTemplate } from "../uri-template.ts";
import { checkSubscription } from "./changes.ts";
import { cacheHints, serveList } from "./lists.ts";

/** A client may have this many even while memory is short. The limit alone would let all sessions hold gigabytes. */
const FEW_SUBSCRIPTIONS = 8;

interface Match {
  resource: Operation;
  variables: JsonRecord;
}

type Locate = (uri: string) => Match | undefined;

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

function resourceNotFound(uri: string, revision: Revision): Fault {
  return new Fault(revision.resourceNotFoundCode, `Resource not found: ${quote(uri)}`, 200, { uri: clip(uri, 2048) });
}

/** A fixed URI wins. Of the templates that match, the first whose variables fit their types wins. */
function createLocator(server: Server, catalogue: Catalogue): Locate {
  const addresses = server.program.resources;
  const fixed = new Map(addresses.filter(({ template }) => !template).map(({ uri, name }) => [uri, name]));
  const templates = addresses.filter(({ template }) => template);
  return (uri) => {
    const name = fixed.get(uri);
    if (name !== undefined) return { resource: catalogue.find(name) as Operation, variables: {} };
    let misfit: Match | undefined;
    for (const { name, template = [] } of templates) {
      const variables = matchTemplate(template, uri);
      if (variables === undefined) continue;
      const match = { resource: catalogue.find(name) as Operation, variables };
      if (!(match.resource.accept(variables) instanceof Refusal)) return match;
      misfit ??= match;
    }
    return misfit;
  };
}

function serveSubscriptions(server: Server, locate: Locate): void {
  server.mayWatch = (uri, principal) => {
    const match = locate(uri);
    return match !== undefined && holdsScopes(principal, match.resource.scopes);
  };
  server.handle("resources/subscribe", (exchange) => {
    const { peer } = exchange.channel;
    const uri = stringParam(exchange.params, "uri");
    peer.subscriptions ??= new Set();
    checkSubscription(uri, peer.subscriptions.size + (peer.subscriptions.has(uri) ? 0 : 1));
    const match = locate(uri);
    if (match === undefined) throw resourceNotFound(uri, exchange.revision);
    requireScopes(exchange.principal, match.resource.scopes);
    if (peer.subscriptions.size >= FEW_SUBSCRIPTIONS && server.isShortOfMemory()) throw shortOfMemory();
    peer.subscriptions.add(uri);
    exchange.result("");
  });
  server.handle("resources/unsubscribe", (exchange) => {
    const uri = stringParam(exchange.params, "uri");
    exchange.channel.peer.subscriptions?.delete(uri);
    exchange.result("");
  });
}
