/** Which instructions can be half of a VOPD pair, and the pair that two of them make. */
import {
  NO_VGPR,
  perTargetAndKey,
  portCollisions,
  UNITS_PER_DWORD,
  type AmdgpuTarget,
  type Ports,
} from "@wavesmith/amdgpu-machine";
import { immediate, isImplicit, type Instruction, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { literalOf, reversed } from "./literals.ts";

/** Where each source goes: a port of the register file, or the literal. */
type Slot = "src0" | "src1" | "src2" | "literal";

interface Operation {
  /** Its part of a pair's opcode. */
  readonly name: string;
  readonly slots: readonly Slot[];
  readonly canBeX: boolean;
  /** The opcode that does the same with the first two sources exchanged. */
  readonly commuted: string | undefined;
}

const BINARY: readonly Slot[] = ["src0", "src1"];
const ACCUMULATING: readonly Slot[] = ["src0", "src1", "src2"];
const MOVE = "MOV_B32_e32";
const SELECT = "CNDMASK_B32_e32";

function row(name: string, slots: readonly Slot[], canBeX: boolean, commuted?: string): [string, Operation] {
  return [`V_${name}`, { name, slots, canBeX, commuted: commuted && `V_${commuted}` }];
}

const symmetric = (name: string, slots = BINARY, canBeX = true): [string, Operation] =>
  row(name, slots, canBeX, name);

const OPERATIONS = new Map([
  ...["ADD_F32_e32", "MUL_F32_e32", "MUL_LEGACY_F32_e32", "MIN_F32_e32", "MAX_F32_e32"].map((name) =>
    symmetric(name),
  ),
  symmetric("FMAC_F32_e32", ACCUMULATING),
  symmetric("DOT2C_F32_F16_e32", ACCUMULATING),
  symmetric("FMAAK_F32", ["src0", "src1", "literal"]),
  row("FMAMK_F32", ["src0", "literal", "src2"], true),
  row("SUB_F32_e32", BINARY, true, "SUBREV_F32_e32"),
  row("SUBREV_F32_e32", BINARY, true, "SUB_F32_e32"),
  row(MOVE, ["src0"], true),
  row(SELECT, BINARY, true),
  symmetric("ADD_U32_e32", BINARY, false),
  symmetric("AND_B32_e32", BINARY, false),
  row("LSHLREV_B32_e32", BINARY, false),
]);

/** Moves that were shortened by computing their constant, with the way back. */
const DISGUISED_MOVES = new Map<string, (value: number) => number>([
  ["V_NOT_B32_e32", (value) => ~value],
  ["V_BFREV_B32_e32", reversed],
]);

export interface Half extends Ports {
  readonly operation: Operation;
  /** The result, the sources in the order of the slots, and the implicit operands. */
  readonly operands: readonly Operand[];
  scalar: PhysicalRegister | undefined;
  literal: number | undefined;
}

export function halfOf(target: AmdgpuTarget, { opcode, operands, extras }: Instruction): Half | undefined {
  const operation = OPERATIONS.get(opcode);
  if (extras && (extras.preSymbol ?? extras.postSymbol ?? extras.pcSections) !== undefined) return undefined;
  if (operation) return fillSlots(target, operation, operands);
  const reveal = DISGUISED_MOVES.get(opcode);
  const move = reveal && OPERATIONS.get(`V_${MOVE}`);
  if (!move || operands[1].kind !== "immediate") return undefined;
  return fillSlots(target, move, operands.with(1, immediate(reveal(Number(operands[1].value)))));
}

function fillSlots(
  target: AmdgpuTarget,
  operation: Operation,
  operands: readonly Operand[],
): Half | undefined {
  const vdst = vgprOf(target, operands[0]);
  const half: Half = {
    operation,
    operands,
    vdst,
    src0: NO_VGPR,
    src1: NO_VGPR,
    src2: NO_VGPR,
    scalar: undefined,
    literal: undefined,
  };
  const { slots } = operation;
  for (let at = 0; at < slots.length; at++) {
    const source = operands[at + 1];
    const port = slots[at];
    if (source.kind === "immediate") {
      half.literal = port === "literal" ? Number(source.value) | 0 : literalOf(source);
    } else if (source.kind !== "physical" || port === "literal") return undefined;
    else if (source.register.bank === target.banks.vgpr) setPort(half, port, vgprOf(target, source));
    else half.scalar = source.register;
  }
  return vdst === NO_VGPR ? undefined : half;
}

/** A store by a computed name is slow, and this is pairing's innermost step. */
export function setPort(half: Half, port: Slot, vgpr: number): void {
  if (port === "src0") half.src0 = vgpr;
  else if (port === "src1") half.src1 = vgpr;
  else if (port === "src2") half.src2 = vgpr;
}

function vgprOf({ banks }: AmdgpuTarget, operand: Operand): number {
  const isVgpr = operand.kind === "physical" && operand.register.bank === banks.vgpr;
  return isVgpr ? (operand.register.unit - banks.vgpr.firstUnit) / UNITS_PER_DWORD : NO_VGPR;
}

/** The second port takes only a VGPR. */
function commutes({ operation, operands, scalar }: Half): boolean {
  return (
    operation.commuted !== undefined && operands[1].kind === "physical" && operands[1].register !== scalar
  );
}

/** The same half with its first two sources exchanged, which sends them through other ports. */
function commute(half: Half): Half | undefined {
  const { operation, operands, vdst, src0, src1, src2, scalar, literal } = half;
  const other = commutes(half) ? OPERATIONS.get(operation.commuted ?? "") : undefined;
  if (!other) return undefined;
  const exchanged = operands.toSpliced(1, 2, operands[2], operands[1]);
  return { operation: other, operands: exchanged, vdst, src0: src1, src1: src0, src2, scalar, literal };
}

function reads(half: Half, vgpr: number): boolean {
  return half.src0 === vgpr || half.src1 === vgpr || half.src2 === vgpr;
}

const SCALAR_LIMIT = 2;

function scalarsFit(a: Half, b: Half): boolean {
  if (a.literal !== undefined && b.literal !== undefined && a.literal !== b.literal) return false;
  const hasLiteral = a.literal !== undefined || b.literal !== undefined;
  // llvm-mc counts the condition apart from a source that names the same register.
  const hasCondition = a.operation.name === SELECT || b.operation.name === SELECT;
  const registers = Number(a.scalar !== undefined) + Number(b.scalar !== undefined && b.scalar !== a.scalar);
  return Number(hasLiteral) + Number(hasCondition) + registers <= SCALAR_LIMIT;
}

export interface Pairing {
  readonly x: Half;
  readonly y: Half;
}

/** Whether two independent halves could issue together, if they had the right VGPRs. */
export function mayPair(a: Half, b: Half): boolean {
  return (a.operation.canBeX || b.operation.canBeX) && scalarsFit(a, b);
}

/** Y never names as a source the register that X writes. */
function canLead(x: Half, y: Half): boolean {
  return x.operation.canBeX && (x.vdst === NO_VGPR || !reads(y, x.vdst));
}

function collisions(target: AmdgpuTarget, a: Ports, b: Ports, areBothMoves: boolean): number {
  return portCollisions(a, b, areBothMoves, target.code.encoding);
}

const areMoves = (a: Half, b: Half): boolean => a.operation.name === MOVE && b.operation.name === MOVE;

/** How many rules the VGPRs of two halves break, at the least. */
export function clashes(target: AmdgpuTarget, a: Half, b: Half): number {
  let found = collisions(target, a, b, areMoves(a, b));
  if (found > 0 && (commutes(a) || commutes(b))) {
    const crossed = { vdst: b.vdst, src0: b.src1, src1: b.src0, src2: b.src2 };
    found = Math.min(found, collisions(target, a, crossed, false));
  }
  return found + Number(!canLead(a, b) && !canLead(b, a));
}

/** How two halves that `mayPair` and have no `clashes` issue together. */
export function pairing(target: AmdgpuTarget, first: Half, second: Half): Pairing | undefined {
  const x = canLead(first, second) ? first : second;
  const y = x === first ? second : first;
  if (!canLead(x, y)) return undefined;
  if (collisions(target, x, y, areMoves(x, y)) === 0) return { x, y };
  const otherY = commute(y);
  if (otherY && collisions(target, x, otherY, false) === 0) return { x, y: otherY };
  const otherX = commute(x);
  return otherX && collisions(target, otherX, y, false) === 0 ? { x: otherX, y } : undefined;
}

/** By X and then Y. The name is the table's own string, which later passes look up faster than one that was joined. */
const pairOpcodes = perTargetAndKey((_, x: Operation) =>
  perTargetAndKey(
    (target, y: Operation) =>
      target.describe(`V_DUAL_${x.name}_X_${y.name}${target.code.encoding.opcodeSuffix}`).name,
  ),
);

/** The pair's instruction. `first` is the earlier of the two that it replaces. */
export function pairInstruction(
  target: AmdgpuTarget,
  { x, y }: Pairing,
  first: Instruction,
  second: Instruction,
): Instruction {
  const operands = [x.operands[0], y.operands[0]];
  for (const half of [x, y])
    for (let at = 1; at <= half.operation.slots.length; at++) operands.push(half.operands[at]);
  const explicitCount = operands.length;
  for (const given of [first.operands, second.operands])
    for (const operand of given)
      if (operand.kind === "physical" && isImplicit(operand) && !operands.includes(operand, explicitCount))
        operands.push(operand);
  const debugLocation = first.extras?.debugLocation ?? second.extras?.debugLocation;
  return {
    opcode: pairOpcodes(target, x.operation)(target, y.operation),
    operands,
    flags: first.flags | second.flags,
    memory: first.memory,
    extras: debugLocation === undefined ? undefined : { debugLocation },
    line: first.line,
  };
}
