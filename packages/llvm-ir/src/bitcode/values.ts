/**
 * The numbered values: symbols, constants, and then the constants of one function. Constants may refer forwards, so a block of
 * them is spelled in dependence order, with an explicit stack.
 */
import { ruleOf } from "../check/instructions.ts";
import type { IrOpcode } from "../model/opcodes.ts";
import { readRange } from "./attributes.ts";
import type { BitRecord } from "./bitstream.ts";
import { damaged, entryOf, unknown, type TextBudget } from "./errors.ts";
import { binaryOpcode, castOpcode, comparisonOpcode, flagsOf, predicateOf } from "./operations.ts";
import { flagText, flagWords, quoted, words } from "./spelling.ts";
import { braced, scalarOf, type Type, type TypeTable } from "./types.ts";

export interface Value {
  readonly type: Type;
  readonly text: string;
  /** Whether the text may have an `@name` in it. */
  readonly namesGlobal: boolean;
}

export function typed({ type, text }: Value): string {
  return `${type.text} ${text}`;
}

const Code = {
  setType: 1,
  null: 2,
  undef: 3,
  integer: 4,
  wideInteger: 5,
  float: 6,
  aggregate: 7,
  string: 8,
  terminatedString: 9,
  binary: 10,
  cast: 11,
  oldGep: 12,
  select: 13,
  extractElement: 14,
  insertElement: 15,
  compare: 17,
  inboundsGep: 20,
  data: 22,
  indexedGep: 24,
  poison: 26,
  localEquivalent: 27,
  noCfi: 29,
  assembly: 30,
  rangedGep: 31,
  gep: 32,
} as const;
const ASSEMBLY_FLAGS = words("sideeffect alignstack inteldialect unwind");

export class ValueTable {
  readonly values: (Value | undefined)[] = [];
  /** What the constant that is being spelled needs first. */
  private missing: number[] = [];

  constructor(
    private readonly types: TypeTable,
    private readonly budget: TextBudget,
  ) {}

  at(id: number): Value {
    return entryOf(this.values, id, "value");
  }

  addConstants(records: readonly BitRecord[]): void {
    const { values } = this;
    const waiting = new Map<number, { record: BitRecord; type: Type; isVisited: boolean }>();
    let type: Type = { kind: "integer", text: "i32", size: 32, members: [] };
    for (const record of records) {
      if (record.code === Code.setType) type = this.types.at(record.next());
      else {
        const value = this.attempt(record, type);
        if (!value) waiting.set(values.length, { record, type, isVisited: false });
        values.push(value);
      }
    }
    const stack = [...waiting.keys()].reverse();
    for (let id = stack.pop(); id !== undefined; id = stack.pop()) {
      if (values[id]) continue;
      const constant = waiting.get(id);
      if (!constant) throw damaged(`there is no constant ${id}`);
      if ((values[id] = this.attempt(constant.record, constant.type))) continue;
      if (constant.isVisited) throw damaged("a constant contains itself");
      constant.isVisited = true;
      for (const each of [id, ...this.missing]) stack.push(each);
    }
  }

  /** Gives nothing if some operands are `missing`. */
  private attempt(record: BitRecord, type: Type): Value | undefined {
    if (this.missing.length > 0) this.missing = [];
    record.position = 0;
    const text = this.budget.spend(this.spell(record, type));
    return this.missing.length > 0 ? undefined : { type, text, namesGlobal: text.includes("@") };
  }

  private operand(id: number): string {
    const value = this.values[id];
    if (!value) this.missing.push(id);
    return value ? typed(value) : "";
  }

  /** An operand whose type comes before it. */
  private pair(record: BitRecord): string {
    record.next();
    return this.operand(record.next());
  }

  private spell(record: BitRecord, type: Type): string {
    switch (record.code) {
      case Code.null:
        return zeroOf(type);
      case Code.undef:
        return "undef";
      case Code.poison:
        return "poison";
      case Code.integer:
        if (isSmall(record, type)) return String(record.nextSmallSigned());
        return splat(type, integerText(scalarOf(type), record.nextSigned()));
      case Code.wideInteger:
        return splat(type, String(record.nextWide(record.left, integerWidth(scalarOf(type)))));
      case Code.float:
        return splat(type, floatText(scalarOf(type), record));
      case Code.aggregate:
        return bracketed(
          type,
          this.budget.list(record.take(), (id) => this.operand(id)),
        );
      case Code.string:
        return `c${quoted(record.take())}`;
      case Code.terminatedString:
        return `c${quoted([...record.take(), 0])}`;
      case Code.data: {
        const element = entryOf(type.members, 0, "member");
        const next = (): string =>
          element.kind === "float" ? floatText(element, record) : integerText(element, record.nextBig());
        return bracketed(type, record.repeat(() => `${element.text} ${next()}`).join(", "));
      }
      case Code.assembly: {
        record.next();
        const flags = flagWords(ASSEMBLY_FLAGS, record.next());
        return `asm${flags} ${quoted(record.take(record.next()))}, ${quoted(record.take(record.next()))}`;
      }
      case Code.localEquivalent:
      case Code.noCfi:
        record.next();
        return `${record.code === Code.noCfi ? "no_cfi" : "dso_local_equivalent"} ${this.at(record.next()).text}`;
      default:
        return this.expression(record, type);
    }
  }

  private expression(record: BitRecord, type: Type): string {
    const next = (): string => this.operand(record.next());
    switch (record.code) {
      case Code.binary: {
        const code = record.next();
        const operands = `${next()}, ${next()}`;
        return `${flagged(binaryOpcode(code, scalarOf(type).kind === "float"), record.optional())} (${operands})`;
      }
      case Code.cast: {
        const name = castOpcode(record.next());
        record.next();
        const id = record.next();
        const source = this.values[id];
        // A cast between typed pointers is gone once they are opaque.
        return source?.type.text === type.text
          ? source.text
          : `${name} (${this.operand(id)} to ${type.text})`;
      }
      case Code.select:
        return `select (${next()}, ${next()}, ${next()})`;
      case Code.extractElement:
        return `extractelement (${this.pair(record)}, ${this.pair(record)})`;
      case Code.insertElement:
        return `insertelement (${next()}, ${next()}, ${this.pair(record)})`;
      case Code.compare: {
        const operands = `${this.pair(record)}, ${next()}`;
        const code = record.next();
        return `${comparisonOpcode(code)} ${predicateOf(code)} (${operands})`;
      }
      case Code.oldGep:
      case Code.inboundsGep:
      case Code.indexedGep:
      case Code.rangedGep:
      case Code.gep:
        return this.address(record);
      default:
        throw unknown(`the constant code ${record.code}`);
    }
  }

  private address(record: BitRecord): string {
    const { code } = record;
    const element = this.types.at(record.next());
    let flags = code === Code.oldGep ? 0 : code === Code.inboundsGep ? 1 : record.next();
    if (code === Code.indexedGep) flags &= 1;
    const range = code === Code.rangedGep ? ` inrange(${readRange(record, record.next())})` : "";
    const operands = record.repeat(() => this.pair(record));
    return `${flagged("getelementptr", flags)}${range} (${element.text}, ${this.budget.list(operands, String)})`;
  }
}

/** Most integers need no `bigint`. A stored 1 is minus zero, which stands for the least 64-bit number. */
function isSmall({ operands }: BitRecord, { kind, size }: Type): boolean {
  return kind === "integer" && size >= 32 && operands[0] < 2 ** 31 && operands[0] !== 1;
}

function flagged(opcode: IrOpcode, bits: number): string {
  return opcode + flagText(flagsOf(bits, ruleOf(opcode).flags));
}

function zeroOf(type: Type): string {
  if (type.kind === "integer") return integerText(type, 0n);
  if (type.text === "float" || type.text === "double") return "0.000000e+00";
  return type.kind === "pointer" ? "null" : type.text === "token" ? "none" : "zeroinitializer";
}

function splat(type: Type, text: string): string {
  return type.kind === "vector" ? `splat (${scalarOf(type).text} ${text})` : text;
}

function bracketed(type: Type, list: string): string {
  if (type.kind === "struct") return braced(list, type.size !== 0);
  return type.kind === "vector" ? `<${list}>` : `[${list}]`;
}

function integerWidth(type: Type): number {
  if (type.kind !== "integer") throw damaged("an integer constant has another type");
  return type.size;
}

function integerText(type: Type, value: bigint): string {
  return String(integerWidth(type) === 1 ? value !== 0n : BigInt.asIntN(type.size, value));
}

function hex(value: bigint, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

function floatText({ text }: Type, record: BitRecord): string {
  const bits = record.nextBig();
  if (text === "half" || text === "bfloat") return `0x${text === "half" ? "H" : "R"}${hex(bits, 4)}`;
  if (text === "float" || text === "double") return `0x${hex(text === "float" ? widened(bits) : bits, 16)}`;
  if (text === "x86_fp80") return `0xK${hex(bits, 16)}${hex(record.nextBig(), 4)}`;
  return `0x${text === "fp128" ? "L" : "M"}${hex(bits, 16)}${hex(record.nextBig(), 16)}`;
}

const SCRATCH = new DataView(new ArrayBuffer(8));

/** Text spells a float as the double of the same value. A NaN is widened by hand, since the engine may quieten it. */
function widened(bits: bigint): bigint {
  SCRATCH.setUint32(0, Number(bits));
  const value = SCRATCH.getFloat32(0);
  if (Number.isNaN(value)) return ((bits >> 31n) << 63n) | (0x7ffn << 52n) | ((bits & 0x7fffffn) << 29n);
  SCRATCH.setFloat64(0, value);
  return SCRATCH.getBigUint64(0);
}
