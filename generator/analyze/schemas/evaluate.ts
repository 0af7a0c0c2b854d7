// Evaluates schemas, and only what they need, in a process of their own.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { buildSync, transformSync } from "esbuild";
import type { ts } from "ts-morph";
import { ownFolder } from "../../project/own-package.ts";
import type { Project } from "../project/project.ts";
import { ANSWERS_FD, type Evaluated, type Failed, type Request, TIME_LIMIT_MS, TOO_SLOW } from "./child/protocol.ts";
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

/** For what the process cannot interrupt itself, such as a package that hangs as it loads. */
const PROCESS_LIMIT_MS = 4 * TIME_LIMIT_MS;

/** One for each of `wanted`, in order. The list ends early after a schema that hangs. */
export function evaluate(project: Project, wanted: Wanted[]): Evaluation[] {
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
  return run(code, wanted.length).map((answer) =>
    "reason" in answer ? { reason: answer.reason, declaration: program.declarations[answer.variable ?? -1] } : answer,
  );
}

export function accessCode(keys: string[]): string {
  return keys.map((key) => `[${JSON.stringify(key)}]`).join("");
}

function run(code: string, count: number): (Evaluated | Failed)[] {
  const child = spawnSync(process.execPath, ["--input-type=module", "--experimental-import-meta-resolve"], {
    input: `${evaluatorCode()}\n${code}`,
    cwd: ownFolder,
    // A default that is read from the environment must not carry the build machine's secret into server.js.
    env: {},
    stdio: ["pipe", "ignore", "pipe", "pipe"],
    timeout: PROCESS_LIMIT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
    encoding: "utf8",
  });
  const lines = (child.output?.[ANSWERS_FD] ?? "").split("\n").slice(0, -1);
  const answers: (Evaluated | Failed)[] = lines.map((line) => JSON.parse(line));
  if (answers.length === count || answers.some((answer) => "reason" in answer && answer.reason === TOO_SLOW))
    return answers;
  const isLate = (child.error as { code?: string } | undefined)?.code === "ETIMEDOUT";
  const cause = /^\w*Error\b.*/m.exec(child.stderr ?? "")?.[0] ?? child.error?.message ?? child.signal ?? child.status;
  return [...answers, { reason: isLate ? TOO_SLOW : `ends the process (${cause})` }];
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
