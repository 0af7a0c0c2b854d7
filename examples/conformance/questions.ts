import type { Context, Elicited, Int } from "nbmcp";

function report(answer: Elicited<object>): string {
  return answer.action === "accept" ? `accept: ${JSON.stringify(answer.content)}` : answer.action;
}

/**
 * Asks the client's model.
 * @tool
 */
export async function test_sampling(prompt: string, ctx: Context): Promise<string> {
  return (await ctx.sample(prompt)).text;
}

/**
 * Asks for an account.
 * @tool
 */
export async function test_elicitation(message: string, ctx: Context): Promise<string> {
  return report(await ctx.elicit<{ username: string; email: string }>(message));
}

interface Profile {
  /** @default "John Doe" */
  name?: string;
  /** @default 30 */
  age?: Int;
  /** @default 95.5 */
  score?: number;
  /** @default "active" */
  status?: "active" | "inactive" | "pending";
  /** @default true */
  verified?: boolean;
}

/**
 * Shows a form whose fields have defaults.
 * @tool
 */
export async function test_elicitation_sep1034_defaults(ctx: Context): Promise<string> {
  return report(await ctx.elicit<Profile>("Check your profile."));
}

type Plain = "option1" | "option2";

interface Choices {
  untitledSingle: Plain;
  /** @schema { "type": "string", "oneOf": [{ "const": "value1", "title": "One" }, { "const": "value2", "title": "Two" }] } */
  titledSingle: string;
  /** @schema { "type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"] } */
  legacyEnum: string;
  untitledMulti: Plain[];
  /**
   * @schema {
   *   "type": "array",
   *   "items": { "anyOf": [{ "const": "value1", "title": "One" }, { "const": "value2", "title": "Two" }] }
   * }
   */
  titledMulti: string[];
}

/**
 * Shows a form with every kind of choice.
 * @tool
 */
export async function test_elicitation_sep1330_enums(ctx: Context): Promise<string> {
  return report(await ctx.elicit<Choices>("Choose."));
}

/**
 * Needs a client that can sample.
 * @tool
 * @requires sampling
 */
export function test_missing_capability(ctx: Context): Promise<string> {
  return test_sampling("Say hello.", ctx);
}

/**
 * Asks for a name.
 * @tool
 */
export async function test_input_required_result_elicitation(ctx: Context): Promise<string> {
  return report(await ctx.elicit<{ name: string }>("What is your name?", { key: "user_name" }));
}

/**
 * Asks for a name.
 * @tool
 */
export function test_streaming_elicitation(ctx: Context): Promise<string> {
  return test_input_required_result_elicitation(ctx);
}

/**
 * Asks the client's model one question.
 * @tool
 */
export function test_input_required_result_sampling(ctx: Context): Promise<string> {
  return test_sampling("What is the capital of France?", ctx);
}

/**
 * Asks for the client's roots.
 * @tool
 */
export async function test_input_required_result_list_roots(ctx: Context): Promise<string> {
  return `Roots: ${(await ctx.roots()).map(({ uri }) => uri).join(", ")}`;
}

/**
 * Asks whether to go on.
 * @tool
 */
export async function test_input_required_result_request_state(ctx: Context): Promise<string> {
  return report(await ctx.elicit<{ ok: boolean }>("Go on?"));
}

/**
 * Asks whether to go on.
 * @tool
 */
export function test_input_required_result_tampered_state(ctx: Context): Promise<string> {
  return test_input_required_result_request_state(ctx);
}

/**
 * Asks three questions at once.
 * @tool
 */
export async function test_input_required_result_multiple_inputs(ctx: Context): Promise<string> {
  const answers = await Promise.all([
    test_input_required_result_elicitation(ctx),
    test_input_required_result_sampling(ctx),
    test_input_required_result_list_roots(ctx),
  ]);
  return answers.join("\n");
}

/**
 * Asks two questions, one after the other.
 * @tool
 */
export async function test_input_required_result_multi_round(ctx: Context): Promise<string> {
  const name = await ctx.elicit<{ name: string }>("What is your name?");
  const color = await ctx.elicit<{ color: string }>("What is your favourite colour?");
  return `${report(name)}\n${report(color)}`;
}

/**
 * Asks the user if it can, and the model otherwise.
 * @tool
 */
export function test_input_required_result_capabilities(ctx: Context): Promise<string> {
  return ctx.can("elicitation")
    ? test_input_required_result_elicitation(ctx)
    : test_input_required_result_sampling(ctx);
}
