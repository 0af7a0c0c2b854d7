import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { isNullish } from "./flags.ts";
import type { Written } from "./written.ts";

const MAX_NODES_SEARCHED = 5000;

/**
 * Orders a union that was computed (`keyof T`, `(typeof SIZES)[number]`, a schema library's enum) as its literals
 * are first mentioned. The checker's own order depends on whatever else it happened to check before.
 */
export function inSourceOrder(
  project: Project,
  members: readonly ts.Type[],
  written: Written | undefined,
  origin: ts.Node | undefined,
): ts.Type[] {
  const textOf = (type: ts.Type): string | undefined =>
    (type.isStringLiteral() || type.isNumberLiteral()) && !(type.flags & ts.TypeFlags.EnumLiteral)
      ? String(type.value)
      : undefined;
  const wanted = new Set(members.flatMap((member) => textOf(member) ?? []));
  const starts = [written?.node, ...[...(written?.bindings.values() ?? [])].map(({ node }) => node), origin];
  const ranks = wanted.size > 1 ? firstMentions(project, wanted, starts) : new Map<string, number>();
  const rankOf = (type: ts.Type): number => {
    const text = textOf(type);
    return (text === undefined ? undefined : ranks.get(text)) ?? wanted.size + (isNullish(type) ? 1 : 0);
  };
  const unmentionedByText = (a: ts.Type, b: ts.Type): number => {
    if (a.isNumberLiteral() && b.isNumberLiteral() && textOf(a) && textOf(b)) return a.value - b.value;
    const [first = "", second = ""] = [textOf(a), textOf(b)];
    return first === second ? 0 : first < second ? -1 : 1;
  };
  return members.toSorted((a, b) => rankOf(a) - rankOf(b) || unmentionedByText(a, b));
}

function firstMentions(project: Project, wanted: Set<string>, starts: (ts.Node | undefined)[]): Map<string, number> {
  const ranks = new Map<string, number>();
  const seen = new Set<ts.Node>();
  const budget = MAX_NODES_SEARCHED + 10 * wanted.size;
  const pending = starts.filter((node) => node !== undefined).reverse();

  for (let node = pending.pop(); node && ranks.size < wanted.size && seen.size < budget; node = pending.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    const text = mentionedText(node);
    if (text !== undefined && wanted.has(text) && !ranks.has(text)) ranks.set(text, ranks.size);
    const next: ts.Node[] = ts.isIdentifier(node) ? declarationsBehind(project, node) : [];
    ts.forEachChild(node, (child) => void next.push(child));
    for (const child of next.reverse()) pending.push(child);
  }
  return ranks;
}

function mentionedText(node: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node)) return node.text;
  if (ts.isPrefixUnaryExpression(node)) return node.getText();
  const isKey = ts.isIdentifier(node) && (ts.isPropertySignature(node.parent) || ts.isPropertyAssignment(node.parent));
  return isKey ? node.text : undefined;
}

function declarationsBehind(project: Project, name: ts.Identifier): ts.Node[] {
  const shorthand =
    ts.isShorthandPropertyAssignment(name.parent) && project.checker.getShorthandAssignmentValueSymbol(name.parent);
  const symbol = shorthand ? project.target(shorthand) : project.symbolAt(name);
  return (symbol?.declarations ?? []).filter((declaration) => {
    if (ts.isSourceFile(declaration) || ts.isModuleDeclaration(declaration)) return false;
    return project.isUsers(declaration) || (ts.isTypeAliasDeclaration(declaration) && !declaration.typeParameters);
  });
}
