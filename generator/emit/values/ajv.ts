// Compiles one schema with ajv standalone, and keeps only the code that decides.

import { _, Ajv, type KeywordCxt } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import type { GeneratedModule } from "./module.ts";

/** Gives an expression that is true if the value of `data` fits. It is false for `undefined`. */
export type Test = (data: string) => string;

/** JSON Schema with one more keyword. `passes` holds what ajv would do slowly, and the calls to other validators. */
export interface Schema {
  [keyword: string]: unknown;
  passes?: Test[];
}

const STRING = /"(?:[^"\\]|\\.)*"/g;
const ERROR =
  /const (err\d+) = \{.*?\};if\(vErrors === null\)\{vErrors = \[\1\];\}else \{vErrors\.push\(\1\);\}errors\+\+;/g;
const ERROR_COUNTING = /const _errs\d+ = errors;|var valid\d+ = (?:_errs\d+ === errors|true);/g;
const BODY = /let vErrors = null;let errors = 0;(.*)validate\d+\.errors = vErrors;return errors === 0;\}$/s;
const LEFTOVER = /(?<![.\w$])(errors|vErrors|(schema|func|pattern)\d+)\b/;
const REQUIRED = /if\(([^(){}]+) === undefined\)\{return false;\}/g;
const IF_PRESENT = /if\(([^(){}]+) !== undefined\)/g;
const IS_OBJECT = /data && typeof data == "\d+" && !Array\.isArray\(data\)/;
const TYPE_OR_FAIL = /^if\(([^{}]+)\)\{(.*)\}else \{return false;\}/s;
const INTEGER = '(((typeof data == "0") && (!(data % 1) && !isNaN(data))) && (isFinite(data)))';

/** Drops what is checked twice, and flattens the rest. Start-up time grows even with code that has not run. */
function shortened(body: string): string {
  const required = new Set([...body.matchAll(REQUIRED)].map(([, member]) => member));
  return body
    .replace(REQUIRED, "")
    .replace(IF_PRESENT, (guard, member) => (required.has(member) ? "" : guard))
    .replace(INTEGER, "Number.isInteger(data)")
    .replace('return false;}if((typeof data == "0") && (isFinite(data)))', "return false;}")
    .replaceAll(" || isNaN(data)", "")
    .replace(IS_OBJECT, "isObject(data)")
    .replace(TYPE_OR_FAIL, "if(!($1)){return false;}$2");
}

// With `allErrors` the checks follow one another instead of nesting; each error then becomes an early return.
const ajv = new Ajv({
  allErrors: true,
  messages: false,
  meta: false,
  validateSchema: false,
  addUsedSchema: false,
  strict: false,
  strictNumbers: true,
  loopRequired: Number.POSITIVE_INFINITY,
  code: { source: true },
}).addKeyword({
  keyword: "passes",
  post: true,
  // ajv writes a call in the place of each test, which the test's own code replaces.
  code: (keyword: KeywordCxt) => {
    for (const index of keyword.schema as number[]) keyword.fail(_`!tests[${index}](${keyword.data})`);
  },
});

/** Code in which each string is its index in `strings`, so that no rewriting can touch users' text. */
interface Skeleton {
  code: string;
  strings: string[];
}

/** By the JSON of their schemas. ajv is most of the time of emitting, and a rebuild repeats nearly all of them. */
const skeletons = new Map<string, Skeleton>();

function compile(schema: object): Skeleton {
  const source = standalone.default(ajv, ajv.compile(schema));
  ajv.removeSchema(schema);
  const strings = ['"number"'];
  const code = source.replace(
    STRING,
    (text) => `"${strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1}"`,
  );
  const body = BODY.exec(code)?.[1]?.replace(ERROR, "return false;").replace(ERROR_COUNTING, "");
  if (body === undefined || LEFTOVER.test(body)) throw new Error("nbmcp does not recognise the code of this ajv");
  return { code: shortened(body), strings };
}

/** The body of a function of `data` that returns whether it fits. */
export function validatorBody(schema: Schema, module: GeneratedModule): string {
  const tests: Test[] = [];
  const json = JSON.stringify(schema, (_key, value) => (typeof value === "function" ? tests.push(value) - 1 : value));
  const skeleton = skeletons.get(json) ?? compile(JSON.parse(json));
  skeletons.set(json, skeleton);
  if (skeleton.code.includes("isObject(")) module.runtime("isObject");
  const restore = (part: string): string => part.replace(/"(\d+)"/g, (_, index) => skeleton.strings[index] as string);
  const restored = skeleton.code.replace(/"\d+"|\btests\[(\d+)\]\(([^()]*)\)/g, (part, index, data) =>
    index === undefined ? restore(part) : `(${tests[index]?.(restore(data))})`,
  );
  return `${restored}return true;`;
}
