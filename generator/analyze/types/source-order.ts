// The checker orders unions, and the keys of mapped types, by whatever it happened to check first.
// Then adding one tool would reorder the schema of another, so both are put in the order of the source.
import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { hasObjectFlag, isNullish } from "./flags.ts";
import type { Site } from "./site.ts";

const MAX_NODES_SEARCHED = 5000;

/** Orders a union that was computed: `keyof T`, `(typeof SIZES)[number]`, a schema library's enum. */
export function membersInOrder(project: Project, members: readonly ts.Type[], site: Site): ts.Type[] {
  const isLiteral = (type: ts.Type): type is ts.StringLiteralType | ts.NumberLiteralType =>
    (type.isStringLiteral() || type.isNumberLiteral()) && !(type.flags & ts.TypeFlags.EnumLiteral);
  const others = members.filter((type) => !isLiteral(type) && !isNullish(type));
  return [
    ...byMention(project, members.filter(isLiteral), ({ value }) => value, site),
    ...others.filter(({ symbol }) => !symbol?.declarations),
    ...byDeclaration(
      project,
      others.filter(({ symbol }) => symbol?.declarations),
      ({ symbol }) => symbol,
    ),
    ...members.filter(isNullish),
  ];
}

export function propertiesInOrder(project: Project, type: ts.Type, site: Site): ts.Symbol[] {
  const properties = project.checker.getPropertiesOfType(type);
  const parts = type.isIntersection() ? type.types : [type];
  if (!parts.some((part) => hasObjectFlag(part, ts.ObjectFlags.Mapped))) return properties;
  const isDeclared = ({ declarations }: ts.Symbol): boolean => Boolean(declarations?.length);
  return [
    ...byDeclaration(project, properties.filter(isDeclared), (symbol) => symbol),
    ...byMention(
      project,
      properties.filter((symbol) => !isDeclared(symbol)),
      ({ name }) => name,
      site,
    ),
  ];
}

function byDeclaration<T>({ program }: Project, things: T[], symbolOf: (thing: T) => ts.Symbol): T[] {
  const files = program.getSourceFiles();
  return things.toSorted((a, b) => {
    const [first, second] = [a, b].map((thing) => symbolOf(thing).declarations?.[0]);
    if (!first || !second) return 0;
    const [firstFile, secondFile] = [first.getSourceFile(), second.getSourceFile()];
    return firstFile === secondFile ? first.pos - second.pos : files.indexOf(firstFile) - files.indexOf(secondFile);
  });
}

/** As the values are first mentioned around the site; any that are not follow in their natural order. */
function byMention<T>(project: Project, things: T[], valueFor: (thing: T) => string | number, site: Site): T[] {
  if (things.length < 2) return things;
  const starts = [site, site.owner?.site].flatMap((each) => {
    const bound = [...(each?.written?.bindings.values() ?? [])].map(({ node }) => node);
    return [each?.written?.node, ...bound, each?.origin];
  });
  const ranks = firstMentions(project, new Set(things.map((thing) => String(valueFor(thing)))), starts);
  const rankOf = (value: string | number): number => ranks.get(String(value)) ?? ranks.size;
  return things.toSorted((a, b) => {
    const [first, second] = [valueFor(a), valueFor(b)];
    return rankOf(first) - rankOf(second) || (first < second ? -1 : 1);
  });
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
