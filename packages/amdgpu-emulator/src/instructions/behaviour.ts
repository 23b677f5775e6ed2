/** What an instruction is turned into, and the ways to reach its operands. */
import {
  type AmdgpuTarget,
  Scalar,
  Special,
  type DecodedInstruction,
  type DecodedOperand,
  type MachineRegister,
} from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../fault.ts";
import { PRIVATE_APERTURE, SHARED_APERTURE } from "../machine/address-map.ts";
import { FIRST_AGPR_ROW } from "../machine/waits.ts";
import { DISCARDED, type Row, type Wave } from "../machine/wave.ts";

/** Does one instruction. All that can be known beforehand has been worked out. */
export type Behaviour = (wave: Wave) => void;

/** Makes the behaviour of an instruction. Gives `undefined` for one that it does not know. */
export type Builder = (instruction: DecodedInstruction, context: AmdgpuTarget) => Behaviour | undefined;

export type Table<Entry> = Readonly<Record<string, Entry | undefined>>;

export type ScalarReader = (wave: Wave) => number;
export type RowReader = (wave: Wave) => Row;

export const doNothing: Behaviour = () => undefined;

/** Builds a value when it is first asked for. */
export function lazily<Value>(build: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= build());
}

/** The first of these operands that the instruction has. */
export function operandOf({ operands }: DecodedInstruction, ...names: string[]): DecodedOperand {
  for (const name of names) {
    const operand = operands[name];
    if (operand) return operand;
  }
  throw notEmulated(`this instruction without its ${names[0]}`);
}

/** An operand with no modifiers. */
export function plain(value: DecodedOperand["value"], bits: number): DecodedOperand {
  return { value, bits, neg: false, abs: false, sext: false, opSel: false, opSelHi: false, negHi: false };
}

export function scalarOperand(bank: "sgpr" | "special", index: number, bits: number): DecodedOperand {
  return plain({ kind: "register", bank, index, dwords: bits / 32, half: undefined }, bits);
}

export function constantOperand(low: number): DecodedOperand {
  return plain({ kind: "constant", low, high: 0, isLiteral: true }, 32);
}

export function isVectorRegister(
  value: DecodedOperand["value"],
): value is MachineRegister & { bank: "vgpr" | "agpr" } {
  return value.kind === "register" && (value.bank === "vgpr" || value.bank === "agpr");
}

/** The index in `Wave.rows` of an operand's first register. */
export function rowOf({ value }: DecodedOperand): number {
  if (!isVectorRegister(value)) throw notEmulated("a scalar operand in this place");
  return value.bank === "agpr" ? FIRST_AGPR_ROW + value.index : value.index;
}

/** The index in `Wave.scalars` of an operand's first register. */
export function scalarOf({ value }: DecodedOperand): number {
  if (value.kind === "register" && value.bank === "sgpr") return value.index;
  if (value.kind === "register" && value.bank === "special" && value.index === Special.Null) return DISCARDED;
  throw notEmulated("this operand in place of an SGPR");
}

/** The low and the high dword of each. */
const FIXED_SPECIALS: Readonly<Record<number, readonly number[] | undefined>> = {
  [Special.Null]: [0, 0],
  [Special.SharedBase]: [0, SHARED_APERTURE],
  [Special.SharedLimit]: [-1, SHARED_APERTURE],
  [Special.PrivateBase]: [0, PRIVATE_APERTURE],
  [Special.PrivateLimit]: [-1, PRIVATE_APERTURE],
};

const CONDITIONS: Readonly<Record<number, ScalarReader | undefined>> = {
  [Special.Scc]: (wave) => wave.scc,
  [Special.Vccz]: (wave) => Number(wave.isEmptyMask(Scalar.Vcc)),
  [Special.Execz]: (wave) => Number(wave.isEmptyMask(Scalar.Exec)),
};

function fixed(value: number): ScalarReader {
  return () => value;
}

export const readZero = fixed(0);

/** Reads one dword of an operand that is the same for all lanes. An absent operand is zero. */
export function scalarReader(operand: DecodedOperand | undefined, dword = 0): ScalarReader {
  if (!operand) return readZero;
  const { value } = operand;
  if (value.kind === "constant") return fixed((dword === 0 ? value.low : value.high) | 0);
  if (value.bank === "special") {
    const condition = CONDITIONS[value.index];
    if (condition) return dword === 0 ? condition : readZero;
    const dwords = FIXED_SPECIALS[value.index];
    if (dwords) return fixed(dwords[dword]);
  }
  const index = scalarOf(operand) + dword;
  return (wave) => wave.scalars[index];
}

/** Reads one dword of any operand for each lane. `spare` is used for one that is not a vector register. */
export function rowReader(operand: DecodedOperand | undefined, dword: number, spare: Row): RowReader {
  if (operand && isVectorRegister(operand.value)) {
    const row = rowOf(operand) + dword;
    return (wave) => wave.rows[row];
  }
  const read = scalarReader(operand, dword);
  return (wave) => spare.fill(read(wave));
}

/** The 16 bits that a scalar instruction may hold. */
export function immediate({ fields }: DecodedInstruction): number {
  return fields.simm16 ?? 0;
}
