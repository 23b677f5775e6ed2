/**
 * Carries out the directives of one statement of inline assembly, and leaves labels, data, alignments and instructions.
 * Symbols and labels belong to their statement, so its size never depends on another.
 */
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { evaluate, foldExpressions } from "./expressions.ts";
import { foldSwizzles } from "./swizzles.ts";

export type Item = { readonly line: number } & (
  | { readonly kind: "label" | "instruction"; readonly text: string }
  | { readonly kind: "data"; readonly words: readonly number[] }
  | { readonly kind: "alignment"; readonly bytes: number }
);

interface Repeat {
  readonly start: number;
  left: number;
}

/** Far longer than any instruction. */
const LONGEST_LINE = 2000;
/** For the lines and the dwords that repeating adds. */
const MOST_REPEATED = 1 << 18;
const COMMENT = /\/\*[^]*?(?:\*\/|$)|(?:;|\/\/)[^\n]*/g;
const LABEL = /^\s*([\w.$]+)\s*:(?!:)/;
const ASSIGNMENT = /^\s*(?:\.(?:set|equ)\s+([A-Za-z_.$][\w.$]*)\s*,|([A-Za-z_.$][\w.$]*)\s*=(?!=))(.*)/s;
const DIRECTIVE = /^\s*(\.\w+)(.*)/s;
const OPENING = /^\.(?:if\w*|rept?|irpc?)$/;
const DATA_DWORDS = new Map([
  [".long", 1],
  [".int", 1],
  [".4byte", 1],
  [".quad", 2],
  [".8byte", 2],
]);
const ALIGNMENTS = [".p2align", ".balign", ".align"];
/** That of a kernel, and of the code after the prologue that loads its arguments. */
const LARGEST_ALIGNMENT = 256;

export function expandDirectives(text: string): Item[] {
  return new Expander(text.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, " "))).run();
}

class Expander {
  private readonly lines: readonly string[];
  private readonly items: Item[] = [];
  private readonly symbols = new Map<string, bigint>();
  /** The open `.rept`s and `.if`s, the innermost last. */
  private readonly open: (Repeat | "if")[] = [];
  /** The number of the line in hand, which is also the index of the next. */
  private line = 0;
  private room: number;

  constructor(text: string) {
    this.lines = text.split("\n");
    this.room = this.lines.length + MOST_REPEATED;
  }

  run(): Item[] {
    while (this.line < this.lines.length) this.statement(this.nextLine());
    if (this.open.length > 0) throw this.invalid("an .if or a .rept is never ended");
    return this.items;
  }

  private nextLine(): string {
    const text = this.lines[this.line++];
    this.spend(1);
    if (text.length > LONGEST_LINE)
      throw this.unsupported(`a line of assembly may have at most ${LONGEST_LINE} characters`);
    return text;
  }

  private statement(whole: string): void {
    const { items, line, symbols } = this;
    let text = whole;
    for (let label = LABEL.exec(text); label; label = LABEL.exec(text)) {
      items.push({ kind: "label", text: label[1], line });
      text = text.slice(label[0].length).padStart(text.length);
    }
    const assignment = ASSIGNMENT.exec(text);
    const directive = DIRECTIVE.exec(text);
    if (assignment) symbols.set(assignment[1] || assignment[2], this.value(assignment[3]));
    else if (directive) this.directive(directive[1].toLowerCase(), directive[2]);
    else if (text.trim() !== "")
      items.push({ kind: "instruction", text: foldSwizzles(foldExpressions(text, symbols)), line });
  }

  private directive(name: string, rest: string): void {
    const dwords = DATA_DWORDS.get(name);
    if (dwords)
      this.data(
        rest.split(",").map((each) => this.value(each)),
        dwords,
      );
    else if (name === ".fill") this.fill(rest);
    else if (name === ".rept" || name === ".rep") this.startRepeat(Number(this.value(rest)));
    else if (name === ".endr") this.endRepeat();
    else if (name === ".if") this.chooseBranch(rest);
    else if ([".else", ".elseif", ".endif"].includes(name)) {
      if (this.open.pop() !== "if") throw this.invalid(`${name} has no .if`);
      if (name !== ".endif") this.skipTo([".endif"]);
    } else if (ALIGNMENTS.includes(name)) this.align(name, rest);
    else throw this.unsupported(`the directive '${name}' in inline assembly`);
  }

  private align(name: string, rest: string): void {
    if (rest.includes(",")) throw this.unsupported(`${name} with a filler or a limit in inline assembly`);
    const amount = Number(this.value(rest));
    const bytes = name === ".p2align" ? 2 ** amount : amount || 1;
    if (bytes > LARGEST_ALIGNMENT)
      throw this.unsupported(`inline assembly may align to at most ${LARGEST_ALIGNMENT} bytes`);
    if (amount < 0 || !Number.isInteger(Math.log2(bytes)))
      throw this.invalid("an alignment must be a power of two");
    this.spend(bytes >> 2);
    this.items.push({ kind: "alignment", bytes, line: this.line });
  }

  private data(values: readonly bigint[], dwords: number): void {
    this.spend(values.length * dwords);
    if (dwords === 1 && values.some((value) => value >= 2n ** 32n || value < -(2n ** 31n)))
      throw this.invalid("a value does not fit in four bytes");
    const words = values.flatMap((value) =>
      [value, value >> 32n].slice(0, dwords).map((part) => Number(BigInt.asUintN(32, part))),
    );
    this.items.push({ kind: "data", words, line: this.line });
  }

  private fill(rest: string): void {
    const [count, size = 1n, value = 0n] = rest.split(",").map((each) => this.value(each));
    const bytes = count * size;
    if (count < 0n || size < 0n || bytes % 4n !== 0n || (size !== 4n && value !== 0n))
      throw this.unsupported("a .fill of anything but whole dwords in inline assembly");
    this.spend(Number(bytes / 4n));
    const words = new Array<number>(Number(bytes / 4n)).fill(Number(BigInt.asUintN(32, value)));
    this.items.push({ kind: "data", words, line: this.line });
  }

  private startRepeat(count: number): void {
    if (count < 0) throw this.invalid("the count of a .rept is negative");
    if (count === 0) this.skipTo([".endr"]);
    else this.open.push({ start: this.line, left: count });
  }

  private endRepeat(): void {
    const repeat = this.open.at(-1);
    if (typeof repeat !== "object") throw this.invalid(".endr has no .rept");
    if (--repeat.left > 0) this.line = repeat.start;
    else this.open.pop();
  }

  private chooseBranch(first: string): void {
    for (let condition = first; this.value(condition) === 0n;) {
      const { name, rest } = this.skipTo([".elseif", ".else", ".endif"]);
      if (name === ".endif") return;
      if (name === ".else") break;
      condition = rest;
    }
    this.open.push("if");
  }

  /** Passes the next of these directives that is not nested in another. */
  private skipTo(names: readonly string[]): { name: string; rest: string } {
    for (let depth = 0; this.line < this.lines.length;) {
      const [, written = "", rest = ""] = DIRECTIVE.exec(this.nextLine()) ?? [];
      const name = written.toLowerCase();
      if (depth === 0 && names.includes(name)) return { name, rest };
      if (OPENING.test(name)) depth++;
      else if (name === ".endif" || name === ".endr") depth--;
    }
    throw this.invalid("an .if or a .rept is never ended");
  }

  private value(text: string): bigint {
    const value = evaluate(text, this.symbols);
    if (value !== undefined) return value;
    throw this.unsupported(`'${text.trim()}' has no value that is known within this inline assembly`);
  }

  private spend(amount: number): void {
    this.room -= amount;
    if (this.room < 0)
      throw this.unsupported(`inline assembly may repeat at most ${MOST_REPEATED} lines or dwords`);
  }

  private invalid(message: string): Error {
    return invalid({ message, location: { line: this.line } });
  }

  private unsupported(message: string): Error {
    return unsupported({ message: printable(message), location: { line: this.line } });
  }
}
