import { literal } from "./module.ts";

/** Text that is known at build time, or one of two such texts, or an expression that gives text. */
type Piece = { text: string } | { test: string; yes: string; no: string } | { code: string };

/** Writes the statements that append to the variable `out`, with as few concatenations as there can be. */
export class Appender {
  private readonly statements: string[] = [];
  private pieces: Piece[] = [];
  private declared: boolean;

  /** `out` is either a parameter that holds the text so far, or a variable to be declared. */
  constructor(start: "given" | "empty" = "given") {
    this.declared = start === "given";
  }

  text(text: string): this {
    const last = this.pieces.at(-1);
    if (last && "text" in last) last.text += text;
    else if (last && "test" in last) Object.assign(last, { yes: last.yes + text, no: last.no + text });
    else this.pieces.push({ text });
    return this;
  }

  either(test: string, yes: string, no: string): this {
    const last = this.pieces.at(-1);
    const before = last && "text" in last ? last.text : "";
    if (before) this.pieces.pop();
    this.pieces.push({ test, yes: before + yes, no: before + no });
    return this;
  }

  code(code: string): this {
    this.pieces.push({ code });
    return this;
  }

  /** Lets another writer append. `call` is given the code for the text so far. */
  through(call: (out: string) => string): this {
    this.assign(call(this.takeSum()));
    return this;
  }

  statement(statement: string): this {
    // `out` must be declared outside any block.
    if (this.pieces.length > 0 || (!this.declared && statement.includes("{"))) this.assign(this.takeSum());
    this.statements.push(statement);
    return this;
  }

  /** All statements, the last of which returns the text, or what `wrap` makes of it. */
  finish(wrap = (text: string): string => text): string {
    return [...this.statements, `return ${wrap(this.takeSum())};`].join("\n");
  }

  private assign(code: string): void {
    this.statements.push(`${this.declared ? "" : "let "}out = ${code};`);
    this.declared = true;
  }

  /** The expression for the pieces since the last statement. */
  takeSum(): string {
    const terms = this.pieces.map((piece) => {
      if ("text" in piece) return literal(piece.text);
      return "code" in piece ? piece.code : `(${piece.test} ? ${literal(piece.yes)} : ${literal(piece.no)})`;
    });
    this.pieces = [];
    return [...(this.declared ? ["out"] : []), ...terms].join(" + ") || '""';
  }
}
