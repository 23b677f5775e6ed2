/** Changing functions while sharing all that stays the same. */
import { Immer, type Draft } from "immer";
import type { Block, MachineFunction } from "./function.ts";
import type { Instruction } from "./instruction.ts";

/** Freezing a result would walk every instruction, and V8 reads frozen arrays several times more slowly. */
const immer = new Immer({ autoFreeze: false });

/** Changes function-level state, such as the frame or the function info, with an immer recipe. */
export function updateFunction<Info>(
  fn: MachineFunction<Info>,
  recipe: (draft: Draft<MachineFunction<Info>>) => void,
): MachineFunction<Info> {
  return immer.produce(fn, (draft: Draft<MachineFunction<Info>>) => {
    recipe(draft);
  });
}

/** The function with each block replaced. Blocks that come back unchanged are shared. */
export function mapBlocks<Info>(
  fn: MachineFunction<Info>,
  rebuild: (block: Block, index: number) => Block,
): MachineFunction<Info> {
  const given = fn.blocks;
  let blocks: Block[] | undefined;
  for (let index = 0; index < given.length; index++) {
    const block = rebuild(given[index], index);
    if (block !== given[index]) (blocks ??= given.slice())[index] = block;
  }
  return blocks ? { ...fn, blocks } : fn;
}

/** The block with other parts. Unlike a copy by `...`, it has the shape of every other block. */
export function changeBlock(
  block: Block,
  changes: Partial<Pick<Block, "attributes" | "successors" | "liveIns" | "instructions">>,
): Block {
  return {
    id: block.id,
    irBlock: block.irBlock,
    attributes: changes.attributes ?? block.attributes,
    successors: changes.successors ?? block.successors,
    liveIns: changes.liveIns ?? block.liveIns,
    instructions: changes.instructions ?? block.instructions,
    line: block.line,
  };
}

/** The block with other instructions; the same block if they are the ones that it has. */
export function withInstructions(block: Block, instructions: readonly Instruction[]): Block {
  return isSameList(instructions, block.instructions) ? block : changeBlock(block, { instructions });
}

/** The function with each instruction replaced by one, by several or by none. */
export function mapInstructions<Info>(
  fn: MachineFunction<Info>,
  replace: (instruction: Instruction, block: Block) => Instruction | Instruction[],
): MachineFunction<Info> {
  return mapBlocks(fn, (block) => {
    const old = block.instructions;
    let instructions: Instruction[] | undefined;
    for (let index = 0; index < old.length; index++) {
      const replacement = replace(old[index], block);
      if (!instructions && replacement === old[index]) continue;
      instructions ??= old.slice(0, index);
      if (Array.isArray(replacement)) instructions.push(...replacement);
      else instructions.push(replacement);
    }
    return instructions ? withInstructions(block, instructions) : block;
  });
}

export function isSameList<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
