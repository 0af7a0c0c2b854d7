import type { Place } from "../model.ts";

/** A fault and its remedy, as the catalogue words them. */
export interface Problem {
  /** Such as "NB102". */
  code: string;
  message: string;
  fix: string;
}

export interface Diagnostic extends Problem {
  severity: "error" | "warning";
  place?: Place;
}

/** Faults in the user's project: all that one build found. */
export class BuildError extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(({ code, message }) => `${code}: ${message}`).join("\n"));
    this.name = "BuildError";
    this.diagnostics = diagnostics;
  }

  static of(problem: Problem, place?: Place): BuildError {
    return new BuildError([{ ...problem, severity: "error", ...(place && { place }) }]);
  }
}
