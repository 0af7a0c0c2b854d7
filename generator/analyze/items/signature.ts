import { ts } from "ts-morph";
import { generic, overloaded, restParameter, wrongExport } from "../../diagnostics/catalogue/declarations.ts";
import { nameNodeOf } from "../project/places.ts";
import type { Project } from "../project/project.ts";
import { isAbsent, membersOf, typeArgumentsOf } from "../types/flags.ts";
import { follow, type Written, writtenArgument, writtenAs } from "../types/written.ts";
import type { Declared } from "./exports.ts";

export interface SignatureParameter {
  /** Absent if it is destructured. */
  name: string | undefined;
  type: ts.Type;
  optional: boolean;
  declaration: ts.ParameterDeclaration | ts.NamedTupleMember | undefined;
  at: ts.Node;
}

export interface Signature {
  parameters: SignatureParameter[];
  /** The awaited return type. */
  returns: ts.Type;
  /** As written, with any Promise taken off. */
  writtenReturn: Written | undefined;
  /** The whole return type as written. */
  returnNode: ts.TypeNode | undefined;
  declaration: ts.SignatureDeclaration | undefined;
}

export function isFunction({ checker }: Project, { symbol }: Declared): boolean {
  return checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0;
}

/** The one signature of an exported function, or nothing after reporting why there is none. */
export function readSignature(project: Project, declared: Declared): Signature | undefined {
  const { checker } = project;
  const { name, at } = declared;
  const [signature, ...others] = checker.getTypeOfSymbol(declared.symbol).getCallSignatures();
  if (!signature || others.length > 0 || signature.typeParameters?.length) {
    const fault = others.length > 0 ? overloaded(name) : generic(name);
    project.report(signature ? fault : wrongExport(name, declared.role, "a function"), at);
    return undefined;
  }
  const parameters = signature.parameters.flatMap((symbol) => readParameter(project, symbol, at));
  const declaration: ts.SignatureDeclaration | undefined = signature.getDeclaration();
  const returned = signature.getReturnType();
  const returns = checker.getAwaitedType(returned) ?? returned;
  const returnNode = declaration?.type && !ts.isTypePredicateNode(declaration.type) ? declaration.type : undefined;
  const written = writtenAs(returnNode);
  const writtenReturn = returns === returned ? written : writtenArgument(project, follow(project, written).written, 0);
  return { parameters, returns, writtenReturn, returnNode, declaration };
}

function readParameter(project: Project, symbol: ts.Symbol, fallback: ts.Node): SignatureParameter[] {
  const { checker } = project;
  const type = checker.getTypeOfSymbol(symbol);
  // A parameter that the checker spread from a tuple, as for `withRetry(fn)`, has the tuple's label as its declaration.
  const label = (symbol as { links?: { tupleLabelDeclaration?: ts.Declaration } }).links?.tupleLabelDeclaration;
  const found = symbol.valueDeclaration ?? label;
  const declaration = found && (ts.isParameter(found) || ts.isNamedTupleMember(found)) ? found : undefined;
  const describe = (
    node: SignatureParameter["declaration"],
    ofType: ts.Type,
    optional: boolean,
  ): SignatureParameter => ({
    name: node ? (ts.isIdentifier(node.name) ? node.name.text : undefined) : symbol.name,
    type: ofType,
    optional: optional || membersOf(ofType).some(isAbsent) || (node !== undefined && hasDefault(node)),
    declaration: node,
    at: node && project.isUsers(node) ? nameNodeOf(node) : fallback,
  });
  if (!declaration?.dotDotDotToken) return [describe(declaration, type, declaration?.questionToken !== undefined)];

  const tuple = checker.isTupleType(type) ? (type as ts.TupleTypeReference).target : undefined;
  const isNamed = (position: number): boolean => tuple?.labeledElementDeclarations?.[position] !== undefined;
  if (!tuple?.elementFlags.every((flags, position) => !(flags & ts.ElementFlags.Variable) && isNamed(position))) {
    project.report(
      restParameter(symbol.name),
      project.isUsers(declaration) && ts.findAncestor(declaration, (node) => node === fallback.parent)
        ? declaration
        : fallback,
    );
    return [];
  }
  return tuple.elementFlags.map((flags, position) => {
    const element = typeArgumentsOf(project, type)[position] ?? checker.getUnknownType();
    return describe(tuple.labeledElementDeclarations?.[position], element, (flags & ts.ElementFlags.Optional) !== 0);
  });
}

function hasDefault(node: ts.ParameterDeclaration | ts.NamedTupleMember): boolean {
  return ts.isParameter(node) && node.initializer !== undefined;
}
