/** A failure meant for the model: its message reaches the client as an `isError` result on every transport. */
export class ToolError extends Error {
  override name = "ToolError";
}

/** A failure that reaches the client as a JSON-RPC error with this code. */
export class ProtocolError extends Error {
  override name = "ProtocolError";
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}
