// An ES module reaches CommonJS and JSON through `createRequire`, which esbuild does not follow. Left alone, such a
// module would build and then fail for want of node_modules.

const CREATE = String.raw`(?:[\w$]+\.)?createRequire[\w$]*\(\s*import\.meta\.(?:url|filename)\s*\)`;
const LITERAL_CALL = String.raw`(?=\(\s*(?:"[^"\n]+"|'[^'\n]+')\s*\))`;
const DECLARATION = new RegExp(
  String.raw`(?<!\bexport\s+)\b(const|let|var)(\s+)([\w$]+)(\s*=\s*${CREATE})(?!\s*[(.])`,
  "g",
);

/** Turns each such call with a literal argument into a plain `require`, keeping lines, and columns where it can. */
export function withPlainRequires(source: string): string {
  if (!source.includes("createRequire") || /\bexport\s*\{[^}]*\brequire\b/.test(source)) return source;
  const callees = [CREATE];
  const unshadowed = source.replace(
    DECLARATION,
    (whole, keyword: string, space: string, name: string, rest: string) => {
      // Without its declaration `require` is the bundle's own, which was made from the same URL.
      if (name === "require") return `${keyword}${space}$equire${rest}`;
      callees.push(name.replaceAll("$", "\\$"));
      return whole;
    },
  );
  const call = new RegExp(String.raw`(?<![\w$.])(?:${callees.join("|")})${LITERAL_CALL}`, "g");
  return unshadowed.replace(call, (callee) => `require${callee.slice("require".length).replace(/\S/g, " ")}`);
}
