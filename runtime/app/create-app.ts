import { messageOf } from "../execute/errors.ts";
import { runStartHooks, StartError } from "../execute/lifecycle.ts";
import type { Program } from "../execute/program.ts";
import { App } from "./app.ts";
import { checkFlags, type Flag, setTooLate, variableOf } from "./flags.ts";
import type { Platform } from "./platform.ts";
import type { Plugin } from "./plugin.ts";
import { inSetupOrder, Services } from "./services.ts";
import { flagsOf } from "./settings.ts";

/**
 * Loads the user's module, sets up the plugins, in whatever order they are given, and runs the `@onStart` hooks.
 * Requests are taken after `app.lifecycle.open()`.
 */
export async function createApp(program: Program, plugins: Plugin[], platform: Platform): Promise<App> {
  // Settings are read only now, since the module may have put some into the environment, as dotenv does.
  const handlers = await program.load().catch((error) => explainFailedLoad(program, platform, error));
  const flags = flagsOf(plugins);
  checkFlags(flags, program.absentFlags, platform);
  const configuration = await program.configure(platform.variables, platform.ownValues);
  const services = new Services();
  const app = new App(program, handlers, platform, services);
  try {
    for (const plugin of inSetupOrder(plugins.filter(({ isActive }) => isActive?.(app) ?? true))) {
      await services.during(plugin, () => plugin.setup(app));
    }
    app.compose();
    if (handlers.onStart.length > 0) {
      const warnOfChanges = watchSettings(flags, platform);
      await runStartHooks(handlers, configuration);
      warnOfChanges();
    }
  } catch (error) {
    await app.lifecycle.release();
    throw error;
  }
  return app;
}

/** A module that reads a declared variable as it loads may well fail for the lack of it, and not say so. */
async function explainFailedLoad(program: Program, platform: Platform, error: unknown): Promise<never> {
  try {
    await program.configure(platform.variables, platform.ownValues);
  } catch (unfit) {
    if (!(unfit instanceof StartError)) throw error;
    // It may also have failed before it could set them, so its error is told too, less any value.
    const own = program.commandLine?.options.map(({ property }) => property) ?? [];
    const inEnvironment = [...program.variables.map(([name]) => name), ...own].map(
      (name) => platform.variables[name] ?? "",
    );
    const values = [...inEnvironment, ...(platform.ownValues?.values() ?? [])].flat().map(String).filter(Boolean);
    const message = values.reduce((text, value) => text.replaceAll(value, "***"), messageOf(error));
    throw new StartError(`${unfit.message}\nThe module also failed as it loaded: ${message}`, unfit.exitCode);
  }
  throw error;
}

/** Returns the function that names the settings which have changed since, and so count for nothing. */
function watchSettings(flags: Flag[], platform: Platform): () => void {
  const names = flags.filter(({ name }) => !platform.given.has(name)).map(({ name }) => variableOf(name));
  const read = names.map((name) => platform.variables[name]);
  return () => {
    const changed = names.filter((name, index) => platform.variables[name] !== read[index]);
    if (changed.length > 0) platform.notice(setTooLate(changed, "by an @onStart function"));
  };
}
