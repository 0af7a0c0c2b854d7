// The names that a view's code passes to `view.call`. The view learns the signatures of these tools and of no others.

import { resolve } from "node:path";
import { ts } from "ts-morph";

/** The file that an import leads to, as the bundler found it. */
type ResolveImport = (importer: string, specifier: string) => string | undefined;

/** Follows a name through constants, conditions and literal types, and through functions that pass it on. */
export function calledNames(scripts: ts.SourceFile[], resolveImport: ResolveImport): Set<string> {
  const program = programOf(scripts, resolveImport);
  const checker = program.getTypeChecker();
  const calls = program.getSourceFiles().flatMap(callsIn);
  const followed = new Set<ts.Node>();

  function namesOf(argument: ts.Expression | undefined): string[] {
    if (!argument) return [];
    if (ts.isSpreadElement(argument) || ts.isAsExpression(argument)) return namesOf(argument.expression);
    const declaration = checker.getSymbolAtLocation(argument)?.valueDeclaration;
    const type = checker.getTypeAtLocation(argument);
    const names = (type.isUnion() ? type.types : [type]).flatMap((one) => (one.isStringLiteral() ? one.value : []));
    if (names.length > 0 || !declaration || !ts.isParameter(declaration) || followed.has(declaration)) return names;
    followed.add(declaration);
    const position = declaration.parent.parameters.indexOf(declaration);
    return calls
      .filter((call) => checker.getResolvedSignature(call)?.declaration === declaration.parent)
      .flatMap((call) => namesOf(call.arguments[position]));
  }

  return new Set(calls.filter(isToolCall).flatMap((call) => namesOf(call.arguments[0])));
}

function isToolCall({ expression }: ts.CallExpression): boolean {
  const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
  return ts.isIdentifier(name) && name.text === "call";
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

/** It has the view's own scripts alone, so that a type such as `keyof typeof tools` names nothing. */
function programOf(scripts: ts.SourceFile[], resolveImport: ResolveImport): ts.Program {
  // The scripts inside a page all have the page's name.
  const byName = new Map(
    scripts.map((script, index) => [`/${index}.${/x$/.test(script.fileName) ? "tsx" : "ts"}`, script]),
  );
  const names = new Map([...byName].map(([name, { fileName }]) => [resolve(fileName), name]));
  const options = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
  return ts.createProgram([...byName.keys()], options, {
    getSourceFile(name, version) {
      const script = byName.get(name);
      return script && ts.createSourceFile(name, script.text, version, true);
    },
    resolveModuleNameLiterals: (specifiers, importer) =>
      specifiers.map(({ text }) => {
        const resolvedFileName = names.get(resolveImport(resolve(byName.get(importer)?.fileName ?? ""), text) ?? "");
        return { resolvedModule: resolvedFileName ? { resolvedFileName, extension: ts.Extension.Ts } : undefined };
      }),
    fileExists: (name) => byName.has(name),
    readFile: () => undefined,
    writeFile() {},
    getDefaultLibFileName: () => "lib.d.ts",
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
  });
}
