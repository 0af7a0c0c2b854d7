// Asks the type checker which property names of the runtime are seen by anything but the runtime itself.

import { join, relative } from "node:path";
import ts from "typescript";
import { ROOT } from "../support/build.ts";

/** Files whose types users' code or generated code also has. */
const SHARED = [
  /^runtime\/(api|test|bfast)\//,
  /^runtime\/execute\/(asking|configuration|operation|program)\.ts/,
  /^runtime\/values\/(outline|repair\/(raw|scalar|union))\.ts/,
  /^runtime\/transports\/http\/mirrored-arguments\.ts/,
];

/** For each property name in the runtime, the reasons not to rename it. */
export function reasonsToKeepNames() {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent({ ...config, include: ["runtime"] }, ts.sys, ROOT);
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  const reasons = new Map<string, string[]>();

  const fileOf = (node: ts.Node) => relative(ROOT, node.getSourceFile().fileName);
  const isInner = (node: ts.Node) =>
    fileOf(node).startsWith("runtime/") && !SHARED.some((files) => files.test(fileOf(node)));
  const isOwnMember = (node: ts.Node) =>
    isInner(node) && (ts.isClassLike(node.parent) || ts.isInterfaceDeclaration(node.parent));
  const membersOf = (type: ts.Type) => (type.isUnionOrIntersection() ? type.types.flatMap(membersOf) : [type]);

  function keep(name: string, reason: string, at: ts.Node) {
    const { line } = at.getSourceFile().getLineAndCharacterOfPosition(at.getStart());
    reasons.set(name, [...(reasons.get(name) ?? []), `${reason} at ${fileOf(at)}:${line + 1}`]);
  }

  /** The name is looked up in a value of this type. */
  function lookUp(name: ts.Identifier, type: ts.Type | undefined) {
    if (!reasons.has(name.text)) reasons.set(name.text, []);
    const found = (type ? membersOf(type) : []).flatMap(
      (member) => checker.getPropertyOfType(checker.getApparentType(member), name.text)?.declarations ?? [],
    );
    if (found.length === 0 || !found.every(isOwnMember)) keep(name.text, "not the runtime's own", name);
  }

  /** A type through which keys are data: JSON, a record, a message to another thread. */
  const isOpaque = (type: ts.Type) =>
    membersOf(type).some(
      (member) =>
        member.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive) ||
        (member.flags & ts.TypeFlags.Object && member.getStringIndexType()) ||
        checker.typeToString(member) === "{}",
    );

  /** Instances are left out: one that is thrown, or passed to a timer, is still read only by its own name. */
  function keepKeysOf(type: ts.Type, at: ts.Node, seen = new Set<ts.Type>()) {
    for (const member of membersOf(type)) {
      if (seen.has(member) || !(member.flags & ts.TypeFlags.Object)) continue;
      seen.add(member);
      if (member.symbol?.flags & ts.SymbolFlags.Class || member.getCallSignatures().length > 0) continue;
      if (checker.isArrayLikeType(member) || member.symbol?.name === "Promise") {
        for (const item of checker.getTypeArguments(member as ts.TypeReference)) keepKeysOf(item, at, seen);
      } else if (!member.symbol || member.symbol.declarations?.some(isInner) || member.aliasSymbol) {
        for (const property of member.getProperties()) {
          keep(property.name, "crosses as data", at);
          keepKeysOf(checker.getTypeOfSymbol(property), at, seen);
        }
      }
    }
  }

  function visit(node: ts.Node) {
    if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.name)) {
      lookUp(node.name, checker.getTypeAtLocation(node.expression));
    } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      const name = node.propertyName ?? node.name;
      if (ts.isIdentifier(name)) lookUp(name, checker.getTypeAtLocation(node.parent));
    } else if (ts.isObjectLiteralExpression(node)) {
      const type = checker.getContextualType(node) ?? checker.getTypeAtLocation(node);
      for (const { name } of node.properties) if (name && ts.isIdentifier(name)) lookUp(name, type);
    } else if (ts.isClassLike(node)) {
      const supertypes = (node.heritageClauses ?? []).flatMap(({ types }) => types).map(checker.getTypeAtLocation);
      for (const { name } of node.members) {
        if (!name || !ts.isIdentifier(name)) continue;
        for (const type of supertypes) if (type.getProperty(name.text)) lookUp(name, type);
      }
    }
    for (const key of membersOf(keyTypeIn(node) ?? checker.getNeverType())) {
      if (key.isStringLiteral()) keep(key.value, "spelled as text", node);
    }
    if (ts.isExpression(node)) follow(node);
    ts.forEachChild(node, visit);
  }

  function keyTypeIn(node: ts.Node) {
    if (ts.isElementAccessExpression(node)) {
      const { expression, argumentExpression: key } = node;
      // Quotes are how the runtime reaches a member of Node's that has one of our names.
      const member = ts.isStringLiteral(key) && checker.getTypeAtLocation(expression).getProperty(key.text);
      return member && !member.declarations?.some(isInner) ? undefined : checker.getTypeAtLocation(key);
    }
    if (ts.isComputedPropertyName(node)) return checker.getTypeAtLocation(node.expression);
    const isIn = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword;
    return isIn ? checker.getTypeAtLocation(node.left) : undefined;
  }

  /** A value may go where its keys are data, or where code that is not ours reads them. */
  function follow(value: ts.Expression) {
    const wanted = checker.getContextualType(value);
    if (!wanted) return;
    const given = checker.getTypeAtLocation(value);
    if (isOpaque(wanted) !== isOpaque(given)) keepKeysOf(isOpaque(wanted) ? given : wanted, value);
    if (given === wanted) return;
    for (const { name, declarations = [] } of membersOf(wanted).flatMap((member) => member.getProperties())) {
      if (!declarations.every(isInner) && given.getProperty(name)) keep(name, "read by other code", value);
    }
  }

  for (const name of fileNames) if (!name.includes("/runtime/test/")) visit(program.getSourceFile(name) as ts.Node);
  return reasons;
}
