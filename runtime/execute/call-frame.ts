// Tells whether code runs for a call, from the stack alone, so that calls pay nothing to be told apart.

const FRAME_NAME = "nbmcp:call";

/** Marks a function that calls or awaits the user's function. */
export function callFrame<Frame extends object>(frame: Frame): Frame {
  return Object.defineProperty(frame, "name", { value: FRAME_NAME });
}

/** V8's stacks go on through `await`, but not from a timer or a listener to the code that set it. */
export function isInCall(): boolean {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Infinity;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack).includes(FRAME_NAME);
}
