// Classes and functions keep their names. esbuild renames those that clash, and its `keepNames` restores them by
// calling a helper wherever any function is made. That costs time on each call, and breaks a function that is sent
// elsewhere as text, as to a browser's page. So the calls that change nothing go, and the rest need no helper.

import { ts } from "ts-morph";
import { type Edit, lastName, nodesUnder } from "../source/syntax.ts";
import type { Span } from "./modules.ts";

const MODULE_COMMENT = /^\/\/ (.+)$/gm;

/** `isOurs` is asked of the modules of an unminified bundle. Nothing reads the names in nbmcp's own. */
export function keepNames(bundle: ts.SourceFile, isOurs: (module: string) => boolean): Edit[] {
  const declared = new Set(bundle.statements.filter(ts.isFunctionDeclaration).map(({ name }) => name?.text));
  let module = "";
  return bundle.statements.flatMap((statement) => {
    module = [...bundle.text.slice(statement.pos, statement.getStart()).matchAll(MODULE_COMMENT)].at(-1)?.[1] ?? module;
    const matters = !isOurs(module);
    const nodes = nodesUnder(statement);
    for (const node of nodes) if (ts.isFunctionDeclaration(node)) declared.add(node.name?.text);
    return nodes
      .filter(ts.isCallExpression)
      .filter(({ expression }) => ts.isIdentifier(expression) && expression.text === "__name")
      .flatMap((call) => withoutHelper(call, matters, declared));
  });
}

/** The helper as a statement of its own, in a static block of its own, or at the start of an expression. */
const HELPER_USE =
  /(?<=^ *)(?:__name\([\w$]+, "[\w$]+"\);|static \{\n *__name\(this, "[\w$]+"\);\n *\})$| *\/\* @__PURE__ \*\/ (__name\()/gm;
const LAST_ARGUMENT = /, "[^"\\\n]*"\)$/;
/** esbuild writes a division with a space on either side. */
const DIVISION = /(?<=[\w$)\]"'`] )\/=? /y;

/** As `keepNames`, for one of the runtime's modules. Those hold no text of the user's, and need no syntax tree. */
export function dropNames(bundle: string, { start: offset, end }: Span): Edit[] {
  const code = bundle.slice(offset, end);
  const edits = [...code.matchAll(HELPER_USE)].flatMap(({ 0: use, 1: opening, index }): Edit[] => {
    const after = index + use.length;
    if (!opening) return [{ start: index, end: after, text: "" }];
    const callEnd = endOfArguments(code, after);
    const last = LAST_ARGUMENT.exec(code.slice(after, callEnd))?.[0];
    if (!last) return [];
    const isValue = /[=:]/.test(code[index - 1] ?? "");
    return [
      { start: index, end: after, text: isValue ? " " : " (" },
      { start: callEnd - last.length, end: callEnd, text: isValue ? "" : ")" },
    ];
  });
  return edits.map(({ start, end, text }) => ({ start: offset + start, end: offset + end, text }));
}

/** Just after the parenthesis that closes a list which is open at `start`. */
function endOfArguments(code: string, start: number): number {
  const { SyntaxKind: Kind } = ts;
  const scanner = ts.createScanner(ts.ScriptTarget.ESNext, true, ts.LanguageVariant.Standard, code, undefined, start);
  const open = [Kind.OpenParenToken];
  while (open.length > 0 && scanner.getToken() !== Kind.EndOfFileToken) {
    let token = scanner.scan();
    DIVISION.lastIndex = scanner.getTokenStart();
    if (code[DIVISION.lastIndex] === "/" && !DIVISION.test(code)) token = scanner.reScanSlashToken();
    if (token === Kind.CloseBraceToken && open.at(-1) === Kind.TemplateHead) token = scanner.reScanTemplateToken(false);
    if (token === Kind.OpenParenToken || token === Kind.OpenBraceToken || token === Kind.TemplateHead) open.push(token);
    if (token === Kind.CloseParenToken || token === Kind.CloseBraceToken || token === Kind.TemplateTail) open.pop();
  }
  return scanner.getTokenEnd();
}

function withoutHelper(call: ts.CallExpression, matters: boolean, declared: Set<string | undefined>): Edit[] {
  const [target, literal] = call.arguments;
  if (!target || !literal || !ts.isStringLiteral(literal)) return [];
  const name = literal.getText();
  const definition = ["Object.defineProperty(", `, "name", { value: ${name}, configurable: true })`] as const;
  const around = (before: string, after: string): Edit[] => [
    // From `pos`, since a comment there marks the call as pure.
    { start: ts.isExpressionStatement(call.parent) ? call.getStart() : call.pos, end: target.getStart(), text: before },
    { start: target.end, end: call.end, text: after },
  ];
  const statement = call.parent;
  const isFunction = ts.isFunctionLike(target) || ts.isClassExpression(target);
  if (isFunction || !ts.isExpressionStatement(statement)) {
    const own = isFunction ? (target as ts.FunctionExpression).name?.text : undefined;
    const given = givenName(call);
    if (!matters || (isFunction && (own ?? given) === literal.text)) return given ? around(" ", "") : around(" (", ")");
    // The language names an anonymous function after its property, at no cost.
    return isFunction && !own ? around(` { [${name}]: `, ` }[${name}]`) : around(` ${definition[0]}`, definition[1]);
  }

  const block = statement.parent as ts.Block;
  const owner = ts.isClassStaticBlockDeclaration(block.parent ?? block)
    ? (block.parent.parent as ts.ClassLikeDeclaration)
    : undefined;
  const isHoisted = ts.isIdentifier(target) && declared.has(target.text);
  const current = isHoisted ? target.text : owner && (owner.name?.text ?? givenName(owner));
  const whole = owner && block.statements.length === 1 ? block.parent : statement;
  const removal = { start: whole.getStart(), end: whole.end, text: "" };
  if (!matters || current === literal.text) return [removal];
  if (!isHoisted) return around(...definition);
  // A declared function can be used before its place.
  const first = block.statements.find((one) => !(ts.isExpressionStatement(one) && ts.isStringLiteral(one.expression)));
  const start = ts.isSourceFile(block) ? 0 : (first ?? statement).getStart();
  return [removal, { start, end: start, text: `${definition.join(target.text)}; ` }];
}

/** The name that an anonymous function gets from where it stands. */
function givenName(node: ts.Node): string | undefined {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) {
    const isAssignment = parent.operatorToken.kind === ts.SyntaxKind.EqualsToken && parent.right === node;
    return isAssignment && ts.isIdentifier(parent.left) ? parent.left.text : undefined;
  }
  const { name, initializer } = parent as ts.PropertyDeclaration;
  return initializer === node && name ? (ts.isPrivateIdentifier(name) ? name.getText() : lastName(name)) : undefined;
}
