/**
 * Inline assembly that aligns its code is padded as if it started at a multiple of its largest alignment.
 * So it is made the start of a block with that alignment, which all that measures distances already allows for.
 */
import { DWORD_BYTES, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Block } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { codeAlignment } from "../object/machine-code.ts";
import { BlockMaker } from "./split.ts";

export function alignAssembly(fn: AmdgpuFunction): AmdgpuFunction {
  const asksForAlignment = ({ instructions }: Block): boolean =>
    instructions.some((each) => codeAlignment(fn, each) > DWORD_BYTES);
  if (!fn.blocks.some(asksForAlignment)) return fn;
  const maker = new BlockMaker(fn);
  const pieces = fn.blocks.flatMap((block) =>
    maker.split(
      block,
      block.instructions.flatMap((each, at) => (at > 0 && codeAlignment(fn, each) > DWORD_BYTES ? at : [])),
    ),
  );
  let largest = fn.properties.alignment;
  const blocks = pieces.map((block) => {
    if (!asksForAlignment(block)) return block;
    const alignment = Math.max(codeAlignment(fn, block.instructions[0]), block.attributes?.alignment ?? 0);
    largest = Math.max(largest, alignment);
    return changeBlock(block, { attributes: { ...block.attributes, alignment } });
  });
  return { ...fn, blocks, properties: { ...fn.properties, alignment: largest } };
}
