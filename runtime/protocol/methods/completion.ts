import type { JsonRecord } from "../../execute/call.ts";
import { Catalogue } from "../../execute/catalogue.ts";
import { refuseCall, startCall } from "../admission.ts";
import { invalidParams, stringParam } from "../faults.ts";
import { isRecord, quote } from "../json.ts";
import type { ProtocolHost } from "../server.ts";

/** Each prompt and resource has one completion operation, which picks by the argument's name. */
export function completion({ server }: ProtocolHost): void {
  const catalogue = new Catalogue(server.handlers, "completion");
  server.capabilities.completions = {};
  server.handle("completion/complete", (exchange) => {
    const { ref, argument, context = {} } = exchange.params;
    if (!isRecord(ref) || !isRecord(argument) || !isRecord(context)) {
      throw invalidParams('"ref", "argument" and "context" must be objects.');
    }
    if (ref.type !== "ref/prompt" && ref.type !== "ref/resource") {
      throw invalidParams('The type of "ref" must be "ref/prompt" or "ref/resource".');
    }
    const target = stringParam(ref, ref.type === "ref/prompt" ? "name" : "uri");
    const operation = catalogue.find(`${ref.type} ${target}`);
    if (operation === undefined) {
      const fault = invalidParams(`There is no prompt or resource ${quote(target)}.`);
      return refuseCall(exchange, "completion", target, fault);
    }
    const input = {
      argument: stringParam(argument, "name"),
      value: stringParam(argument, "value"),
      others: readOthers(context),
    };
    startCall(exchange, operation, input);
  });
}

function readOthers({ arguments: others = {} }: JsonRecord): JsonRecord {
  if (isRecord(others) && Object.values(others).every((value) => typeof value === "string")) return others;
  throw invalidParams('The "arguments" of "context" must be an object of strings.');
}
