// The names that a view's code passes to `view.call`. The view learns the signatures of these tools and of no others.

import { resolve } from "node:path";
import { ts } from "ts-morph";
import { LIB_FOLDER, slashed } from "../analyze/project/locations.ts";
import { readConfiguration } from "../analyze/project/tsconfig.ts";
import { SCRIPT_FILE } from "../bundle/source/file-references.ts";

export interface ViewCode {
  /** The view's own file. */
  file: string;
  scripts: ts.SourceFile[];
  /** The file that an import leads to, as the bundler found it. */
  resolveImport(importer: string, specifier: string): string | undefined;
  filesWithTools: Set<string>;
}

export interface CalledNames {
  names: Set<string>;
  /** Those that were read to find them. Files of types are among them, which never reach the bundler. */
  files: string[];
}

/** Follows a name through constants, conditions and literal types, and through functions that pass it on. */
export function calledNames(code: ViewCode): CalledNames {
  const written = code.scripts.flatMap(callsIn).flatMap(nameArgument);
  if (written.every(ts.isStringLiteralLike)) return { names: new Set(written.map(({ text }) => text)), files: [] };

  const program = programOf(code);
  const checker = program.getTypeChecker();
  const calls = program.getRootFileNames().flatMap((name) => callsIn(program.getSourceFile(name) as ts.SourceFile));
  const followed = new Set<ts.Node>();

  function namesOf(argument: ts.Expression | undefined): string[] {
    if (!argument) return [];
    if (ts.isConditionalExpression(argument)) return [argument.whenTrue, argument.whenFalse].flatMap(namesOf);
    const type = checker.getTypeAtLocation(argument);
    const allowed = checker.getBaseConstraintOfType(type) ?? type;
    const members = allowed.isUnion() ? allowed.types : [allowed];
    const names = members.flatMap((one) => (one.isStringLiteral() ? one.value : []));
    if (names.length > 0) return names;
    if (isWrapper(argument)) return namesOf(argument.expression);
    const declaration = checker.getSymbolAtLocation(argument)?.valueDeclaration;
    if (!declaration || !ts.isParameter(declaration) || followed.has(declaration)) return [];
    followed.add(declaration);
    const position = declaration.parent.parameters.indexOf(declaration);
    return calls
      .filter((call) => checker.getResolvedSignature(call)?.declaration === declaration.parent)
      .flatMap((call) => namesOf(call.arguments[position] ?? declaration.initializer));
  }

  return {
    names: new Set(calls.flatMap(nameArgument).flatMap(namesOf)),
    files: program.getSourceFiles().flatMap(({ fileName }) => (ts.sys.fileExists(fileName) ? resolve(fileName) : [])),
  };
}

function isWrapper(node: ts.Expression): node is ts.Expression & { expression: ts.Expression } {
  return [ts.isSpreadElement, ts.isAsExpression, ts.isNonNullExpression, ts.isParenthesizedExpression].some((is) =>
    is(node),
  );
}

/** Empty unless the function is named `call`. */
function nameArgument({ expression, arguments: given }: ts.CallExpression): ts.Expression[] {
  const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
  return ts.isIdentifier(name) && name.text === "call" ? given.slice(0, 1) : [];
}

function callsIn(source: ts.SourceFile): ts.CallExpression[] {
  const calls: ts.CallExpression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node)) calls.push(node);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return calls;
}

/** It lacks the files with tools, so that a type such as `keyof typeof tools` names nothing. */
function programOf({ file, scripts, resolveImport, filesWithTools }: ViewCode): ts.Program {
  const options = { ...readConfiguration(file, undefined).options, types: [], jsx: ts.JsxEmit.Preserve };
  const byName = new Map(
    scripts.map((script, index) => {
      const name = slashed(script.fileName);
      // The scripts inside a page all have the page's name.
      return [SCRIPT_FILE.test(name) ? name : `${name}.${index}.ts`, script];
    }),
  );
  const host = ts.createCompilerHost(options);
  host.getDefaultLibLocation = () => LIB_FOLDER;
  host.readFile = (name) => byName.get(name)?.text ?? ts.sys.readFile(name);
  host.resolveModuleNameLiterals = (specifiers, importer) =>
    specifiers.map(({ text }) => {
      const bundled = slashed(resolveImport(resolve(byName.get(importer)?.fileName ?? importer), text) ?? "");
      if (byName.has(bundled)) return { resolvedModule: { resolvedFileName: bundled, extension: ts.Extension.Ts } };
      const found = ts.resolveModuleName(text, importer, options, host).resolvedModule;
      return { resolvedModule: found && !filesWithTools.has(resolve(found.resolvedFileName)) ? found : undefined };
    });
  return ts.createProgram([...byName.keys()], options, host);
}
