/** What can be told of allocated code one instruction at a time, and whether two functions are a pair. */
import {
  describe,
  isDebug,
  isDef,
  isImplicit,
  NOT_TIED,
  readsValue,
  RegisterFlag,
  tiedDefIndex,
  type Block,
  type Instruction,
  type MachineFunction,
  type Opcode,
} from "@wavesmith/mir-core";
import { contains, overlaps } from "@wavesmith/register-info";
import { undecided, type Findings } from "../findings.ts";
import type { FunctionModel } from "../target.ts";

/** Checks registers against the CPU and against each opcode's classes, ties and early clobbers. */
export function checkConstraints(fn: MachineFunction, model: FunctionModel, findings: Findings): void {
  for (const { instructions } of fn.blocks) {
    let hasBranched = false;
    for (const instruction of instructions) {
      if (isDebug(instruction) || instruction.opcode === "BUNDLE") continue;
      const { line } = instruction;
      const opcode = describe(fn.target, instruction.opcode);
      requireOperands(instruction, opcode, line);
      // The state at the end of a block stands for all its edges.
      if (hasBranched && !opcode.isBranch) undecided(line, `${opcode.name} follows a branch in its block`);
      hasBranched ||= opcode.isBranch;
      for (let index = 0; index < instruction.operands.length; index++) {
        const message = operandFault(instruction, opcode, index, model);
        if (message) findings.wrong(instruction, { line, message });
      }
    }
  }
}

function requireOperands(
  { operands }: Instruction,
  { name, operands: declared }: Opcode,
  line: number,
): void {
  if (operands.length < declared.length) undecided(line, `${name} has too few operands`);
}

function operandFault(
  instruction: Instruction,
  opcode: Opcode,
  index: number,
  model: FunctionModel,
): string | undefined {
  const operand = instruction.operands[index];
  if (operand.kind === "virtual") undecided(instruction.line, `%${operand.register} has not been allocated`);
  if (operand.kind === "stack") undecided(instruction.line, "the frame has not been lowered");
  if (operand.kind !== "physical") return undefined;
  const { register } = operand;
  if (!model.hasRegister(register)) return `this CPU does not have all of $${register.name}`;
  const declared = isImplicit(operand) ? undefined : opcode.operands.at(index);
  if (declared?.class && !declared.class.has(register)) {
    return `$${register.name} is not in ${declared.class.name}, as operand ${index} of ${opcode.name} must be`;
  }
  const tied = tiedDefIndex(opcode, instruction, index);
  const partner = tied === NOT_TIED ? undefined : instruction.operands[tied];
  if (partner?.kind === "physical" && partner.register !== register) {
    return `$${register.name} is tied to $${partner.register.name}, and must be the same register`;
  }
  const isEarly =
    isDef(operand) && (declared?.earlyClobber === true || (operand.flags & RegisterFlag.EarlyClobber) !== 0);
  return isEarly ? earlyClobberFault(instruction, opcode, index) : undefined;
}

/**
 * Whether the output at `index`, which is written early, overwrites an input. It may overlap a part
 * that is undefined: if it is marked as early, that is judged by the values when the input is read.
 */
export function earlyClobberFault(
  instruction: Instruction,
  opcode: Opcode,
  index: number,
): string | undefined {
  const output = instruction.operands[index];
  if (output.kind !== "physical") return undefined;
  const isTied = (at: number): boolean => tiedDefIndex(opcode, instruction, at) === index;
  for (const [at, input] of instruction.operands.entries()) {
    if (input.kind !== "physical" || !readsValue(input) || isImplicit(input) || isTied(at)) continue;
    const isMarked = (output.flags & RegisterFlag.EarlyClobber) !== 0;
    if ((isMarked ? contains : overlaps)(output.register, input.register)) {
      return `$${output.register.name} is written before $${input.register.name} is read, and overlaps it`;
    }
  }
  return undefined;
}

/** The proof walks both functions in step, so they must have the same blocks and edges. */
export function requireSameBlocks(allocated: MachineFunction, original: MachineFunction): void {
  if (allocated.blocks.length !== original.blocks.length) {
    undecided(
      allocated.line,
      `it has ${allocated.blocks.length} blocks, and the original ${original.blocks.length}`,
    );
  }
  const edges = ({ id, successors }: Block): string =>
    `${id}:${successors
      .map(({ block }) => block)
      .sort()
      .join()}`;
  allocated.blocks.forEach((block, index) => {
    for (const each of original.blocks[index].instructions) {
      if (!isDebug(each)) requireOperands(each, describe(original.target, each.opcode), allocated.line);
    }
    if (edges(block) !== edges(original.blocks[index])) {
      undecided(block.line, `bb.${block.id} is not where it is in the original, or has other successors`);
    }
  });
}
