import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { devOf, newProject, Project } from "../cli/project.ts";
import { BLOCKS } from "../examples/tutorial-steps.ts";
import { ROOT, scratchFolder } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { buildsAndStandsAlone, SLOW, shell } from "./support.ts";

const env = { NBMCP: "" };
const project = new Project(newProject({ "todo/.keep": "" }).path("todo"));

beforeAll(async () => {
  const folder = scratchFolder();
  await shell('npm pack --pack-destination "$FOLDER"', ROOT, { env: { FOLDER: folder } });
  env.NBMCP = join(folder, readdirSync(folder)[0]);
}, SLOW);

test("the tutorial works word for word, and so does each command of the installed binary", {
  timeout: SLOW,
}, async () => {
  let printed = "";
  for (const { language, file, text } of BLOCKS) {
    if (file) project.write({ [file]: text });
    if (language === "sh")
      printed = await shell(text, project.folder, { env, input: "y\n", code: text.includes("# exits with 1") ? 1 : 0 });
    if (language === "text") for (const line of text.trim().split("\n")) expect(printed).toContain(line);
  }

  const client = connectStdio(
    ...devOf(project.path("tools.ts"), [], { binary: project.path("node_modules/.bin/nbmcp") }),
  );
  await client.greet("2025-11-25");
  project.write({
    "tools.ts": `${project.read("tools.ts")}\n/** @tool */\nexport const added = (): string => "new";\n`,
  });
  await client.find(({ method }) => method === "notifications/tools/list_changed");
  expect(await client.text("added")).toBe("new");
  client.close();
  expect(await client.server.exited).toBe(0);
});

test("installed from a tarball, it builds a server that needs no node_modules", { timeout: SLOW }, () =>
  buildsAndStandsAlone(project),
);
