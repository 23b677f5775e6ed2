/** An instruction as the operations that the hardware does for it, spelled so that equal work looks equal. */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  immediate,
  isDef,
  isImplicit,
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
const MOVE = "V_MOV_B32_e32";
const CONSTANT_MAKERS = new Map<string, (value: number) => number>([
  ["V_NOT_B32_e32", (value) => ~value],
  ["V_BFREV_B32_e32", reversed],
]);

/** Two for a VOPD pair, and otherwise one. */
export function operationsOf(target: AmdgpuTarget, { opcode, operands }: Instruction): Operation[] {
  const pair = PAIR.exec(opcode);
  if (!pair) return [operation(target, opcode, operands)];
  let next = 2;
  return [`V_${pair[1]}`, `V_${pair[2]}`].map((name, half) => {
    const start = next;
    next += target.describe(name).operands.length - 1;
    return operation(target, name, [operands[half], ...operands.slice(start, next)]);
  });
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
      if (keepsSome(target, operand.register, isImplicit(operand), opcode.implicitDefs))
        inputs.push(operand.register);
    }
  }
  if (isPlain) {
    inputs.push(...opcode.implicitUses.map((each) => inWave(target, each)));
    outputs.push(...opcode.implicitDefs.map((each) => inWave(target, each)));
  }
  return { name, inputs, outputs, commutes: COMMUTING.test(name) };
}

/** An opcode declares its lane masks as a wave of 64 has them. */
function inWave({ vcc, exec }: AmdgpuTarget, register: PhysicalRegister): PhysicalRegister {
  return register.name === "vcc" ? vcc : register.name === "exec" ? exec : register;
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
