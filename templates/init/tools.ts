// Each export with a tool tag in its JSDoc is a tool. Its types are its schema, and its JSDoc is what the model reads.

/**
 * Greet someone by name.
 * @tool
 * @readOnly
 * @param name Who to greet
 * @param language The language of the greeting
 */
export function greet(name: string, language: "en" | "es" | "fr" = "en"): string {
  const hello = { en: "Hello", es: "Hola", fr: "Bonjour" }[language];
  return `${hello}, ${name}!`;
}
