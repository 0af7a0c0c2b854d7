import type { LogLevel } from "../api/context.ts";

/** From the least severe to the most. */
export const LOG_LEVELS: LogLevel[] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];
