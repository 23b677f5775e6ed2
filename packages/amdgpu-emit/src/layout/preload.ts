/**
 * The prologue of a kernel whose first arguments are preloaded into SGPRs. Firmware that preloads
 * them enters the kernel 256 bytes in; older firmware enters at its start, where this loads them.
 */
import {
  amdgpu,
  assemble,
  DWORD_BYTES,
  preloadedArgumentSgprs,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { branchTo, targetOf } from "./branches.ts";
import { BlockMaker } from "./split.ts";

const SKIPPED_BYTES = 256;
const LOADS = [
  { dwords: 8, alignment: 4, opcode: "S_LOAD_DWORDX8_IMM" },
  { dwords: 4, alignment: 4, opcode: "S_LOAD_DWORDX4_IMM" },
  { dwords: 2, alignment: 2, opcode: "S_LOAD_DWORDX2_IMM" },
];
const DWORD_LOAD = { dwords: 1, opcode: "S_LOAD_DWORD_IMM" };
/** `S_WAITCNT`'s operand for every counter at zero. */
const ALL_DONE = 0;

export function addPreloadPrologue(fn: AmdgpuFunction): AmdgpuFunction {
  const { argumentInfo } = fn.info;
  const count = preloadedArgumentSgprs(fn);
  const segment = argumentInfo.kernargSegmentPtr?.reg;
  const first = argumentInfo.firstKernArgPreloadReg?.reg;
  if (count === 0 || !segment || !first) return fn;
  const [entry] = fn.blocks;
  const [second, last] = [fn.blocks.at(1), entry.instructions.at(-1)];
  const hasPrologue = second?.attributes?.alignment === SKIPPED_BYTES && last && targetOf(last) === second.id;
  if (hasPrologue) return fn;

  const target = amdgpu(fn);
  const start = (first.unit - target.banks.sgpr.firstUnit) / UNITS_PER_DWORD;
  const code: Instruction[] = [];
  for (let done = 0; done < count;) {
    const fitting = LOADS.find(
      ({ dwords, alignment }) => done + dwords <= count && (start + done) % alignment === 0,
    );
    const { dwords, opcode } = fitting ?? DWORD_LOAD;
    code.push(assemble(target, opcode, [target.sgpr(start + done, dwords), segment, done * DWORD_BYTES, 0]));
    done += dwords;
  }
  code.push(assemble(target, "S_WAITCNT", [ALL_DONE]), branchTo(target, entry.id));
  const liveIns = [
    ...entry.liveIns.filter(({ register }) => register !== segment),
    { register: segment, partMask: undefined },
  ];
  const prologue = changeBlock(new BlockMaker(fn).make(code, entry), { liveIns });
  const aligned = changeBlock(entry, { attributes: { ...entry.attributes, alignment: SKIPPED_BYTES } });
  return { ...fn, blocks: [prologue, ...fn.blocks.with(0, aligned)] };
}
