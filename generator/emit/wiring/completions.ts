import type { Completer, Item, Model, Shape, Types } from "../../model.ts";
import { argumentsOf } from "../listing.ts";
import { membersOf, resolve } from "../schema/shapes.ts";
import { literal } from "../values/module.ts";
import type { Imports } from "./imports.ts";
import { contextCode } from "./operations.ts";
import type { UserModule } from "./user-module.ts";
import { objectCode } from "./wiring.ts";

export function hasCompletions({ prompts, resources }: Model): boolean {
  return prompts.length > 0 || resources.some(({ template }) => template);
}

/** One operation for each prompt and resource, keyed as `completion/complete` names it. */
export function completions(model: Model, imports: Imports, user: UserModule): { key: string; spec: string }[] {
  if (!hasCompletions(model)) return [];
  const complete = (kind: Completer["item"]["kind"], target: string, item: Item) => {
    const completers = model.completers.filter((each) => each.item.kind === kind && each.item.name === item.name);
    const cases = argumentsOf(item).flatMap(({ name, shape }) => {
      const completer = completers.find(({ argument }) => argument === name);
      const code = completer ? callCompleter(completer, imports, user) : listChoices(shape, model.types, imports);
      return code === undefined ? [] : `argument === ${literal(name)} ? ${code} : `;
    });
    const invoke = `({ argument, value, others }, call) => ${cases.join("")}[]`;
    const spec = objectCode(
      { name: item.name, scopes: item.scopes.length > 0 ? item.scopes : undefined },
      {
        accept: imports.runtime("acceptAsIs"),
        execute: `${imports.runtime("returning")}(${invoke}, ${imports.runtime("presentCompletion")})`,
      },
    );
    return { key: literal(`ref/${kind} ${target}`), spec };
  };
  return [
    ...model.prompts.map((prompt) => complete("prompt", prompt.name, prompt)),
    ...model.resources.map((resource) => complete("resource", resource.uri, resource)),
  ];
}

function callCompleter(completer: Completer, imports: Imports, user: UserModule): string {
  const given = completer.parameters.map((kind) =>
    kind === "context" ? contextCode(imports) : kind === "value" ? "value" : "others",
  );
  return `${user.read(completer)}(${given.join(", ")})`;
}

function listChoices(shape: Shape, types: Types, imports: Imports): string | undefined {
  const choices = membersOf(shape, types)
    .map((member) => resolve(member, types))
    .flatMap((member) =>
      member.kind === "literal" ? String(member.value) : member.kind === "boolean" ? ["true", "false"] : [],
    );
  return choices.length > 0 ? `${imports.runtime("startingWith")}(value, ${literal(choices)})` : undefined;
}
