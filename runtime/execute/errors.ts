import type { ClientCapability } from "../api/context.ts";
import { ToolError } from "../api/errors.ts";

/** The client cannot answer the questions that a call has or needs. */
export class MissingCapability extends ToolError {
  readonly capabilities: ClientCapability[];

  constructor(capabilities: ClientCapability[]) {
    super(`This needs a client that supports ${capabilities.join(" and ")}, and this one does not.`);
    this.capabilities = capabilities;
  }
}

/** A call was ended from outside: a timeout, a dead worker, a shutdown. Any client may see the message. */
export class Interrupted extends Error {}

export class ResultTooLarge extends Error {}

/** A few huge strings can pass the engine's limit for one string before any of ours is checked. */
export function withinStringLimit<Result, Extra>(
  write: (value: unknown, extra: Extra) => Result,
  value: unknown,
  extra: Extra,
): Result {
  try {
    return write(value, extra);
  } catch (error) {
    throw messageOf(error) === "Invalid string length" ? new ResultTooLarge() : error;
  }
}

/** A resource's function returned nothing. */
export class ResourceNotFound extends Error {}

/** The text of anything that was thrown. */
export function messageOf(thrown: unknown): string {
  try {
    if (typeof thrown !== "object" || thrown === null) return String(thrown);
    const { message, name } = thrown as Partial<Error>;
    return String(message || name || "An object with no message was thrown.");
  } catch {
    return "A value that cannot be read was thrown.";
  }
}
