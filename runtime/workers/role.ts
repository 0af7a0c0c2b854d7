/** server.js is also the entry of its workers, which it tells apart by their first argument. */
export const ROLE_ARGUMENT = {
  thread: "--nbmcp-worker-thread",
  process: "--nbmcp-worker-process",
  watchdog: "--nbmcp-worker-watchdog",
} as const;

/** A worker runs the user's modules from the top, so it starts from what the server had before it ran them. */
export const launch: { args: string[]; environment: NodeJS.ProcessEnv } = { args: [], environment: {} };
