/** Writes the statements of one function: finds operands among the values in scope, and makes those that are missing. */
import type { Random } from "../testing/random.ts";
import { constant, floatText, splat } from "./constants.ts";
import type { Feature } from "./features.ts";
import { ARENA_BYTES, INPUT_BYTES, OWN_BYTES } from "./launch.ts";
import { Spread, type Statement, type Value, type Variable } from "./program.ts";
import { I1, I32, integersLike, isNumber, mangled, type NumberType, type Type } from "./types.ts";

export interface Parameter {
  readonly type: Type;
  readonly attribute: "" | "inreg" | "zeroext" | "signext";
}

export interface Signature {
  /** All have the same type, so that an indirect call can choose among them. */
  readonly names: readonly string[];
  readonly convention: "" | "fastcc";
  readonly parameters: readonly Parameter[];
  readonly result: Type;
  readonly hasSret: boolean;
  readonly hasByval: boolean;
  readonly hasInputInreg: boolean;
}

/** What the functions of one program share. */
export class Context {
  readonly declarations = new Set<string>();
  /** Those that are finished, which later functions may call. */
  readonly callees: Signature[] = [];
  #names = 0;
  #slot = ARENA_BYTES;

  constructor(
    readonly random: Random,
    readonly features: ReadonlySet<Feature>,
    readonly palette: readonly Type[],
  ) {}

  fresh(): number {
    return this.#names++;
  }

  /** An offset in a work-item's output. A very long program comes round to the first again. */
  slot(bytes: number, alignment: number): number {
    const next = Math.ceil(this.#slot / alignment) * alignment;
    const offset = next + bytes > OWN_BYTES ? ARENA_BYTES : next;
    this.#slot = offset + bytes;
    return offset;
  }
}

interface Draft {
  readonly lines: string[];
  readonly operands: Value[];
  spread: number;
  hasEffect: boolean;
  reads?: Statement["reads"];
  writes?: Statement["writes"];
}

/** Makes a value of a type from others, without raising the spread beyond the builder's limit. */
export type Source = (builder: Builder, type: Type) => string;

/** Deeper than this, a missing operand is a constant. */
const MAX_NESTING = 4;
/** The input is made in pieces of this many bytes. */
const INPUT_STRIDE = 8;
/** Stands for every NaN where bits can be seen, as a NaN's sign and payload are left open. */
const IN_PLACE_OF_NAN = 1.75;

export class Builder {
  readonly random: Random;
  /** The values that may be used here. */
  scope: Value[] = [];
  statements: Statement[] = [];
  /** The widest spread that an operand may have. */
  limit: number = Spread.divergent;
  readonly used = new Set<string>();
  readonly #drafts: Draft[] = [];

  constructor(
    readonly context: Context,
    readonly signature: Signature | undefined,
    private readonly source: Source,
  ) {
    this.random = context.random;
  }

  get #draft(): Draft {
    return this.#drafts[this.#drafts.length - 1];
  }

  /** Gathers what `write` writes. With a type, it gives the name of the result. Statements for its operands come first. */
  draft(type: Type | undefined, write: () => string | undefined): Statement {
    this.#drafts.push({ lines: [], operands: [], spread: Spread.uniform, hasEffect: false });
    const name = write();
    const { spread, ...statement } = this.#draft;
    this.#drafts.pop();
    return type && name !== undefined ? { ...statement, result: { name, type, spread } } : statement;
  }

  /** A statement without a result. */
  action(write: () => void): Statement {
    return this.draft(undefined, () => {
      write();
      return undefined;
    });
  }

  add(statement: Statement): void {
    this.statements.push(statement);
    if (statement.result) this.scope.push(statement.result);
  }

  /** Adds a statement that makes a value, and uses the value. */
  made(type: Type, write: () => string): string {
    const statement = this.draft(type, write);
    this.add(statement);
    return this.use(statement.result as Value);
  }

  within<Result>(limit: number, work: () => Result): Result {
    const outer = this.limit;
    this.limit = Math.min(limit, outer);
    const result = work();
    this.limit = outer;
    return result;
  }

  use(value: Value): string {
    this.used.add(value.name);
    this.#draft.operands.push(value);
    this.spreads(value.spread);
    return value.name;
  }

  spreads(spread: number): void {
    this.#draft.spread = Math.max(this.#draft.spread, spread);
  }

  /** A value in scope that passes the test, and is often one that nothing has used yet. */
  find(test: (type: Type) => boolean): Value | undefined {
    const fitting = this.scope.filter(({ type, spread }) => spread <= this.limit && test(type));
    const unused = fitting.filter(({ name }) => !this.used.has(name));
    const choices = unused.length > 0 && !this.random.oneIn(4) ? unused : fitting;
    return choices.length > 0 ? this.random.pick(choices) : undefined;
  }

  /** A value that is seldom a constant. */
  value(type: Type): string {
    const found = this.find(({ text }) => text === type.text);
    if (found && !this.random.oneIn(type.text === I1.text ? 2 : 8)) return this.use(found);
    if (this.#drafts.length > MAX_NESTING) return constant(this.random, type);
    return this.made(type, () => this.source(this, type));
  }

  /** A value that is often a constant. */
  operand(type: Type): string {
    return this.random.oneIn(3) ? constant(this.random, type) : this.value(type);
  }

  typeWhere<Wanted extends Type>(test: (type: Type) => type is Wanted): Wanted | undefined {
    const fitting = this.context.palette.filter(test);
    return fitting.length > 0 ? this.random.pick(fitting) : undefined;
  }

  numberType(): NumberType {
    return this.typeWhere(isNumber) ?? I32;
  }

  newName(): string {
    return `%v${this.context.fresh()}`;
  }

  /** Writes an instruction, and gives the name of its result. */
  op(text: string): string {
    const name = this.newName();
    this.#draft.lines.push(`${name} = ${text}`);
    return name;
  }

  /** Writes an instruction without a result. */
  line(text: string): void {
    this.#draft.lines.push(text);
  }

  /** Starts a block inside the statement. The last such block goes on with the statements that follow. */
  label(name: string): void {
    this.line(`${name.slice(1)}:`);
  }

  /** Marks the statement as one that must stay, though nothing may use its result. */
  hasEffect(): void {
    this.#draft.hasEffect = true;
  }

  /** Adds a statement whose result is the variable's value. */
  read(variable: Variable): void {
    this.add(this.draft(variable.type, () => this.readInPlace(variable)));
  }

  readInPlace(variable: Variable): string {
    const name = this.newName();
    this.#draft.reads = [variable, name];
    this.spreads(variable.spread);
    return name;
  }

  write(variable: Variable, name: string): void {
    this.#draft.writes = [variable, name];
    this.hasEffect();
  }

  /** The text of a call. The name lacks `llvm.`, and each argument is a type's text and a value. */
  intrinsic(result: string, name: string, ...args: (readonly [string, string | number])[]): string {
    this.context.declarations.add(
      `declare ${result} @llvm.${name}(${args.map(([type]) => type).join(", ")})`,
    );
    return `call ${result} @llvm.${name}(${args.map((each) => each.join(" ")).join(", ")})`;
  }

  /** Calls an intrinsic whose arguments all have the type of its result. */
  simple(name: string, type: NumberType, ...args: string[]): string {
    return this.op(
      this.intrinsic(
        type.text,
        `${name}.${mangled(type)}`,
        ...args.map((each) => [type.text, each] as const),
      ),
    );
  }

  compare(predicate: string, type: NumberType, a: string, b: string): string {
    return this.op(`${type.kind === "float" ? "fcmp" : "icmp"} ${predicate} ${type.text} ${a}, ${b}`);
  }

  /** Element by element. */
  select(condition: string, type: NumberType, a: string, b: string): string {
    return this.op(`select ${integersLike(type, 1).text} ${condition}, ${type.text} ${a}, ${type.text} ${b}`);
  }

  /** The value with each NaN replaced, so that all of its bits are defined. */
  settled(type: NumberType, value: string, replacement = IN_PLACE_OF_NAN): string {
    if (type.kind !== "float") return value;
    return this.select(
      this.compare("uno", type, value, value),
      type,
      splat(type, floatText(replacement)),
      value,
    );
  }

  /** An i32 from 0 to `count - 1`. */
  index(count: number): string {
    if (this.random.oneIn(3)) return String(this.random.below(count));
    const isPower = Number.isInteger(Math.log2(count));
    if (!isPower && this.context.features.has("division"))
      return this.op(`urem i32 ${this.value(I32)}, ${count}`);
    return this.op(`and i32 ${this.value(I32)}, ${2 ** Math.floor(Math.log2(count)) - 1}`);
  }

  /** An address in the input with room for any value, which differs by work-item if the limit allows. */
  inputAddress(alignment: number): string {
    const offset = this.random.below(INPUT_BYTES / 4 / alignment) * alignment;
    const start = this.op(`getelementptr inbounds i8, ptr addrspace(1) %in, i32 ${offset}`);
    if (this.limit < Spread.divergent) return start;
    this.spreads(Spread.divergent);
    return this.op(
      `getelementptr inbounds [${Math.max(alignment, INPUT_STRIDE)} x i8], ptr addrspace(1) ${start}, i32 %item`,
    );
  }
}
