/**
 * From bytes to a machine instruction. The encodings whose fixed bits match are tried, those with the
 * most fixed bits first, and one is taken only if encoding its operands gives the same bytes again.
 */
import { DWORD_BYTES } from "../mir/registers.ts";
import { SDWA_MASK_IS_SGPR, tryBuild } from "./build.ts";
import { inlineConstant, LITERAL_CODE, literalConstant } from "./constants.ts";
import {
  DWORD_BITS,
  extract,
  place,
  type Encoding,
  type EncodingTable,
  type Field,
  type Layout,
  type Isa,
} from "./encodings.ts";
import { withoutDisabledSources } from "./exports.ts";
import { Code } from "./format.ts";
import { imageWidths } from "./images.ts";
import { Scalar, Special, type MachineInstruction, type MachineOperand } from "./model.ts";
import { registerWithCode } from "./registers.ts";

/** The longest instruction is an image's with three dwords of addresses. */
const MOST_DWORDS = 5;
/** `sc0` and `sc1` of a buffer instruction. */
const SCOPE_BITS = 0xc000;

/** The bits of each dword that belong to no field, and how many of them there are. */
interface FixedBits {
  readonly masks: readonly number[];
  readonly count: number;
}

/** The encodings whose first dword has these fixed bits, by their value. */
interface Group {
  readonly mask: number;
  readonly byValue: Map<number, Encoding[]>;
}

export class Decoder {
  private readonly isa: Isa;
  private readonly fixed = new Map<Layout, FixedBits>();
  private readonly groups: readonly Group[];

  constructor(table: EncodingTable) {
    this.isa = table.isa;
    const groups = new Map<number, Group>();
    for (const encoding of table.distinct()) {
      const mask = this.fixedBits(encoding).masks[0];
      const group = groups.get(mask) ?? { mask, byValue: new Map<number, Encoding[]>() };
      const value = encoding.base[0] & mask;
      group.byValue.set(value, [...(group.byValue.get(value) ?? []), encoding]);
      groups.set(mask, group);
    }
    this.groups = [...groups.values()];
  }

  decode(bytes: Uint8Array, offset: number): MachineInstruction | undefined {
    const words = wordsAt(bytes, offset);
    return this.exactly(words) ?? this.writeBackWithScope(words);
  }

  /** On gfx90a `buffer_wbl2` has no scope, but llc writes it with the bits that later CPUs have for one. */
  private writeBackWithScope(words: readonly number[]): MachineInstruction | undefined {
    const plain = words.map((word, at) => (at === 0 ? word & ~SCOPE_BITS : word) >>> 0);
    const isWriteBack = this.matching(plain).some(({ operation }) => operation === "BUFFER_WBL2");
    return isWriteBack ? this.exactly(plain) : undefined;
  }

  private exactly(words: readonly number[]): MachineInstruction | undefined {
    let fallback: MachineInstruction | undefined;
    for (const encoding of this.matching(words)) {
      const instruction = readInstruction(encoding, words, this.isa);
      if (instruction && !namesAbsence(instruction, encoding) && !lacksData(encoding)) return instruction;
      fallback ??= instruction;
    }
    return fallback;
  }

  private matching(words: readonly number[]): Encoding[] {
    const found: Encoding[] = [];
    for (const { mask, byValue } of this.groups) {
      const candidates = byValue.get(words[0] & mask);
      if (!candidates) continue;
      for (const encoding of candidates) {
        const { masks } = this.fixedBits(encoding);
        const { base } = encoding;
        if (base.length <= words.length && masks.every((fixed, at) => ((words[at] ^ base[at]) & fixed) === 0))
          found.push(encoding);
      }
    }
    // Halves of registers say more exactly what an instruction writes.
    const namesHalves = ({ key }: Encoding): number => Number(key.includes("_t16"));
    return found.sort(
      (a, b) => namesHalves(b) - namesHalves(a) || this.fixedBits(b).count - this.fixedBits(a).count,
    );
  }

  private fixedBits({ layout, base }: Encoding): FixedBits {
    let fixed = this.fixed.get(layout);
    if (fixed?.masks.length === base.length) return fixed;
    const used = base.map(() => 0);
    for (const field of layout.fields) place(used, field, field.placed);
    const masks = used.map((bits) => ~bits);
    fixed = { masks, count: masks.reduce((count, mask) => count + bitCount(mask), 0) };
    this.fixed.set(layout, fixed);
    return fixed;
  }
}

function bitCount(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function wordsAt(bytes: Uint8Array, offset: number): number[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const length = offset < 0 ? 0 : Math.min(MOST_DWORDS, Math.floor((bytes.length - offset) / DWORD_BYTES));
  return Array.from({ length }, (_, at) => view.getUint32(offset + at * DWORD_BYTES, true));
}

/** An image instruction without a result has the same bits as one whose result is `v0`. */
function lacksData({ layout }: Encoding): boolean {
  return layout.form === "IMAGE" && !layout.fields.some(({ name }) => name === "vdata" || name === "vdst");
}

/** The form without a register is encoded as `null`, or as `exec_hi` in `saddr`, so that form is better. */
function namesAbsence({ operands }: MachineInstruction, { layout }: Encoding): boolean {
  return operands.some((operand, at) => {
    if (typeof operand !== "object" || operand.kind !== "register") return false;
    if (operand.bank === "special") return operand.index === Special.Null;
    return layout.fields[at].name === "saddr" && operand.index === Scalar.Exec + 1;
  });
}

function readInstruction(
  encoding: Encoding,
  words: readonly number[],
  isa: Isa,
): MachineInstruction | undefined {
  const { base, layout } = encoding;
  const bits = base.map((word, at) => word ^ words[at]);
  const literal = words.at(base.length) ?? 0;
  const read = layout.fields.map((field) => readOperand(codeIn(bits, field, layout), field, literal, isa));
  if (read.some((operand, index) => operand === undefined && layout.fields[index].kind !== "unused"))
    return undefined;
  const operands =
    layout.form === "IMAGE"
      ? widened(encoding, read, isa)
      : layout.form === "EXP"
        ? withoutDisabledSources(read)
        : read;
  const built = operands && tryBuild(encoding, operands, isa);
  return typeof built === "object" && built.words.every((word, at) => word === words[at]) ? built : undefined;
}

function codeIn(bits: readonly number[], field: Field, { fields }: Layout): number {
  const code = extract(bits, field);
  // A pair's second result has no lowest bit: it is the opposite of the first's.
  return field.name === "vdstY" ? code | (~extract(bits, fields[0]) & 1) : code;
}

function readOperand(code: number, field: Field, literal: number, isa: Isa): MachineOperand {
  switch (field.kind) {
    case "unused":
      return undefined;
    case "literal":
      return literalConstant(literal, field.type);
    case "sdwa-mask":
      return registerWithCode(code & SDWA_MASK_IS_SGPR ? code ^ SDWA_MASK_IS_SGPR : Scalar.Vcc, field, isa);
    case "register":
      return registerWithCode(code, field, isa);
    case "source": {
      const index = code & Code.Index;
      const register = registerWithCode(code, field, isa);
      return (
        register ??
        (index === LITERAL_CODE ? literalConstant(literal, field.type) : inlineConstant(index, field.type))
      );
    }
    case "signed": {
      const spare = Math.clz32(field.placed) % DWORD_BITS;
      return (code << spare) >> spare;
    }
    default:
      return code;
  }
}

function widened(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  isa: Isa,
): MachineOperand[] | undefined {
  const widths = imageWidths(encoding, operands, isa);
  return (
    widths &&
    operands.map((operand, index) =>
      typeof operand === "object" && operand.kind === "register"
        ? { ...operand, dwords: widths[index] }
        : operand,
    )
  );
}
