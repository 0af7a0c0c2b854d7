// Evaluates schemas, and only what they need, in a process of their own.
import { dirname, join } from "node:path";
import { buildSync, transformSync } from "esbuild";
import type { ts } from "ts-morph";
import { ownFolder } from "../../project/own-package.ts";
import type { Project } from "../project/project.ts";
import { type Evaluated, type Failed, type Request, TOO_SLOW } from "./child/protocol.ts";
import { type EvaluatorRun, runEvaluator } from "./child/run.ts";
import { LazyProgram } from "./lazy-program.ts";
import type { ValuePath } from "./references.ts";
import type { Imported } from "./variables.ts";

export interface Wanted extends Pick<Request, "direction" | "packageName"> {
  value: ValuePath;
  /** Present if the schema is a package's. */
  imported: Imported | undefined;
  /** The user's file that declares or imports it. */
  importer: string;
}

export type Evaluation = Evaluated | { reason: string; declaration: ts.Node | undefined };

/** One evaluation for each of `wanted`, in order. The list ends early after a schema that hangs. */
export function evaluate(project: Project, wanted: Wanted[]): { evaluations: Evaluation[]; run: EvaluatorRun } {
  const program = new LazyProgram(project);
  const extensions = program.extensions().map((code) => `${code};`);
  const requests = wanted.map(({ value, imported, direction, packageName, importer }) => {
    const root = imported ? program.readImport(imported) : program.read(value.root);
    const read = `read() { extend(); return ${root}${accessCode(value.keys)}; }`;
    return `{ ${read}, ...${JSON.stringify({ direction, packageName, importer })} }`;
  });
  const source = program.text(`((extend) => [${requests.join(",\n")}])(() => { ${extensions.join(" ")} })`);
  const { experimentalDecorators, useDefineForClassFields } = project.program.getCompilerOptions();
  const { code } = transformSync(
    `await evaluator.main(import.meta.url, ${JSON.stringify(dirname(project.entry.fileName))}, ${source});`,
    {
      loader: program.declarations.some((node) => node?.getSourceFile().fileName.endsWith("x")) ? "tsx" : "ts",
      target: "node20",
      tsconfigRaw: { compilerOptions: { experimentalDecorators, useDefineForClassFields } },
    },
  );
  const run = runEvaluator(`${evaluatorCode()}\n${code}`);
  const evaluations = answersOf(run, wanted.length).map((answer) =>
    "reason" in answer ? { reason: answer.reason, declaration: program.declarations[answer.variable ?? -1] } : answer,
  );
  return { evaluations, run };
}

export function accessCode(keys: string[]): string {
  return keys.map((key) => `[${JSON.stringify(key)}]`).join("");
}

function answersOf({ output, ending }: EvaluatorRun, count: number): (Evaluated | Failed)[] {
  const lines = output.split("\n").slice(0, -1);
  const answers: (Evaluated | Failed)[] = lines.map((line) => JSON.parse(line));
  if (answers.length === count || answers.some((answer) => "reason" in answer && answer.reason === TOO_SLOW))
    return answers;
  return [...answers, { reason: ending }];
}

let evaluator: string | undefined;

/** The child's own code goes in with the user's, through its standard input. */
function evaluatorCode(): string {
  // Once compiled, this module may be anywhere in a bundle.
  const main = import.meta.url.endsWith(".ts")
    ? "generator/analyze/schemas/child/main.ts"
    : "dist/generator/analyze/schemas/child/main.js";
  evaluator ??= buildSync({
    entryPoints: [join(ownFolder, main)],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
  }).outputFiles[0]?.text;
  // A module of its own, so that its names do not hide globals from the user's code.
  return `const evaluator = await import(${JSON.stringify(`data:text/javascript,${encodeURIComponent(evaluator ?? "")}`)});`;
}
