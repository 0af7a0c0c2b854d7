// Chooses how much of a type an advertised schema shows.

import type { Json, JsonObject, Shape, Types } from "../../model.ts";
import { type Attempt, plainSchema } from "./plain.ts";
import { type Direction, resolve } from "./shapes.ts";

/** Some hosts shorten a larger schema themselves. */
const USUAL_BYTES = 5_000;
/** Worth spending where the alternative is to hide part of a finite type, or the upper levels of any type. */
const MOST_BYTES = 12_000;
const UPPER_LEVELS = 3;
/** Few schemas, with their keys, are written in fewer bytes than this. */
const LEAST_BYTES_EACH = 8;

interface Outcome {
  schema: JsonObject;
  bytes: number;
  cut: boolean;
  /** The most bytes that a whole schema of this depth deserves. */
  budget: number;
}

type Attempter = (depth: number, documented: boolean) => Outcome;

const bytesOf = (json: Json | undefined): number => Buffer.byteLength(JSON.stringify(json ?? null));

function attempter(shape: Shape, types: Types, direction: Direction): Attempter {
  return (depth, documented) => {
    const room = depth === 1 ? Number.POSITIVE_INFINITY : MOST_BYTES / LEAST_BYTES_EACH;
    const attempt: Attempt = { types, direction, depth, documented, room };
    const schema = plainSchema(shape, attempt);
    const { cut = false, unrolled } = attempt;
    const budget = (!cut && !unrolled) || depth <= UPPER_LEVELS ? MOST_BYTES : USUAL_BYTES;
    return { schema, cut, budget, bytes: attempt.room < 0 ? Number.POSITIVE_INFINITY : bytesOf(schema) };
  };
}

/** The most complete plain schema that is of a sensible size. The root's own properties are always there. */
export function budgetedSchema(shape: Shape, types: Types, direction: Direction): JsonObject {
  const attempt = attempter(shape, types, direction);
  const whole = attempt(Number.POSITIVE_INFINITY, true);
  if (whole.bytes <= whole.budget) return whole.schema;
  const outline = attempt(1, true);
  const root = resolve(shape, types);
  if (root.kind !== "object" || root.indexes.length > 0) return deepest(attempt, (budget) => budget).schema;

  // Each property has its share, smallest first, so that one huge argument does not hide the insides of the others.
  const properties = new Map(Object.entries(outline.schema.properties as JsonObject));
  const waiting = root.properties
    .filter(({ name }) => properties.has(name))
    .map((property) => {
      const alone = attempter({ kind: "object", properties: [property], indexes: [] }, types, direction);
      return {
        name: property.name,
        alone,
        least: alone(1, true).bytes,
        most: alone(Number.POSITIVE_INFINITY, true).bytes,
      };
    })
    .sort((a, b) => (a.most === b.most ? 0 : a.most - a.least - (b.most - b.least)));
  let spent = outline.bytes;
  for (const [index, { name, alone, least }] of waiting.entries()) {
    const best = deepest(alone, (budget) => least + Math.max(0, budget - spent) / (waiting.length - index));
    properties.set(name, (best.schema.properties as JsonObject)[name] as Json);
    spent += best.bytes - least;
  }
  return { ...outline.schema, properties: Object.fromEntries(properties) };
}

/** Gives up nested descriptions before it gives up a level. */
function deepest(attempt: Attempter, allowance: (budget: number) => number): Outcome {
  const fitting = (depth: number): Outcome | undefined => {
    for (const documented of [true, false]) {
      const outcome = attempt(depth, documented);
      if (outcome.bytes <= allowance(outcome.budget)) return outcome;
    }
    return undefined;
  };
  let best = fitting(Number.POSITIVE_INFINITY) ?? attempt(1, true);
  for (let depth = 2; best.cut; depth++) {
    const deeper = fitting(depth);
    if (!deeper) break;
    best = deeper;
  }
  return best;
}
