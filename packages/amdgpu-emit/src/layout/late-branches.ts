/** Lowers the pseudos that leave a function from its middle. */
import { amdgpu, assemble, waveSized, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { locate, type Block, type Instruction } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { branchTo } from "./branches.ts";
import { CERTAIN } from "./flow-graph.ts";
import { BlockMaker } from "./split.ts";

const EARLY_END = "SI_EARLY_TERMINATE_SCC0";
/** Ends a shader by running on into code that the driver appends. */
const RUN_ON = "SI_RETURN_TO_EPILOG";

export function lowerLateBranches(fn: AmdgpuFunction): AmdgpuFunction {
  return lowerRunningOn(lowerEarlyEnds(fn));
}

function isEarlyEnd({ opcode }: Instruction): boolean {
  return opcode === EARLY_END;
}

function lowerEarlyEnds(fn: AmdgpuFunction): AmdgpuFunction {
  const first = fn.blocks
    .find(({ instructions }) => instructions.some(isEarlyEnd))
    ?.instructions.find(isEarlyEnd);
  if (!first) return fn;
  if (fn.ir.callingConvention === "amdgpu_ps") {
    throw unsupported({ message: "a pixel shader cannot end early", location: locate(fn, first) });
  }
  const target = amdgpu(fn);
  const maker = new BlockMaker(fn);
  const exit = maker.make([
    assemble(target, waveSized(target, "S_MOV"), [target.exec, 0]),
    assemble(target, "S_ENDPGM", [0]),
  ]);
  const branch = branchTo(target, exit.id, "S_CBRANCH_SCC0");
  const blocks = fn.blocks.flatMap((block) => {
    const cuts = block.instructions.flatMap((each, at) => (isEarlyEnd(each) ? at + 1 : []));
    return maker.split(block, cuts).map((piece, index): Block => {
      if (index === cuts.length) return piece;
      const successors = [...piece.successors, { block: exit.id, probability: 0 }];
      return changeBlock(piece, { instructions: piece.instructions.with(-1, branch), successors });
    });
  });
  return { ...fn, blocks: [...blocks, exit] };
}

/** Only the last block can run on, so the others jump to the end. */
function lowerRunningOn(fn: AmdgpuFunction): AmdgpuFunction {
  const runsOn = ({ instructions }: Block): boolean => instructions.at(-1)?.opcode === RUN_ON;
  if (!fn.blocks.slice(0, -1).some(runsOn)) return fn;
  const end = new BlockMaker(fn).make([]);
  const successors = [{ block: end.id, probability: CERTAIN }];
  const jump = branchTo(fn.target, end.id);
  const blocks = fn.blocks.map((block) =>
    runsOn(block)
      ? changeBlock(block, { instructions: block.instructions.with(-1, jump), successors })
      : block,
  );
  return { ...fn, blocks: [...blocks, end] };
}
