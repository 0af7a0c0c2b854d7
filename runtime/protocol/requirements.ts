import { MissingCapability } from "../execute/errors.ts";
import { Fault, MISSING_CAPABILITY } from "./faults.ts";
import type { ProtocolHost } from "./server.ts";

/** The part for calls that need something of their client: by `@requires`, or by asking a question. */
export function requirements({ server }: ProtocolHost): void {
  server.guards.push(({ operation, recipient }) => {
    const missing = operation.requires?.filter((capability) => !recipient.can(capability));
    if (missing?.length) throw new MissingCapability(missing);
  });
  server.faultMakers.push(({ recipient }, error) => {
    if (!(error instanceof MissingCapability && recipient.revision.isModern)) return undefined;
    const requiredCapabilities = Object.fromEntries(error.capabilities.map((name) => [name, {}]));
    return new Fault(MISSING_CAPABILITY, error.message, 400, { requiredCapabilities });
  });
}
