/**
 * Replaces phis by copies. Each phi gets a register of its own, which every predecessor writes and
 * the phi's block reads. So no edge is split, and the copies cannot disturb each other.
 *
 * A vector copy moves only the lanes that are on. It goes before lanes stop at the end of a block, and
 * after they resume at the start of one. Scalar copies go first, as the lanes may resume by one of them.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  firstTerminator,
  isDebug,
  isPhi,
  mapBlocks,
  virtual,
  withInstructions,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import { defOf, isScalarClass } from "../mir.ts";
import { copyOrUndefine, derived, isSameRegister, Registers } from "./code.ts";
import { resumesLanes, savesExec } from "./exec-masks.ts";

interface Copies {
  readonly scalar: Instruction[];
  readonly vector: Instruction[];
}

/** At most this many instructions come between the save of exec for an `if` and the terminators. */
const STEPS_OF_IF = 3;

export function eliminatePhis(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  const registers = new Registers(fn);
  const atStart = new Map<number, Copies>();
  const atEnd = new Map<number, Copies>();
  for (const { id, instructions } of fn.blocks) {
    for (const phi of instructions) {
      if (isDebug(phi)) continue;
      if (!isPhi(phi)) break;
      const { operands } = phi;
      const [result] = operands;
      if (result.kind !== "virtual") continue;
      const registerClass = registers.classOf(result.register);
      const kind = isScalarClass(target, registerClass) ? "scalar" : "vector";
      const carrier = registers.add(registerClass);
      copiesOf(atStart, id)[kind].push(derived(phi, "COPY", [result, virtual(carrier)]));
      operands.forEach((from, at) => {
        if (from.kind === "block")
          copiesOf(atEnd, from.block)[kind].push(copyOrUndefine(phi, defOf(carrier), operands[at - 1]));
      });
    }
  }
  const { blocks } = mapBlocks(fn, (block) =>
    withCopiesAtEnd(target, withCopiesAtStart(target, block, atStart.get(block.id)), atEnd.get(block.id)),
  );
  const properties = { ...fn.properties, noPhis: true, isSSA: false };
  return { ...fn, blocks, properties, virtualRegisters: registers.all };
}

function copiesOf(all: Map<number, Copies>, block: number): Copies {
  let copies = all.get(block);
  if (!copies) all.set(block, (copies = { scalar: [], vector: [] }));
  return copies;
}

function withCopiesAtStart(target: AmdgpuTarget, block: Block, copies: Copies | undefined): Block {
  if (!copies) return block;
  const code = block.instructions.filter((each) => !isPhi(each));
  let resumed = 0;
  for (let at = 0; at < code.length; at++) {
    if (resumesLanes(target, code[at])) resumed = at + 1;
    else if (!mayMakeMask(target, code[at])) break;
  }
  return withInstructions(
    block,
    copies.scalar.concat(code.slice(0, resumed), copies.vector, code.slice(resumed)),
  );
}

function mayMakeMask(target: AmdgpuTarget, instruction: Instruction): boolean {
  const opcode = target.describe(instruction.opcode);
  if (
    opcode.isTerminator ||
    opcode.isCall ||
    opcode.implicitDefs.some(({ unit }) => unit === target.exec.unit)
  )
    return false;
  return instruction.opcode === "COPY" || opcode.is("SALU") || isDebug(instruction);
}

function withCopiesAtEnd(target: AmdgpuTarget, block: Block, copies: Copies | undefined): Block {
  if (!copies) return block;
  const code = block.instructions;
  const end = firstTerminator(target, block);
  let save = end;
  for (let at = Math.max(end - STEPS_OF_IF, 0); at < end; at++) if (savesExec(target, code[at])) save = at;
  // The steps of an `if` stay side by side, unless a phi takes the mask that they make.
  const steps = code.slice(save, end);
  const takesMask = ({ operands }: Instruction): boolean =>
    operands.length > 1 && steps.some((step) => isSameRegister(step.operands[0], operands[1]));
  const late = copies.scalar.filter(takesMask);
  const early = copies.scalar.filter((each) => !takesMask(each));
  return withInstructions(
    block,
    code.slice(0, save).concat(copies.vector, early, steps, late, code.slice(end)),
  );
}
