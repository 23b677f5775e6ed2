/** What the hardware passes ask about an opcode, worked out once for each target. */
import {
  immediateAt,
  NO_OPERAND,
  perTarget,
  type AmdgpuOpcode,
  type AmdgpuTarget,
  type OperandName,
  type Trait,
} from "@wavesmith/amdgpu-machine";
import { RegisterFlag, type Instruction, type Operand } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** The bits of an instruction's `kind`. */
export const Kind = {
  Valu: 1 << 0,
  Salu: 1 << 1,
  Smem: 1 << 2,
  /** Buffer, image, flat, global and scratch instructions. */
  Vmem: 1 << 3,
  /** Flat, global and scratch instructions. */
  Flat: 1 << 4,
  Image: 1 << 5,
  Ds: 1 << 6,
  Export: 1 << 7,
  /** Loads a pixel's parameter, or one word of LDS, into a VGPR. */
  LdsDirect: 1 << 8,
  /** Copies from memory to LDS, or back, without passing through a VGPR. */
  LdsDma: 1 << 9,
  Trans: 1 << 10,
  Dpp: 1 << 11,
  Dot: 1 << 12,
  Mfma: 1 << 13,
  Wmma: 1 << 14,
  /** Reads or writes one lane. */
  OneLane: 1 << 15,
  Permlane: 1 << 16,
  DivFmas: 1 << 17,
  SetReg: 1 << 18,
  GetReg: 1 << 19,
  /** Reads m0 sooner than other instructions read their operands. */
  EarlyM0: 1 << 20,
  /** Takes a lane mask as a condition or a carry. */
  MaskReader: 1 << 21,
  Call: 1 << 22,
  Asm: 1 << 23,
  /** Gives no machine code. */
  Silent: 1 << 24,
  /** Copies between a VGPR and an AGPR. */
  AgprCopy: 1 << 25,
  /** The first bit that a pass may give a meaning of its own. */
  FirstFree: 1 << 26,
} as const;

/** These kinds wait by themselves for every VALU result, on gfx11 and gfx12. */
export const WAITS_FOR_VALU = Kind.Vmem | Kind.Ds | Kind.Export;

const KINDS_BY_TRAIT: readonly (readonly [Trait, number])[] = [
  ["VALU", Kind.Valu],
  ["SALU", Kind.Salu],
  ["SMEM", Kind.Smem],
  ["MUBUF", Kind.Vmem],
  ["MTBUF", Kind.Vmem],
  ["FLAT", Kind.Vmem | Kind.Flat],
  ["MIMG", Kind.Vmem | Kind.Image],
  ["VIMAGE", Kind.Vmem | Kind.Image],
  ["VSAMPLE", Kind.Vmem | Kind.Image],
  ["DS", Kind.Ds],
  ["EXP", Kind.Export],
  ["LDSDIR", Kind.LdsDirect],
  ["TRANS", Kind.Trans],
  ["DPP", Kind.Dpp],
  ["DOT", Kind.Dot],
  ["WMMA", Kind.Wmma],
  ["SWMMAC", Kind.Wmma],
  ["VINTRP", Kind.EarlyM0],
];

const KINDS_BY_NAME: readonly (readonly [RegExp, number])[] = [
  [/^V_S?MFMA/, Kind.Mfma],
  [/^V_(READ|READFIRST|WRITE)LANE/, Kind.OneLane],
  [/^V_ACCVGPR_(READ|WRITE)/, Kind.AgprCopy],
  [/^V_PERMLANE/, Kind.Permlane],
  [/^V_DIV_FMAS/, Kind.DivFmas | Kind.MaskReader],
  [/^V_(CNDMASK|ADDC|SUBB)/, Kind.MaskReader],
  [/^S_SETREG/, Kind.SetReg],
  [/^S_(GETREG|RFE)/, Kind.GetReg],
  [/^(S_MOVREL|S_SENDMSG|S_TTRACEDATA|DS_\w+_ADDTID)/, Kind.EarlyM0],
  [/^INLINEASM/, Kind.Asm],
];

/** The DS instructions that go to GDS without a `gds` operand to say so. */
const ALWAYS_GDS = /^DS_(GWS_|ORDERED_COUNT|(ADD|SUB)_GS_REG)/;

export interface Facts {
  readonly opcode: AmdgpuOpcode;
  /** Counts the opcodes of one target from 0, so that a pass can keep more about them in an array. */
  readonly id: number;
  /** `Kind` bits. */
  readonly kind: number;
  readonly isAlwaysGds: boolean;
  /** A `Kind.LdsDma` instruction whose copy goes to LDS. */
  readonly copiesToLds: boolean;
}

export class FactTable {
  private readonly known = new Map<string, Facts>();

  constructor(readonly target: AmdgpuTarget) {}

  of({ opcode }: Instruction): Facts {
    return this.known.get(opcode) ?? this.learn(opcode);
  }

  private learn(name: string): Facts {
    const opcode = this.target.describe(name);
    const kind = kindOf(opcode);
    const copiesToLds = (kind & Kind.LdsDma) !== 0 && !name.includes("STORE");
    const facts = { opcode, id: this.known.size, kind, isAlwaysGds: ALWAYS_GDS.test(name), copiesToLds };
    this.known.set(name, facts);
    return facts;
  }
}

function kindOf(opcode: AmdgpuOpcode): number {
  if (opcode.isMeta || opcode.name === "BUNDLE") return Kind.Silent;
  let kind = opcode.isCall ? Kind.Call : 0;
  for (const [trait, bits] of KINDS_BY_TRAIT) if (opcode.is(trait)) kind |= bits;
  for (const [pattern, bits] of KINDS_BY_NAME) if (pattern.test(opcode.name)) kind |= bits;
  // The tables mark the copies to and from LDS as both.
  return kind & Kind.Vmem && kind & Kind.Valu ? kind | Kind.LdsDma | Kind.EarlyM0 : kind;
}

export const factTable = perTarget((target) => new FactTable(target));

/** Something more about each opcode of one target, worked out when first asked for. */
export class OpcodeCache<Value> {
  private readonly known: (Value | undefined)[] = [];

  constructor(private readonly make: (facts: Facts) => Value) {}

  of(facts: Facts): Value {
    while (this.known.length <= facts.id) this.known.push(undefined);
    return (this.known[facts.id] ??= this.make(facts));
  }
}

/** The value of a named immediate; `undefined` if the opcode has none. */
export function namedImmediate(
  { opcode }: Facts,
  instruction: Instruction,
  name: OperandName,
): number | undefined {
  const index = opcode.operandIndex(name);
  return index === NO_OPERAND ? undefined : immediateAt(instruction, index);
}

/** Whether it is an image instruction whose address is in separate registers, and not in one tuple. */
export function hasSeparateAddresses({ opcode }: Facts): boolean {
  return opcode.name.includes("_nsa");
}

export function usesGds(facts: Facts, instruction: Instruction): boolean {
  return facts.isAlwaysGds || (namedImmediate(facts, instruction, "gds") ?? 0) !== 0;
}

/** The operand's register, if the instruction names it as a source. */
export function sourceOf(operand: Operand): PhysicalRegister | undefined {
  if (operand.kind !== "physical") return undefined;
  return operand.flags & (RegisterFlag.Def | RegisterFlag.Implicit) ? undefined : operand.register;
}

/** The operand's register, if the instruction writes it, whether by name or not. */
export function resultOf(operand: Operand): PhysicalRegister | undefined {
  return operand.kind === "physical" && operand.flags & RegisterFlag.Def ? operand.register : undefined;
}

export function isVector({ bank }: PhysicalRegister): boolean {
  return bank.name === "vgpr" || bank.name === "agpr";
}

/** Whether the register is a numbered SGPR, vcc or a trap register: one of those below m0 and exec. */
export function isPlainScalar(target: AmdgpuTarget, register: PhysicalRegister): boolean {
  return register.bank === target.banks.sgpr && register.unit < target.m0.unit;
}

/** Whether the operand is a register that overlaps this one. */
export function names(operand: Operand | undefined, register: PhysicalRegister): boolean {
  return operand?.kind === "physical" && overlaps(operand.register, register);
}
