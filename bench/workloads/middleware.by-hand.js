import { count, list_rows, weather_async } from "./middleware.ts";

export { schemas } from "./tools.by-hand.js";

const counted = (name, run) => (args) => count({ name }, () => run(args));

export const TOOLS = {
  weather_async: counted("weather_async", weather_async),
  list_rows: counted("list_rows", list_rows),
};
export const RESOURCES = {};
export const PROMPTS = {};
