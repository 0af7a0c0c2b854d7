// Lists, and the classes of the platform that have a form in JSON.
import { ts } from "ts-morph";
import { badMapKey, behaviourInInput } from "../../diagnostics/catalogue/types.ts";
import type { Shape, TypedArrayName } from "../../model.ts";
import { annotate } from "../constraints/annotate.ts";
import { docsOf } from "../docs/doc.ts";
import { hasObjectFlag, isAbsent, platformNameOf, typeArgumentsOf } from "./flags.ts";
import type { Reading } from "./reading.ts";
import { inside, type Site } from "./site.ts";
import { follow, type Written, writtenArgument } from "./written.ts";

const TYPED_ARRAYS: TypedArrayName[] = [
  "Int8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "Float32Array",
  "Float64Array",
  "BigInt64Array",
  "BigUint64Array",
];

const SIMPLE = new Map<string, Shape>([
  ["Date", { kind: "date" }],
  ["URL", { kind: "url" }],
  ["Uint8Array", { kind: "bytes", class: "Uint8Array" }],
  ["Buffer", { kind: "bytes", class: "Buffer" }],
  ["ArrayBuffer", { kind: "bytes", class: "ArrayBuffer" }],
  ["String", { kind: "string" }],
  ["Number", { kind: "number" }],
  ["Boolean", { kind: "boolean" }],
  ["BigInt", { kind: "bigint" }],
  ["Object", { kind: "unknown" }],
  ...TYPED_ARRAYS.map((name): [string, Shape] => [name, { kind: "typedArray", class: name }]),
]);

export function readBuiltIn(reading: Reading, type: ts.Type, site: Site): Shape | undefined {
  const { project } = reading;
  if (type.isIntersection()) return readFirstBuiltIn(reading, type.types, site);
  if (project.checker.isTupleType(type)) return readTuple(reading, type as ts.TupleTypeReference, site);

  const name = platformNameOf(project, type) ?? "";
  const argument = (position: number, step: string): Shape => {
    const item = typeArgumentsOf(project, type)[position] ?? project.checker.getUnknownType();
    return readItem(reading, item, inside(site, step, writtenArgument(project, site.written, position)));
  };
  if (name === "Array" || name === "ReadonlyArray") return { kind: "array", items: argument(0, "[]") };
  if (name === "Set" || name === "ReadonlySet") return { kind: "set", items: argument(0, "[]") };
  if (name === "Map" || name === "ReadonlyMap") {
    const key = mapKey(reading, argument(0, "[key]"));
    if (key) return { kind: "map", key, value: argument(1, "[key]") };
    return reading.refuse(badMapKey(site.path, project.describe(typeArgumentsOf(project, type)[0] ?? type)), site);
  }
  return SIMPLE.get(name) ?? readReadonlyView(reading, type) ?? readDerived(reading, type, site);
}

function readFirstBuiltIn(reading: Reading, types: readonly ts.Type[], site: Site): Shape | undefined {
  const tuplesFirst = types.toSorted(
    (a, b) => Number(reading.project.checker.isTupleType(b)) - Number(reading.project.checker.isTupleType(a)),
  );
  for (const type of tuplesFirst) {
    const shape = readBuiltIn(reading, type, site);
    // Every object is an `Object`, so that says nothing of this one.
    if (shape && shape.kind !== "unknown") return shape;
  }
  return undefined;
}

/** `Readonly<Date>` is a mapped type with all the members of a Date. */
function readReadonlyView({ project }: Reading, type: ts.Type): Shape | undefined {
  const source = type.aliasSymbol?.name === "Readonly" ? type.aliasTypeArguments?.[0] : undefined;
  return source && SIMPLE.get(platformNameOf(project, source) ?? "");
}

/** An interface or class that extends a list or a built-in class crosses as its base. */
function readDerived(reading: Reading, type: ts.Type, site: Site): Shape | undefined {
  const { project } = reading;
  const declared = hasObjectFlag(type, ts.ObjectFlags.Reference) ? (type as ts.TypeReference).target : type;
  if (!declared.isClassOrInterface() || declared.getBaseTypes()?.length === 0) return undefined;
  const item = project.checker.isArrayLikeType(type) ? type.getNumberIndexType() : undefined;
  const shape: Shape | undefined = item
    ? { kind: "array", items: readItem(reading, item, inside(site, "[]", undefined)) }
    : readFirstBuiltIn(reading, declared.getBaseTypes() ?? [], { ...site, written: undefined });
  if (!shape || site.direction === "result") return shape;
  const added = type.getProperties().find(({ flags, declarations }) => {
    return !(flags & ts.SymbolFlags.Optional) && declarations?.every((declaration) => !project.isPlatform(declaration));
  });
  return added
    ? reading.refuse(behaviourInInput(site.path, project.describe(type), `member "${added.name}"`), site)
    : shape;
}

/** `undefined` cannot be left out of a list, so it stays in the shape, where it must be in a union. */
function readItem(reading: Reading, type: ts.Type, site: Site, keep?: (member: ts.Type) => boolean): Shape {
  const shape = reading.shapeOf(type, site, keep);
  return shape.kind === "undefined" ? { kind: "union", members: [shape] } : shape;
}

function mapKey({ table }: Reading, key: Shape): Shape | undefined {
  const alternatives = table.alternatives(key);
  if (alternatives[0]?.kind === "unknown") return { kind: "string" };
  const fits = (shape: Shape): boolean =>
    shape.kind === "string" ||
    shape.kind === "number" ||
    (shape.kind === "literal" && typeof shape.value !== "boolean");
  if (!alternatives.every(fits)) return undefined;
  return alternatives.length > 1 ? { kind: "union", members: alternatives } : alternatives[0];
}

function readTuple(reading: Reading, type: ts.TupleTypeReference, site: Site): Shape {
  const { project } = reading;
  const { elementFlags, labeledElementDeclarations } = type.target;
  const types = typeArgumentsOf(project, type).slice(0, elementFlags.length);
  const tuple: Shape & { kind: "tuple" } = { kind: "tuple", leading: [], required: 0, trailing: [] };

  for (const [position, element] of types.entries()) {
    const flags = elementFlags[position] ?? ts.ElementFlags.Required;
    const itemSite = inside(site, `[${position}]`, writtenElement(reading, site.written, position, types.length));
    const optional = (flags & ts.ElementFlags.Optional) !== 0;
    const bare = readItem(reading, element, itemSite, (member) => !(optional && isAbsent(member)));
    const label = labeledElementDeclarations?.[position];
    const shape = annotate(reading, bare, docsOf(project, label && [label]), itemSite);
    if (flags & ts.ElementFlags.Variable) tuple.rest = shape;
    else if (tuple.rest) tuple.trailing.push(shape);
    else tuple.leading.push(shape);
    if (!tuple.rest && !optional) tuple.required++;
  }
  return tuple;
}

function writtenElement(
  { project }: Reading,
  tuple: Written | undefined,
  position: number,
  count: number,
): Written | undefined {
  if (!tuple || !ts.isTupleTypeNode(tuple.node) || tuple.node.elements.length !== count) return undefined;
  const element = tuple.node.elements[position];
  if (!element) return undefined;
  const isWrapped = ts.isNamedTupleMember(element) || ts.isOptionalTypeNode(element) || ts.isRestTypeNode(element);
  const written = { node: isWrapped ? element.type : element, bindings: tuple.bindings };
  const isRest = ts.isRestTypeNode(element) || (ts.isNamedTupleMember(element) && element.dotDotDotToken);
  return isRest ? writtenArgument(project, follow(project, written).written, 0) : written;
}
