import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { newProject } from "../cli/project.ts";
import { ROOT, scratchFolder } from "../support/build.ts";
import { buildsAndStandsAlone, SLOW, shell } from "./support.ts";

test("installed from a Git URL, it builds a server that needs no node_modules", { timeout: SLOW }, async () => {
  // A repository of its own holds the files as they are now, even where the clone is shallow or on no branch.
  const repository = scratchFolder();
  const names = (await shell("git ls-files -z --cached --others --exclude-standard", ROOT)).split("\0");
  for (const name of names.filter((one) => one && existsSync(join(ROOT, one))))
    cpSync(join(ROOT, name), join(repository, name));
  const settings = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
  await shell(`git init -q && git add -A && git ${settings} commit -qm snapshot`, repository);
  const project = newProject({ "package.json": { type: "commonjs" } });
  await shell('npm install "$SOURCE"', project.folder, { env: { SOURCE: `git+${pathToFileURL(repository)}` } });
  await buildsAndStandsAlone(project);
});
