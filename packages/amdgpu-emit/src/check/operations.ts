/** An instruction as the operations that the hardware does for it, spelled so that equal work looks equal. */
import { dwordsAt, inWave, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  immediate,
  isDef,
  isImplicit,
  physical,
  RegisterFlag,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { reversed } from "../compact/literals.ts";

/** A register whose value is read, or the text of any other operand. */
export type Input = PhysicalRegister | string;

export interface Operation {
  readonly name: string;
  readonly inputs: readonly Input[];
  readonly outputs: readonly PhysicalRegister[];
  /** Whether its first two inputs may change places. */
  readonly commutes: boolean;
}

const PAIR = /^V_DUAL_(\w+?)_X_(\w+?)_gfx\d+$/;
const COMMUTING = /^V_(ADD|MUL|MUL_LEGACY|MIN|MAX|FMAC|FMAAK|DOT2C|AND)_[FUB]32(_F16)?(_e32)?$/;
/** These read their result's register, though no operand says so. */
const UNTIED_UPDATES = /^S_CMOV|^V_PK_FMAC/;
const MOVE = "V_MOV_B32_e32";
/** The source modifier of a packed move that picks the second dword. */
const HIGH_DWORD = 4;
const LARGEST_INLINE = 64;
const CONSTANT_MAKERS = new Map<string, (value: number) => number>([
  ["V_NOT_B32_e32", (value) => ~value],
  ["V_BFREV_B32_e32", reversed],
]);

/** Two for a VOPD pair and for a move of two dwords, and otherwise one. */
export function operationsOf(target: AmdgpuTarget, { opcode, operands }: Instruction): Operation[] {
  const moves = dwordMoves(target, opcode, operands);
  if (moves) return moves.map((each) => operation(target, MOVE, each));
  const pair = PAIR.exec(opcode);
  if (!pair) return [operation(target, opcode, operands)];
  let next = 2;
  return [`V_${pair[1]}`, `V_${pair[2]}`].map((name, half) => {
    const start = next;
    next += target.describe(name).operands.length - 1;
    return operation(target, name, [operands[half], ...operands.slice(start, next)]);
  });
}

/** The result and the source of each half of a wide move. */
function dwordMoves(
  target: AmdgpuTarget,
  opcode: string,
  operands: readonly Operand[],
): Operand[][] | undefined {
  const dword = (operand: Operand, half: number): Operand =>
    operand.kind === "physical" ? physical(dwordsAt(target, operand.register, half), operand.flags) : operand;
  const isKnown = (source: Operand, half: number): boolean =>
    source.kind === "physical" || (source.kind === "immediate" && half === 0);
  const picksHigh = (modifiers: Operand): boolean =>
    modifiers.kind === "immediate" && (Number(modifiers.value) & HIGH_DWORD) !== 0;
  if (opcode === "V_PK_MOV_B32") {
    const halves = [1, 3].map((at) => Number(picksHigh(operands[at])));
    if (!isKnown(operands[2], halves[0]) || !isKnown(operands[4], halves[1])) return undefined;
    return halves.map((half, at) => [dword(operands[0], at), dword(operands[2 + 2 * at], half)]);
  }
  if (opcode !== "V_MOV_B64_e32") return undefined;
  const source = operands[1];
  if (source.kind === "physical")
    return [0, 1].map((half) => [dword(operands[0], half), dword(source, half)]);
  if (source.kind !== "immediate" || source.value < 0 || source.value > LARGEST_INLINE) return undefined;
  return [source, immediate(0)].map((value, half) => [dword(operands[0], half), value]);
}

function operation(target: AmdgpuTarget, name: string, operands: readonly Operand[]): Operation {
  const make = CONSTANT_MAKERS.get(name);
  if (make && operands[1].kind === "immediate")
    return operation(target, MOVE, operands.with(1, immediate(make(Number(operands[1].value)))));
  if (name === "V_SUBREV_F32_e32")
    return operation(target, "V_SUB_F32_e32", operands.toSpliced(1, 2, operands[2], operands[1]));

  const opcode = target.describe(name);
  // On a plain vector instruction, an implicit operand that the opcode lacks only keeps a tuple live.
  const isPlain = (opcode.is("VOP1") || opcode.is("VOP2")) && !/MOVREL|_indirect/.test(name);
  const inputs: Input[] = [];
  const outputs: PhysicalRegister[] = [];
  for (const operand of operands) {
    if (operand.kind !== "physical") inputs.push(textOf(operand, isPlain));
    else if (isImplicit(operand) && isPlain) continue;
    else if (!isDef(operand)) inputs.push(operand.flags & RegisterFlag.Undef ? "undef" : operand.register);
    else {
      outputs.push(operand.register);
      if (
        UNTIED_UPDATES.test(name) ||
        keepsSome(target, operand.register, isImplicit(operand), opcode.implicitDefs)
      )
        inputs.push(operand.register);
    }
  }
  if (isPlain) {
    inputs.push(...opcode.implicitUses.map((each) => inWave(target, each)));
    outputs.push(...opcode.implicitDefs.map((each) => inWave(target, each)));
  }
  return { name, inputs, outputs, commutes: COMMUTING.test(name) };
}

/** Whether a definition names a tuple of which the instruction may write only a part. */
function keepsSome(
  target: AmdgpuTarget,
  register: PhysicalRegister,
  isUnnamed: boolean,
  declared: readonly PhysicalRegister[],
): boolean {
  return isUnnamed && !declared.some((each) => each === register || inWave(target, each) === register);
}

function textOf(operand: Operand, isDword: boolean): string {
  if (operand.kind === "immediate")
    return `#${isDword ? BigInt.asIntN(32, BigInt(operand.value)) : operand.value}`;
  if (operand.kind === "register-mask") return operand.kind;
  return JSON.stringify(operand, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value));
}
