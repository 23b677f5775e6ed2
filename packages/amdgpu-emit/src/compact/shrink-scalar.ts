/** Scalar instructions that can do without their literals. */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { immediate, RegisterFlag, withOperands, type Instruction, type Operand } from "@wavesmith/mir-core";
import { commuted, supported } from "./commute.ts";
import { isInline, literalOf, reversed } from "./literals.ts";
import { firstOf, type Rule } from "./rule.ts";

export function scalarRule(target: AmdgpuTarget, opcode: AmdgpuOpcode): Rule | undefined {
  switch (opcode.name) {
    case "S_MOV_B32":
      return shortMove;
    case "S_ADD_I32":
      return inPlace("S_ADDK_I32");
    case "S_MUL_I32":
      return inPlace("S_MULK_I32");
    case "S_AND_B32":
      return firstOf(oneBit(target, "S_BITSET0_B32", -1), inverted("S_ANDN2_B32"));
    case "S_OR_B32":
      return firstOf(oneBit(target, "S_BITSET1_B32", 0), inverted("S_ORN2_B32"));
    case "S_XOR_B32":
      return inverted("S_XNOR_B32");
    default:
      return opcode.is("SOPC") ? shortComparison(target, opcode) : undefined;
  }
}

const isSigned16 = (value: number): boolean => value === (value << 16) >> 16;
const isUnsigned16 = (value: number): boolean => value >>> 16 === 0;

function shortMove(instruction: Instruction): Instruction | undefined {
  const { operands } = instruction;
  const value = literalOf(operands[1]);
  if (value === undefined) return undefined;
  if (isSigned16(value)) return withOperands(instruction, operands.with(1, immediate(value)), "S_MOVK_I32");
  const mirrored = reversed(value);
  return isInline(mirrored)
    ? withOperands(instruction, operands.with(1, immediate(mirrored)), "S_BREV_B32")
    : undefined;
}

/** Two sources, of which one is a register and the other a literal. */
interface Mixed {
  readonly register: Operand;
  readonly value: number;
}

function mixed(a: Operand, b: Operand): Mixed | undefined {
  const register = a.kind === "physical" ? a : b;
  const value = literalOf(register === a ? b : a);
  return register.kind === "physical" && value !== undefined ? { register, value } : undefined;
}

function isSameRegister(a: Operand, b: Operand): boolean {
  return a.kind === "physical" && b.kind === "physical" && a.register === b.register;
}

function inPlace(opcode: string): Rule {
  return (instruction) => {
    const { operands } = instruction;
    const sources = mixed(operands[1], operands[2]);
    if (!sources || !isSigned16(sources.value) || !isSameRegister(operands[0], sources.register))
      return undefined;
    return withOperands(
      instruction,
      operands.toSpliced(1, 2, sources.register, immediate(sources.value)),
      opcode,
    );
  };
}

/** A mask that differs from `neutral` in one bit. The short form leaves `scc` alone, so it must be unused. */
function oneBit({ scc }: AmdgpuTarget, opcode: string, neutral: number): Rule {
  const isDeadScc = (operand: Operand): boolean =>
    operand.kind === "physical" && operand.register === scc && (operand.flags & RegisterFlag.Dead) !== 0;
  return (instruction) => {
    const { operands } = instruction;
    const sources = mixed(operands[1], operands[2]);
    if (!sources || !isSameRegister(operands[0], sources.register) || !operands.some(isDeadScc))
      return undefined;
    const changed = sources.value ^ neutral;
    if ((changed & (changed - 1)) !== 0) return undefined;
    const shorter = operands.toSpliced(1, 2, immediate(31 - Math.clz32(changed)), sources.register);
    return withOperands(
      instruction,
      shorter.filter((operand) => !isDeadScc(operand)),
      opcode,
    );
  };
}

function inverted(opcode: string): Rule {
  return (instruction) => {
    const { operands } = instruction;
    const sources = mixed(operands[1], operands[2]);
    if (!sources || !isInline(~sources.value)) return undefined;
    return withOperands(
      instruction,
      operands.toSpliced(1, 2, sources.register, immediate(~sources.value)),
      opcode,
    );
  };
}

function shortComparison(target: AmdgpuTarget, opcode: AmdgpuOpcode): Rule | undefined {
  const forms = (comparison: AmdgpuOpcode | undefined): string[] => {
    const name = supported(target, comparison?.related("sopk"))?.name;
    if (name === undefined) return [];
    // Equality does not care how its constant is extended.
    return /_(EQ|LG)_/.test(name) ? ["I32", "U32"].map((type) => name.replace(/[IU]32$/, type)) : [name];
  };
  const [straight, exchanged] = [forms(opcode), forms(commuted(target, opcode))];
  if (straight.length === 0) return undefined;
  return (instruction) => {
    const { operands } = instruction;
    const sources = mixed(operands[0], operands[1]);
    if (!sources) return undefined;
    const { register, value } = sources;
    const short = (register === operands[0] ? straight : exchanged).find((name) =>
      name.endsWith("I32") ? isSigned16(value) : isUnsigned16(value),
    );
    return short === undefined
      ? undefined
      : withOperands(instruction, operands.toSpliced(0, 2, register, immediate(value)), short);
  };
}
