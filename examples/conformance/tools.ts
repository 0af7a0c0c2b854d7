// The server that the official MCP conformance suite expects, written with the public API alone.

export * from "./content.ts";
export * from "./prompts.ts";
export * from "./questions.ts";
export * from "./resources.ts";
export * from "./signals.ts";
export * from "./tasks.ts";
