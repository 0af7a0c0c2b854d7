/** A short, stable digest that tells texts apart. It is no defence against forgery. */
export function hash(text: string): string {
  let high = 0x811c9dc5;
  let low = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul((low ^ (low >>> 15)) + unit, 0x85ebca6b) ^ high;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
