// Compiles one schema with ajv standalone, and keeps only the code that decides.

import { _, Ajv, type KeywordCxt } from "ajv";
import standalone from "ajv/dist/standalone/index.js";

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
const INTEGER = '(((typeof data == "0") && (!(data % 1) && !isNaN(data))) && (isFinite(data)))';

/** Drops what is checked twice. Start-up time grows with the size of the code, even of code that has not run. */
function shortened(body: string): string {
  const required = new Set([...body.matchAll(REQUIRED)].map(([, member]) => member));
  return body
    .replace(REQUIRED, "")
    .replace(IF_PRESENT, (guard, member) => (required.has(member) ? "" : guard))
    .replace(INTEGER, "Number.isInteger(data)")
    .replace('return false;}if((typeof data == "0") && (isFinite(data)))', "return false;}")
    .replaceAll(" || isNaN(data)", "");
}

export class AjvCompiler {
  /** The tests of the schema at hand. ajv writes a call in the place of each, which the test's own code replaces. */
  private tests: Test[] = [];

  // With `allErrors` the checks follow one another instead of nesting; each error then becomes an early return.
  private readonly ajv = new Ajv({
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
    code: (keyword: KeywordCxt) => {
      for (const test of keyword.schema as Test[])
        keyword.fail(_`!tests[${this.tests.push(test) - 1}](${keyword.data})`);
    },
  });

  /** The body of a function of `data` that returns whether it fits. */
  bodyOf(schema: Schema): string {
    this.tests = [];
    const code = standalone.default(this.ajv, this.ajv.compile(schema));
    this.ajv.removeSchema(schema);
    // Users' text is held aside, where the rewriting cannot touch it.
    const strings = ['"number"'];
    const skeleton = code.replace(
      STRING,
      (text) => `"${strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1}"`,
    );
    const restore = (part: string): string => part.replace(/"(\d+)"/g, (_, index) => strings[index] as string);
    const body = BODY.exec(skeleton)?.[1]?.replace(ERROR, "return false;").replace(ERROR_COUNTING, "");
    if (body === undefined || LEFTOVER.test(body)) throw new Error("nbmcp does not recognise the code of this ajv");
    const restored = shortened(body).replace(/"\d+"|\btests\[(\d+)\]\(([^()]*)\)/g, (part, index, data) =>
      index === undefined ? restore(part) : `(${this.tests[index]?.(restore(data))})`,
    );
    return `${restored}return true;`;
  }
}
