// Code that the writers of JSON and of B-FAST share.

import type { ObjectShape, Shape, Types } from "../../model.ts";
import { oneOf, resolve } from "../schema/shapes.ts";
import { type GeneratedModule, literal } from "./module.ts";
import type { Predicates } from "./predicates.ts";
import type { ResultTypes } from "./result-types.ts";

/** A statement that keeps a Map or the like from being sent as an empty object. */
export function keylessRefusalCode(module: GeneratedModule, predicates: Predicates, shape: ObjectShape): string {
  const test = predicates.keylessTest(shape);
  return test ? `if (${test}) ${module.call("refuseKeyless", "value")};` : "";
}

/** An expression for the `Overlap` of runtime/values/project.ts. */
export function overlapCode(
  members: Shape[],
  types: Types,
  predicates: Predicates,
  resultTypes: ResultTypes,
  writer: (member: Shape) => string,
): string {
  const entries = members.map((member) => {
    const target = resolve(member, types);
    const properties = target.kind === "object" ? target.properties : [];
    const required = properties.flatMap(({ name, optional }) => (optional ? [] : name));
    return `[${predicates.predicate(member)}, ${writer(member)}, ${literal(required)}]`;
  });
  return `{\ntype: ${resultTypes.ref(oneOf(members))},\nmembers: [\n${entries.join(",\n")}\n]\n}`;
}
