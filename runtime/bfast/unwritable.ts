const SHOWN_STEPS = 16;
const SHOWN_KEY_LENGTH = 40;

/** Thrown at a value that cannot be written. Each container on the way out adds its step, so success pays nothing. */
export class Unwritable {
  readonly reason: string;
  /** Innermost first. */
  readonly steps: (string | number)[] = [];

  /** `reason` completes a sentence whose subject is the path. */
  constructor(reason: string) {
    this.reason = reason;
  }

  describe(root: string): string {
    const path = this.steps.slice(-SHOWN_STEPS).reverse().map(formatStep).join("");
    return `${root}${path}${this.steps.length > SHOWN_STEPS ? "…" : ""} ${this.reason}`;
  }
}

/** Returns the error to throw on, with one more step if it has a path. */
export function within(error: unknown, step: string | number): unknown {
  if (error instanceof Unwritable) error.steps.push(step);
  return error;
}

function formatStep(step: string | number): string {
  if (typeof step === "number") return `[${step}]`;
  if (step.length > SHOWN_KEY_LENGTH) return `[${JSON.stringify(`${step.slice(0, SHOWN_KEY_LENGTH)}…`)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
}
