import { PNG } from "./media.ts";

/**
 * Some text.
 * @resource test://static-text
 */
export const static_text = "The text of a fixed resource.";

/**
 * An image.
 * @resource test://static-binary
 * @mimeType image/png
 */
export const static_binary: Uint8Array = Buffer.from(PNG, "base64");

/**
 * Text to subscribe to.
 * @resource test://watched-resource
 */
export const watched = "The text of a watched resource.";

/**
 * The record with this id.
 * @resource test://template/{id}/data
 */
export function record(id: string): { id: string; data: string } {
  return { id, data: `The data of ${id}.` };
}
