import { nearest } from "../../runtime/values/nearest.ts";

/** The command could not do its work, for a reason that one message explains. Exit code 1. */
export class Failure extends Error {}

/** The command line itself is wrong. Exit code 2. */
export class UsageError extends Error {}

/** ` Did you mean x?`, or nothing. */
export function suggestion(typed: string, known: string[], prefix = ""): string {
  const meant = nearest(typed, known);
  return meant ? ` Did you mean ${prefix}${meant}?` : "";
}

/** For a tool's argument that was typed as a flag. */
export function pairHint(key: string): string {
  return `Write a tool's argument as ${key}=value.`;
}
