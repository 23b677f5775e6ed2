/** Changing functions without making immer walk their instructions. */
import { freeze, produce, type Draft } from "immer";
import type { Block, MachineFunction } from "./function.ts";
import type { Instruction } from "./instruction.ts";

/** Changes function-level state, such as the frame or the function info, with an immer recipe. */
export function updateFunction<Info>(
  fn: MachineFunction<Info>,
  recipe: (draft: Draft<MachineFunction<Info>>) => void,
): MachineFunction<Info> {
  return produce(fn, (draft) => {
    recipe(draft);
  });
}

/** The function with each block replaced. Blocks that come back unchanged are shared. */
export function mapBlocks<Info>(
  fn: MachineFunction<Info>,
  rebuild: (block: Block, index: number) => Block,
): MachineFunction<Info> {
  const blocks = fn.blocks.map(rebuild);
  if (blocks.every((block, index) => block === fn.blocks[index])) return fn;
  // immer stops at anything frozen, so a shallow freeze spares it the walk over every instruction.
  return { ...fn, blocks: freeze(blocks) };
}

/** The block with other instructions; the same block if they are the ones that it has. */
export function withInstructions(block: Block, instructions: readonly Instruction[]): Block {
  const old = block.instructions;
  const same = old.length === instructions.length && old.every((each, index) => each === instructions[index]);
  return same ? block : { ...block, instructions: freeze(instructions) };
}

/** The function with each instruction replaced by one, by several or by none. */
export function mapInstructions<Info>(
  fn: MachineFunction<Info>,
  replace: (instruction: Instruction, block: Block) => Instruction | Instruction[],
): MachineFunction<Info> {
  return mapBlocks(fn, (block) => {
    const instructions: Instruction[] = [];
    for (const each of block.instructions) {
      const replacement = replace(each, block);
      if (Array.isArray(replacement)) instructions.push(...replacement);
      else instructions.push(replacement);
    }
    return withInstructions(block, instructions);
  });
}
