import type { JsonObject, Shape, Types } from "../../model.ts";
import { type Attempt, plainSchema } from "./plain.ts";
import type { Direction } from "./shapes.ts";

/** Some hosts shorten a larger schema themselves. */
const USUAL_BYTES = 5_000;
/** Worth spending where the alternative is to hide part of a finite type, or the upper levels of any type. */
const MOST_BYTES = 12_000;
const UPPER_LEVELS = 3;
/** No schema, with its key, is written in fewer bytes than this. */
const LEAST_BYTES_EACH = 4;

/** The most complete plain schema that is of a sensible size. The root's own properties are always there. */
export function budgetedSchema(shape: Shape, types: Types, direction: Direction): JsonObject {
  const attemptAt = (depth: number, documented: boolean, room = MOST_BYTES / LEAST_BYTES_EACH) => {
    const attempt: Attempt = { types, direction, depth, documented, room };
    const schema = plainSchema(shape, attempt);
    const bytes = attempt.room < 0 ? Number.POSITIVE_INFINITY : Buffer.byteLength(JSON.stringify(schema));
    const whole = !attempt.cut && !attempt.unrolled;
    return { schema, cut: attempt.cut, fits: bytes <= (whole || depth <= UPPER_LEVELS ? MOST_BYTES : USUAL_BYTES) };
  };

  for (const documented of [true, false]) {
    const uncut = attemptAt(Number.POSITIVE_INFINITY, documented);
    if (uncut.fits) return uncut.schema;
  }
  let best = attemptAt(1, true, Number.POSITIVE_INFINITY);
  for (let depth = 2; best.cut; depth++) {
    const documented = attemptAt(depth, true);
    const deeper = documented.fits ? documented : attemptAt(depth, false);
    if (!deeper.fits) break;
    best = deeper;
  }
  return best.schema;
}
