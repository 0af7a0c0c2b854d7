// The code of each tool, resource and prompt: the members of an `OperationSpec` of the runtime.

import type { Item, Json, JsonObject, Parameter, Prompt, Resource, Shape, Tool } from "../../model.ts";
import { encoderCode } from "../bfast/index.ts";
import { argumentsOf } from "../listing.ts";
import type { AcceptMode } from "../values/index.ts";
import { literal, member } from "../values/module.ts";
import { AddedArguments } from "./added-arguments.ts";
import type { Imports } from "./imports.ts";
import { SchemaWiring } from "./schemas.ts";
import type { UserModule } from "./user-module.ts";
import { type Compilers, membersCode } from "./wiring.ts";

export function contextCode(imports: Imports): string {
  return `${imports.runtime("createContext")}(call, forms)`;
}

export class Operations {
  private readonly compilers: Compilers;
  private readonly imports: Imports;
  private readonly user: UserModule;
  private readonly schemas: SchemaWiring;

  constructor(compilers: Compilers, imports: Imports, user: UserModule) {
    this.compilers = compilers;
    this.imports = imports;
    this.user = user;
    this.schemas = new SchemaWiring(compilers, imports, user);
  }

  tool(tool: Tool, inputSchema: Json | undefined): string {
    const { hints, task, result } = tool;
    this.labelResult(tool);
    const mirrored = mirroredArguments(inputSchema, []);
    const data = {
      task,
      defersTask: tool.defersTask,
      isRepeatable: (task && (hints.idempotent || hints.readOnly)) || undefined,
      isGenerator: result.kind === "stream" || result.kind === "bfastStream" || undefined,
    };
    const mode = hints.destructive ? "destructiveArguments" : "arguments";
    const check = mirrored.length > 0 ? `${this.imports.runtime("mirroring")}(${literal(mirrored)})` : undefined;
    const added = new AddedArguments(this.compilers.values, this.imports, tool);
    const code = { mirrored: check, paging: added.paging() };
    return this.spec(tool, mode, data, (invoke) => this.runTool(tool, invoke, added), code, added);
  }

  resource(resource: Resource): string {
    this.labelResult(resource);
    const present = `${this.imports.runtime("orNotFound")}(${this.presentResource(resource)})`;
    const takesContext = resource.parameters?.some(({ kind }) => kind === "context") || undefined;
    return this.spec(
      resource,
      "arguments",
      { description: resource.description, cacheMs: resource.cacheMs, takesContext },
      (invoke) => this.returning(invoke, present),
    );
  }

  prompt(prompt: Prompt): string {
    const { description, template } = prompt;
    const variables = argumentsOf(prompt).map(({ name }) => name);
    const data = { description, template: template && { text: template.text, variables } };
    const fill = template && `(input) => ${this.imports.runtime("fillTemplate")}(${literal(template.pieces)}, input)`;
    return this.spec(prompt, "arguments", data, (invoke) =>
      this.returning(fill ?? invoke, this.imports.runtime("presentPrompt")),
    );
  }

  private labelResult({ name, result }: Tool | Resource): void {
    const shape = "shape" in result ? result.shape : "chunk" in result ? result.chunk : undefined;
    if (shape) this.compilers.values.graph.names.label(shape, [name]);
  }

  private spec(
    item: Item,
    mode: AcceptMode,
    data: Record<string, unknown>,
    run: (invoke: string) => string,
    code: Record<string, string | undefined> = {},
    added = new AddedArguments(this.compilers.values, this.imports),
  ): string {
    const { concurrency, timeoutMs, scopes, requires } = item;
    this.compilers.values.graph.names.label(item.input, [item.name]);
    const { accept, revive } = this.compilers.reader(item.input, mode);
    const settings = {
      concurrency: concurrency === "io" ? undefined : concurrency,
      timeoutMs,
      scopes: scopes.length > 0 ? scopes : undefined,
      requires: requires.length > 0 ? requires : undefined,
    };
    const own = added.removedFrom("json");
    const running = this.compilers.values.needsParsing(item.input)
      ? this.schemas.operation(
          item.input,
          run(this.invoke(item, `${this.imports.runtime("parsedInput")}(call)`)),
          added,
        )
      : { execute: run(this.invoke(item, revive ? `${revive}(${own ?? "json"})` : own)) };
    return membersCode({ ...settings, ...data }, { ...code, accept: added.accept(accept), ...running }).join(",\n");
  }

  /** `input` is code for what the function gets, if that is not the accepted JSON. */
  private invoke(item: Item, input: string | undefined): string {
    const { parameters } = item;
    const exported = this.user.read(item);
    if (parameters === undefined) return `() => ${exported}`;
    const called = `${exported}(${parameters.map((parameter) => this.argument(parameter)).join(", ")})`;
    return input ? `(json, call) => { const input = ${input}; return ${called}; }` : `(input, call) => ${called}`;
  }

  private argument(parameter: Parameter): string {
    if (parameter.kind === "context") return contextCode(this.imports);
    if (parameter.kind === "arguments") {
      return parameter.hasDefault ? "Object.keys(input).length > 0 ? input : undefined" : "input";
    }
    const name = literal(parameter.name);
    return parameter.name in Object.prototype
      ? `${this.imports.runtime("own")}(input, ${name})`
      : member("input", parameter.name);
  }

  private runTool({ name, result }: Tool, invoke: string, added: AddedArguments): string {
    const { imports } = this;
    const { values } = this.compilers;
    switch (result.kind) {
      case "stream": {
        const serialize =
          added.selector() ?? values.tolerant(result.chunk, result, name, (shape) => values.serializer(shape));
        return `${imports.runtime("generating")}(${invoke}, ${serialize}, ${imports.runtime("collectJson")})`;
      }
      case "bfastStream": {
        const serialize = values.tolerant(
          result.chunk,
          result,
          name,
          (shape) =>
            `(value) => ${imports.runtime("serializeBfastChunk")}(value, ${this.encoder(shape, result.compress)})`,
        );
        const collect = `(chunks) => ${imports.runtime("presentBfastChunks")}(${literal(name)}, chunks, ${result.compress})`;
        return `${imports.runtime("generating")}(${invoke}, ${serialize}, ${collect})`;
      }
      case "bfast": {
        const present = (shape: Shape): string =>
          `(value) => ${imports.runtime("presentBfastTool")}(${literal(name)}, value, ${this.encoder(shape, result.compress)})`;
        return this.returning(invoke, values.tolerant(result.shape, result, name, present));
      }
      default:
        return this.returning(invoke, added.selector() ?? values.presenter(result, name));
    }
  }

  private presentResource({ name, result, mimeType }: Resource): string {
    const { imports } = this;
    const { values } = this.compilers;
    const type = mimeType === undefined ? "undefined" : literal(mimeType);
    switch (result.kind) {
      case "bfast": {
        const encode = values.tolerant(result.shape, {}, name, (shape) => this.encoder(shape, result.compress));
        return `${imports.runtime("presentBfastResource")}(${encode})`;
      }
      case "json": {
        const serialize = values.tolerant(result.shape, {}, name, (shape) => values.escapingSerializer(shape));
        return `${imports.runtime("jsonResource")}(${serialize}, ${type})`;
      }
      default:
        return `${imports.runtime(`${result.kind}Resource`)}(${type})`;
    }
  }

  private returning(invoke: string, present: string): string {
    return `${this.imports.runtime("returning")}(${invoke}, ${present})`;
  }

  private encoder(shape: Shape, compress: boolean): string {
    return encoderCode(this.compilers.values, shape, compress);
  }
}

/** Read from the advertised schema, since that is where clients find them, `@schema` included. */
function mirroredArguments(schema: Json | undefined, path: string[]): { name: string; path: string[] }[] {
  const { properties, "x-mcp-header": name } = (schema ?? {}) as JsonObject;
  if (typeof name === "string") return [{ name, path }];
  return Object.entries(properties ?? {}).flatMap(([key, property]) => mirroredArguments(property, [...path, key]));
}
