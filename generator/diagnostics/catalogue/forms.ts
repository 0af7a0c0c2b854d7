// NB4xx: the forms of `elicit<T>(…)`.
import type { Problem } from "../diagnostic.ts";

export const formWithoutType = (): Problem => ({
  code: "NB401",
  message: "elicit needs an object type with known properties, from which the build makes the form",
  fix: 'write the type at this call, as in elicit<{ name: string }>("Who are you?"); for yes or no, use confirm',
});

export const formNotFlat = (field: string): Problem => ({
  code: "NB402",
  message: `a form cannot show the field "${field}"`,
  fix: "use a string, number, boolean, Date, URL, a union of string literals or an array of those literals, or give the field a @schema",
});

export const elicitAsValue = (): Problem => ({
  code: "NB403",
  message: "elicit is used as a value, so the build cannot see the forms that it is called with",
  fix: "call it directly, and pass the whole Context to a function that asks",
});
