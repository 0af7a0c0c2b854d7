import type { Context, PromptMessage } from "nbmcp";
import { PNG } from "./media.ts";

/**
 * A prompt with no arguments.
 * @prompt
 */
export const test_simple_prompt = "Say hello.";

/**
 * A prompt with two arguments.
 * @prompt
 */
export const test_prompt_with_arguments = "Compare {arg1} with {arg2}.";

/** @complete test_prompt_with_arguments.arg1 */
export function completeCity(typed: string): string[] {
  return ["paris", "parma", "porto"].filter((city) => city.startsWith(typed));
}

/**
 * A prompt that holds a resource.
 * @prompt
 */
export function test_prompt_with_embedded_resource(resourceUri: string): PromptMessage[] {
  const resource = { uri: resourceUri, mimeType: "text/plain", text: "Embedded text." };
  return [
    { role: "user", content: { type: "resource", resource } },
    { role: "user", content: "Summarize that." },
  ];
}

/**
 * A prompt that holds an image.
 * @prompt
 */
export function test_prompt_with_image(): PromptMessage[] {
  return [
    { role: "user", content: { type: "image", data: PNG, mimeType: "image/png" } },
    { role: "user", content: "Describe that." },
  ];
}

/**
 * A prompt that first asks for its context.
 * @prompt
 */
export async function test_input_required_result_prompt(ctx: Context): Promise<string> {
  const answer = await ctx.elicit<{ context: string }>("What is this about?");
  return answer.action === "accept" ? `Help me with ${answer.content.context}.` : "Help me.";
}
