// The schemas that one analysis meets. The model is read once to find them, and again when they are evaluated.
import { posix } from "node:path";
import { ts } from "ts-morph";
import { schemaFails } from "../../diagnostics/catalogue/schemas.ts";
import type { Schema } from "../../model.ts";
import { packageName, pathInPackages } from "../../project/packages.ts";
import { nameNodeOf, placeOf } from "../project/places.ts";
import type { Project } from "../project/project.ts";
import type { Evaluated } from "./child/protocol.ts";
import type { EvaluatorRun } from "./child/run.ts";
import { accessCode, type Evaluation, evaluate, type Wanted } from "./evaluate.ts";
import type { SchemaValue, Side, ValuePath } from "./references.ts";
import { packageExportOf, topLevelDeclarations } from "./variables.ts";

export interface Entry extends Wanted {
  /** The schema's declaration, or its first use if it is a package's. */
  at: ts.Node;
  /** Whether its failure ends the build. That of a result does not if it is a package's, or no type names it. */
  isRequired: boolean;
  evaluation?: Evaluation | "skipped";
}

const LIBRARY_FILE = /\/node_modules\/(?:zod|valibot|arktype|effect|(?:@sinclair\/)?typebox)\//;

export class SchemaCatalogue {
  /** Spares the many programs that have no schema library all further search. */
  readonly isNeeded: boolean;
  readonly #entries: Entry[] = [];
  /** The schemas that validate at run time. */
  readonly used: { entry: Entry; schema: Schema }[] = [];
  readonly runs: EvaluatorRun[] = [];

  constructor(program: ts.Program) {
    const files = program.getSourceFiles();
    this.isNeeded = files.some(
      ({ fileName, text }) => LIBRARY_FILE.test(fileName) || /"~(?:standard|kind)"|'~(?:standard|kind)'/.test(text),
    );
  }

  get isWaiting(): boolean {
    return this.#entries.some(({ evaluation }) => !evaluation);
  }

  /** Nothing if no module could import the value. */
  entryOf(
    project: Project,
    reference: SchemaValue & { node?: ts.Node },
    direction: Wanted["direction"],
  ): Entry | undefined {
    const { value, node, schemaType } = reference;
    if (!value) return undefined;
    const [declaration] = topLevelDeclarations(project, value.root);
    const isRequired = direction === "input" || (node !== undefined && declaration !== undefined);
    const known = this.#entries.find((entry) => entry.direction === direction && isSameValue(entry.value, value));
    if (known) return Object.assign(known, { isRequired: known.isRequired || isRequired });
    const imported = declaration ? undefined : packageExportOf(project, value.root);
    const importer = declaration?.getSourceFile().fileName ?? imported?.importer;
    if (importer === undefined) return undefined;
    const at = declaration ? nameNodeOf(declaration) : node && project.isUsers(node) ? node : project.entry;
    const entry = {
      value,
      direction,
      imported,
      importer,
      at,
      isRequired,
      packageName: packageOf(schemaType),
    };
    this.#entries.push(entry);
    return entry;
  }

  /** Nothing until the schema is evaluated, or after reporting why it cannot be. */
  resultOf(project: Project, { evaluation, value, at, isRequired }: Entry): Evaluated | undefined {
    if (!evaluation || evaluation === "skipped") return undefined;
    if (!("reason" in evaluation)) return evaluation;
    if (!isRequired) return undefined;
    const { reason, declaration } = evaluation;
    const culprit = declaration && nameNodeOf(declaration as ts.Declaration);
    const needed = culprit && culprit !== at ? describeDeclaration(culprit, at) : undefined;
    project.report(schemaFails([value.root.name, ...value.keys].join("."), reason, needed), at);
    return undefined;
  }

  /** Evaluates those that wait, for a new reading of the model. */
  evaluate(project: Project): void {
    const waiting = this.#entries.filter(({ evaluation }) => !evaluation);
    // None is evaluated after one that hangs, so those whose failure ends the build go first.
    waiting.sort((a, b) => Number(b.isRequired) - Number(a.isRequired));
    const { evaluations, run } = evaluate(project, waiting);
    this.runs.push(run);
    for (const [index, entry] of waiting.entries()) entry.evaluation = evaluations[index] ?? "skipped";
    this.used.length = 0;
  }

  /** The index in the model of a schema that validates. */
  use(entry: Entry, { library }: Evaluated, gives: Side, checks: Pick<Schema, "formats" | "slowPatterns">): number {
    const known = this.used.findIndex((each) => each.entry === entry && each.schema.gives === gives);
    if (known >= 0) return known;
    const exportName = `__nbmcp_schema_${this.used.length}`;
    const schema = { exportName, place: placeOf(entry.at), library, gives, ...checks };
    return this.used.push({ entry, schema }) - 1;
  }
}

function isSameValue(a: ValuePath, b: ValuePath): boolean {
  return a.root === b.root && accessCode(a.keys) === accessCode(b.keys);
}

/** The name under which the schema's library is installed. */
function packageOf(schemaType: ts.Type): string {
  const members = ["_zod", "ast", "~kind", "params"].map((name) => schemaType.getProperty(name));
  const paths = members.flatMap((member) => member?.declarations ?? []).map((each) => each.getSourceFile().fileName);
  return packageName(paths.map((path) => pathInPackages(path)).find(Boolean) ?? "");
}

function describeDeclaration(name: ts.Node, beside: ts.Node): string {
  const file = name.getSourceFile();
  const where = file === beside.getSourceFile() ? "line " : `${posix.basename(file.fileName)}:`;
  return `${ts.isIdentifier(name) ? `"${name.text}"` : "a declaration"} (${where}${placeOf(name).line})`;
}
