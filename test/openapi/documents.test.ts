import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { newProject } from "../cli/project.ts";
import { buildFile } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { bodyOf, compile, documentOf, integer, json, multipart, object, recordingApi, ref, string } from "./support.ts";

const operation = (operationId, more = {}) => ({ get: { operationId, ...more } });
const returning = (schema) => documentOf({ "/a": operation("a", { responses: { 200: json(schema) } }) });
const toolNames = ({ endpoints }) => endpoints.map(({ operation }) => operation.toolName);

const PETS = documentOf({
  "/pets": operation("pets/list", { tags: ["pets"] }),
  "/pets/{id}": operation("pets/get", { tags: ["pets"] }),
  "/pets/{id}/photos": operation("photos/list", { tags: ["photos"] }),
});

/** Runs the command on the first of the files. */
async function generate(files, flags = []) {
  const project = newProject(files);
  const result = await project.command(["openapi", Object.keys(files)[0], ...flags]);
  return { ...result, project, source: existsSync(project.path("api.ts")) ? project.read("api.ts") : undefined };
}

describe("names", () => {
  test("a missing, slashed, long or repeated id gives a legal name that no other tool has", async () => {
    const long = "x".repeat(64);
    const ids = [undefined, "a/b c", "a_b_c", `${long}1`, `${long}2`, "same", "same", "delete", "名前", "2fa"];
    const module = await compile(documentOf(Object.fromEntries(ids.map((id, at) => [`/p${at}/{id}`, operation(id)]))));
    expect(toolNames(module)).toEqual([
      ...["get_p0_id", "a_b_c_2", "a_b_c", long, `${long.slice(2)}_2`],
      ...["same", "same_2", "delete", "get_p8_id", "2fa"],
    ]);
    expect(module.source).toMatch(/function deleteOperation\(.*function call2fa\(/s);
  });

  test("a tag in any script is a toolset", async () => {
    const { source } = await compile(documentOf({ "/a": operation("a", { tags: ["Über uns", "注文", ".NET / C"] }) }));
    expect(source).toContain("@toolset Über_uns 注文 NET_C\n");
  });

  test("a schema named like a built-in type does not hide it", async () => {
    const { source } = await compile({
      ...returning(ref("promise")),
      components: { schemas: { promise: object({ a: string }) } },
    });
    expect(source).toContain("Promise<PromiseModel>");
  });
});

describe("the command", () => {
  test("the values of a string keep their spelling where YAML reads numbers", async () => {
    const { source } = await generate({
      "api.yaml": `{openapi: 3.0.3, paths: {/a: {get: {parameters: [
        {name: v, in: query, schema: {type: string, enum: [1.0, 1.10, 007, new], default: 1.0}},
        {name: n, in: query, schema: {type: number, enum: [1.50, !!int 2]}}]}}}}`,
    });
    expect(source).toMatch(/@default "1.0".*v\?: "1.0" \| "1.10" \| "007" \| "new";.*n\?: 1.5 \| 2;/s);
  });

  test.each([
    [
      ["--include", "pets"],
      ["pets_list", "pets_get"],
    ],
    [
      ["--include", "*list"],
      ["pets_list", "photos_list"],
    ],
    [
      ["--include", "/pets/*", "photos"],
      ["pets_get", "photos_list"],
    ],
    [["--include", "/pets/**", "--exclude", "pets_get", "--exclude", "/pets/{id}/photos"], ["pets_list"]],
  ])("%j", async (flags, names) => {
    const { source } = await generate({ "api.json": PETS }, flags);
    expect([...source.matchAll(/@tool (\w+)/g)].map(([, name]) => name)).toEqual(names);
  });

  test("a glob that matches nothing is refused", async () => {
    const { code, stderr, source } = await generate({ "api.json": PETS }, ["--exclude", "admin"]);
    expect([code, stderr, source]).toEqual([
      1,
      "error: --exclude admin matches no operation id, tag or path.\n",
      undefined,
    ]);
  });

  test("a document after the globs is told to come first", async () => {
    const { project } = await generate({ "api.json": PETS });
    const { code, stderr } = await project.command(["openapi", "--include", "pets", "photos", "api.json"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--include takes every word after it as a glob")]);
  });

  test("names the settings, with their prefix", async () => {
    const { stdout, source } = await generate({ "api.json": PETS }, ["--env-prefix", "SHOP"]);
    expect(stdout).toContain("Wrote 3 tools to api.ts\n  Settings: SHOP_BASE_URL (required), SHOP_TOKEN\n");
    expect(source).toContain("export function configureShop(");
  });

  test("the same document gives the same file, however it was saved", async () => {
    const text = JSON.stringify(PETS, null, 2);
    const yaml = `openapi: 3.0\ninfo: {title: Test, version: 1}\nx-shared: &pets {tags: [pets]}\npaths:
  /pets: {get: {<<: *pets, operationId: pets/list}}
  /pets/{id}: {get: {<<: *pets, operationId: pets/get}}
  /pets/{id}/photos: {get: {operationId: photos/list, tags: [photos]}}`;
    const { source } = await generate({ "api.json": text });
    for (const saved of [`\ufeff${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le"), yaml]) {
      expect((await generate({ "other name.txt": saved })).source).toBe(source);
    }
  });

  test("overwrites its own file, and no file that was edited", async () => {
    const { project, source } = await generate({ "api.json": PETS });
    project.write({ "api.ts": source.replaceAll("\n", "\r\n") });
    expect((await project.command(["openapi", "api.json", "--include", "photos"])).code).toBe(0);
    expect(project.read("api.ts")).not.toContain("petsList");
    for (const text of [source.replace("petsList", "mine"), `// Mine\n${source}`, "export const mine = 1;"]) {
      const { code, stderr } = await project.write({ "api.ts": text }).command(["openapi", "api.json"]);
      expect([code, stderr.includes("api.ts has been edited"), project.read("api.ts")]).toEqual([1, true, text]);
    }
  });

  test("an operation that cannot be expressed is named, and the rest are written", async () => {
    const paths = {
      "/a": operation("fine"),
      "/b": operation("digest", { security: [{ digest: [] }] }),
      "/c": operation("styled", { parameters: [{ name: "x", in: "header", style: "deepObject" }] }),
      "/d": operation("nameless", { parameters: [{ in: "query" }] }),
      "/e": { post: { operationId: "mixed", requestBody: { content: { "multipart/mixed": {} } } } },
      "@host/f": operation("hosted"),
    };
    const components = { securitySchemes: { digest: { type: "http", scheme: "digest" } } };
    const { code, stdout, stderr } = await generate({ "api.json": documentOf(paths, { components }) });
    expect([code, stdout.includes("Wrote 1 tool ")]).toEqual([0, true]);
    expect(stderr.trimEnd().split("\n")).toEqual([
      'left out: digest (GET /b): it needs the security scheme "digest", which is of a kind nbmcp cannot send (digest)',
      'left out: styled (GET /c): "x" has the style "deepObject", which a header cannot have',
      'left out: nameless (GET /d): api.json#/paths/~1d/get/parameters/0 needs a "name", and an "in" of path, query, header or cookie',
      "left out: mixed (POST /e): its body is multipart/mixed, and only multipart/form-data has named parts",
      "left out: hosted (GET @host/f): its path does not begin with a slash",
    ]);
  });

  const schemaAt = "#/paths/~1a/get/responses/200/content/application~1json/schema";
  test.each([
    ["a:\n  b: [1\nc: 2", "doc:3:1: is neither JSON nor YAML"],
    ['{\n"openapi": "3.0.0"\n"paths": {}}', "doc:3:1: is neither JSON nor YAML"],
    ["<!doctype html>", "doc: is HTML or XML"],
    ["", "doc: is no OpenAPI document"],
    [{ openapi: "4.0.0" }, 'doc#/openapi: the version is "4.0.0"'],
    [documentOf([]), "doc#/paths: must be an object"],
    [documentOf({}), "doc#/paths: has no operation to write"],
    [documentOf({ "/a": { get: "x" } }), "doc#/paths/~1a/get: must be an object"],
    [returning(ref("Gone")), `doc${schemaAt}/$ref: nothing is at "#/components/schemas/Gone"`],
    [
      returning({ $ref: "gone.yaml" }),
      `doc${schemaAt}/$ref: refers to gone.yaml: cannot be read: there is no such file`,
    ],
    [documentOf({ "/a": { $ref: "#/paths/~1a" } }), "doc#/paths/~1a/$ref: this reference leads back to itself"],
    [{ swagger: "2.0", definitions: { A: { $ref: "#/definitions/B" } } }, "doc#/definitions/A/$ref: nothing is at"],
  ])("a broken document gives its place: %j", async (doc, message) => {
    const { code, stderr, source } = await generate({ doc });
    expect(stderr).toContain(`error: ${message}`);
    expect([code, source]).toEqual([1, undefined]);
  });

  test("aliases that multiply do not make the module grow without bounds", async () => {
    const levels = Array.from(
      { length: 40 },
      (_, at) => `x-${at + 1}: &s${at + 1} {properties: {a: *s${at}, b: *s${at}}}`,
    );
    const paths = "paths: {/a: {get: {responses: {200: {content: {application/json: {schema: *s40}}}}}}}";
    const { source } = await generate({
      doc: ["openapi: 3.0.0", "x-0: &s0 {type: string}", ...levels, paths].join("\n"),
    });
    expect(source.length).toBeLessThan(5e6);
  });
});

describe("references", () => {
  const parts = {
    "spec/api.yaml": `openapi: 3.1.0\npaths:\n  /pets: {$ref: "paths/pets é.yaml"}`,
    "spec/paths/pets é.yaml": `get:
  operationId: list
  description: {$ref: ../list.md}
  x-sample: {$ref: ../../nowhere.json}
  parameters: [{$ref: "../shared.json#/limit"}]
  responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: ../Pet.yaml}}}}}}`,
    "spec/list.md": "Lists pets.",
    "spec/shared.json": {
      limit: { name: "limit", in: "query", schema: integer },
      Owner: object({ pet: { $ref: "Pet.yaml" } }),
    },
    "spec/Pet.yaml": "properties: {friend: {$ref: '#'}, owner: {$ref: 'shared.json#/Owner'}}",
  };

  test("a document in several files is one, and its types are named after them", async () => {
    const { source, stderr } = await generate(parts);
    expect(stderr).toBe("");
    expect(source).toMatch(/Lists pets\..*limit\?: Int;.*Promise<Pet\[\]>/s);
    expect(source).toContain(
      "interface Owner {\n  pet?: Pet;\n}\n\nexport interface Pet {\n  friend?: Pet;\n  owner?: Owner;\n}",
    );
  });

  test("a discriminator's mapping may name files", async () => {
    const { source } = await generate({
      "api.json": returning({ $ref: "Pet.json" }),
      "Pet.json": {
        ...object({ kind: string }),
        discriminator: { propertyName: "kind", mapping: { cat: "Cat.json" } },
      },
      "Cat.json": { allOf: [{ $ref: "Pet.json" }, object({ lives: integer })] },
    });
    expect(source).toMatch(
      /interface Cat {\n {2}kind\?: string;\n {2}lives.*names the kind: cat\..*type Pet = Cat \| {/s,
    );
  });

  test("a fault in another file gives that file and its pointer", async () => {
    const { stderr } = await generate({
      ...parts,
      "spec/Pet.yaml": "properties: {owner: {$ref: 'shared.json#/Gone'}}",
    });
    expect(stderr).toContain('spec/Pet.yaml#/properties/owner/$ref: nothing is at "shared.json#/Gone"');
  });

  test("a file that is hidden, or outside the document's folder, is read only if the user allows it", async () => {
    const files = (reference) => ({
      "spec/api.json": returning({ $ref: reference }),
      "other/a.json": integer,
      "spec/.a.json": integer,
    });
    expect((await generate(files(".a.json"))).stderr).toContain("allow it with --allow-ref spec");
    const { project, stderr } = await generate(files("../other/a.json"));
    expect(stderr).toContain("refers to other/a.json. If you trust that, allow it with --allow-ref other");
    expect((await project.command(["openapi", "spec/api.json", "--allow-ref", "other"])).code).toBe(0);
    rmSync(project.path("api.ts"));
    project.write(files("link.json")).link("spec/link.json", project.path("other/a.json"));
    expect((await project.command(["openapi", "spec/api.json"])).stderr).toContain("--allow-ref");
  });

  test("a URL is fetched only if the user allows it, through redirects too", async () => {
    const [host, other] = await Promise.all([recordingApi(), recordingApi()]);
    const files = { "api.json": returning({ $ref: `${host.origin}/schemas/Pet.json` }) };
    expect((await generate(files)).stderr).toContain(`allow it with --allow-ref ${host.origin}`);
    expect((await generate(files, ["--allow-ref", `${host.origin}/schema`])).code).toBe(1);
    expect(host.requests).toEqual([]);

    host.respond(200, object({ name: string }));
    expect((await generate(files, ["--allow-ref", host.origin])).source).toContain("export interface Pet {");
    host.respond(302, "", { location: other.origin });
    expect((await generate(files, ["--allow-ref", host.origin])).stderr).toContain("which is not allowed");
    expect(other.requests).toEqual([]);
  });

  test("a relative server resolves against the document's URL, whose query stays out of the module", async () => {
    const host = await recordingApi();
    host.respond(200, { ...PETS, servers: [{ url: "../v2" }] });
    const project = newProject();
    await project.command(["openapi", `${host.origin}/docs/specs/api.json?token=hidden-word`]);
    expect(project.read("api.ts")).toContain(`server: "${host.origin}/docs/v2"`);
    expect(project.read("api.ts")).not.toContain("hidden-word");
  });
});

test("Swagger 2.0 is upgraded, and its arrays default to commas", async () => {
  const api = await recordingApi();
  const list = (name, location, collectionFormat?) => ({
    name,
    in: location,
    type: "array",
    items: string,
    collectionFormat,
  });
  const { file } = await compile({
    swagger: "2.0",
    host: api.origin.slice("http://".length),
    basePath: "/v2",
    schemes: ["http"],
    paths: {
      "/a": operation("lists", {
        parameters: [undefined, "multi", "ssv", "tsv", "pipes"].map((format) => list(format ?? "csv", "query", format)),
      }),
      "/b": {
        post: {
          operationId: "form",
          consumes: ["application/x-www-form-urlencoded"],
          parameters: [list("a", "formData"), list("b", "formData", "multi")],
        },
      },
      "/c": { post: { operationId: "file", parameters: [{ name: "f", in: "formData", type: "file" }] } },
      "/d": {
        post: { operationId: "json", parameters: [{ name: "it", in: "body", schema: { $ref: "#/definitions/It" } }] },
      },
    },
    definitions: { It: object({ a: { type: "string", "x-nullable": true } }) },
  });
  const client = connectStdio(await buildFile(file));
  const two = ["x", "y"];
  await client.call("lists", { csv: two, multi: two, ssv: two, tsv: two, pipes: two });
  await client.call("form", { body: { a: two, b: two } });
  await client.call("file", { body: { f: "aGk=" } });
  await client.call("json", { body: { a: null } });
  expect(api.requests.map((request) => [request.url, bodyOf(request)])).toEqual([
    ["/v2/a?csv=x,y&multi=x&multi=y&ssv=x%20y&tsv=x%09y&pipes=x%7Cy", ""],
    ["/v2/b", "a=x,y&b=x&b=y"],
    ["/v2/c", multipart('"f"; filename="f"\nContent-Type: application/octet-stream\n\nhi')],
    ["/v2/d", '{"a":null}'],
  ]);
});
