import { join } from "node:path";
import { Analyzer } from "../../generator/analyze/index.ts";
import { BuildError } from "../../generator/diagnostics/diagnostic.ts";
import { formatDiagnostics } from "../../generator/diagnostics/format.ts";
import { writeProject } from "../support/build.ts";

/** The diagnostics that a reading throws, or none. */
export function diagnosticsOf(analyzer: Analyzer) {
  try {
    analyzer.analyze();
    return [];
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return error.diagnostics;
  }
}

export function analyzeFiles(files: Record<string, string>, options?: { withPackages: boolean }) {
  const folder = writeProject(files, options);
  try {
    return { folder, ...new Analyzer({ entry: join(folder, "tools.ts") }).analyze() };
  } catch (error) {
    if (error instanceof BuildError)
      error.message = formatDiagnostics(error.diagnostics, { cwd: folder, colour: false });
    throw error;
  }
}

/** A model, with its tools and their arguments at hand by name. */
export function readSource(source: string, options?: { withPackages: boolean }) {
  const { model } = analyzeFiles({ "tools.ts": source }, options);
  const tool = (name: string): any => model.tools.find((each) => each.name === name);
  const argumentsOf = (name: string) => propertiesOf(tool(name).input);
  return { model, tool, argumentsOf };
}

export function propertiesOf(shape: any): Record<string, any> {
  return Object.fromEntries(shape.properties.map((property: any) => [property.name, property.shape]));
}
