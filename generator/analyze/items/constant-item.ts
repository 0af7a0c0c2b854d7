// Resources and prompts that are constants rather than functions.
import { misplacedTag } from "../../diagnostics/catalogue/tags.ts";
import { reportTag } from "../docs/doc.ts";
import type { Project } from "../project/project.ts";
import { emptyObject } from "../types/shapes.ts";
import { typeNodeOf, writtenAs } from "../types/written.ts";
import type { Declared } from "./exports.ts";
import type { Input } from "./input.ts";
import type { Signature } from "./signature.ts";

const CALL_SETTINGS = new Set(["concurrency", "timeout", "requires"]);

export function refuseCallSettings(project: Project, { doc }: Declared): void {
  for (const tag of doc.tags.filter(({ name }) => CALL_SETTINGS.has(name))) {
    reportTag(project, doc, tag, misplacedTag(tag.name, "a constant", "on a function"));
  }
}

/** A constant reads as a function that takes nothing and returns it. */
export function constantSignature({ checker }: Project, { symbol }: Declared): Signature {
  const returnNode = typeNodeOf(symbol.valueDeclaration);
  const type = checker.getTypeOfSymbol(symbol);
  const returns = checker.getAwaitedType(type) ?? type;
  const writtenReturn = returns === type ? writtenAs(returnNode) : undefined;
  return { parameters: [], returns, writtenReturn, returnNode, declaration: undefined };
}

export function noInput({ at }: Declared): Input {
  return { shape: emptyObject(), parameters: [], placeOf: () => at };
}
