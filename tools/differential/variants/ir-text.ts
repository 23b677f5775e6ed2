/** Patterns for the text of an instruction, and a way to write more instructions around it. */

export const SCALAR = String.raw`(?:i\d+|half|bfloat|float|double|ptr(?: addrspace\(\d+\))?)`;
/** A scalar or a vector. */
export const TYPE = String.raw`(?:<\d+ x ${SCALAR}>|\b${SCALAR})`;
/** An operand, unless it is a constant expression. */
export const VALUE = String.raw`(?:[%@]"[^"]*"|<[^<>]*>|splat \([^()]*\)|[%@]?[\w.$+-]+)(?=,| to |\)|$)`;

export function elementOf(type: string): string {
  return /^<\d+ x (.*)>$/.exec(type)?.[1] ?? type;
}

export function withElement(type: string, element: string): string {
  return type.startsWith("<") ? type.replace(/ x .*/, ` x ${element}>`) : element;
}

/** Of an integer, or of each in a vector. */
export function widthOf(type: string): number {
  return Number(elementOf(type).slice(1));
}

export function splat(type: string, value: string | number): string {
  return type.startsWith("<") ? `splat (${elementOf(type)} ${value})` : String(value);
}

/** What takes the place of one line. */
export class Expansion {
  readonly lines: string[] = [];

  constructor(readonly lineNumber: number) {}

  /** Adds an instruction, and gives the name of its result. */
  op(text: string): string {
    const name = `%variant.${this.lineNumber}.${this.lines.length}`;
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  /** Whether any of some conditions holds, for each element of a type. */
  either(type: string, conditions: readonly string[]): string {
    return conditions.reduce((one, other) => this.op(`or ${withElement(type, "i1")} ${one}, ${other}`));
  }
}
