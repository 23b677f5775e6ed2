/** The figures of a module's assembly. Both compilers' output is read by this one reader. */
import { vectorFile } from "@wavesmith/amdgpu-machine";
import { targetFor, type Cpu } from "../cpus.ts";
import { LOOP_WEIGHT, readFlow, type Flow } from "./flow.ts";
import { readKernels, wavesBesideVgprs } from "./kernels.ts";
import { estimateRunTime } from "./run-time.ts";

const SCRATCH_DWORD_COST = 4;
/** The mask in m0 decides. This is a typical run of callee-saved registers. */
const BLOCK_DWORDS = 8;
const DWORD_BITS = 32;

/** They speed code up, so they count as no instruction. */
const HINT = /^s_(delay_alu|clause)/;

export interface FunctionFigures {
  readonly name: string;
  readonly cost: number;
  /** Of a kernel, as its vector registers allow. */
  readonly waves?: number;
  /** Of a kernel: the estimated cycles for each wave. */
  readonly runTime?: number;
}

export interface Code {
  /** Moved to or from scratch, beyond what the program itself moves. */
  readonly spillDwords: number;
  readonly functions: readonly FunctionFigures[];
}

/** The dwords that a program moves to or from scratch before any register is allocated. */
export function ownScratchDwords(unallocatedMir: string): number {
  const accesses = [...unallocatedMir.matchAll(/\b(?:SCRATCH|BUFFER)_(?:LOAD|STORE)_(?:DWORDX(\d))?/g)];
  return accesses.reduce((sum, access) => sum + Number(access.at(1) ?? 1), 0);
}

export function readCode(assembly: string, cpu: Cpu, ownDwords: number): Code {
  const target = targetFor(cpu);
  const kernels = readKernels(assembly);
  let spillDwords = -ownDwords;
  const functions = bodiesOf(assembly).map(([name, body]): FunctionFigures => {
    const flow = readFlow(body);
    const { cost, dwords, vgprs } = count(flow);
    spillDwords += dwords;
    const kernel = kernels.get(name);
    if (!kernel) return { name, cost };
    const waves = vectorFile(target, 0).wavesWith(Math.max(kernel.vgprs, vgprs, 1));
    const runTime = estimateRunTime(target, flow, Math.min(waves, wavesBesideVgprs(target, kernel)));
    return { name, cost, waves, runTime };
  });
  return { spillDwords: Math.max(spillDwords, 0), functions };
}

function bodiesOf(assembly: string): [name: string, body: string][] {
  return [...assembly.matchAll(/\.type\s+(\S+),\s*@function/g)].flatMap(([, name]): [string, string][] => {
    const start = assembly.indexOf(`\n${name}:`);
    const end = new RegExp(`\\.size\\s+${name.replace(/\W/g, "\\$&")},`, "g");
    end.lastIndex = start;
    const found = start < 0 ? null : end.exec(assembly);
    return found ? [[name, assembly.slice(start, found.index)]] : [];
  });
}

function count({ blocks, depths }: Flow): { cost: number; dwords: number; vgprs: number } {
  const figures = { cost: 0, dwords: 0, vgprs: 0 };
  for (const [index, block] of blocks.entries()) {
    for (const line of block.filter((each) => !HINT.test(each))) {
      const dwords = scratchDwords(line);
      figures.dwords += dwords;
      figures.cost += (1 + SCRATCH_DWORD_COST * dwords) * LOOP_WEIGHT ** depths[index];
      for (const [, last] of line.matchAll(/\bv(?:\[\d+:)?(\d+)\b/g))
        figures.vgprs = Math.max(figures.vgprs, Number(last) + 1);
    }
  }
  return figures;
}

function scratchDwords(line: string): number {
  if (!/^(scratch|buffer)_(load|store)/.test(line)) return 0;
  if (line.includes("_block")) return BLOCK_DWORDS;
  const width = /^\w+?_(dwordx|b(?=64|96|128))(\d+)\b/.exec(line);
  if (!width) return 1;
  return width[1] === "b" ? Number(width[2]) / DWORD_BITS : Number(width[2]);
}
