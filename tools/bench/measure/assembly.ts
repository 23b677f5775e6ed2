/** The figures of a module's assembly. Both compilers' output is read by this one reader. */
import { vectorFile } from "@wavesmith/amdgpu-machine";
import { targetFor, type Cpu } from "../cpus.ts";
import { loopDepths } from "./loops.ts";

const LOOP_WEIGHT = 8;
const MAX_LOOP_DEPTH = 3;
const SCRATCH_DWORD_COST = 4;
/** The mask in m0 decides. This is a typical run of callee-saved registers. */
const BLOCK_DWORDS = 8;
const DWORD_BITS = 32;

/** They speed code up, so they count as no instruction. */
const HINT = /^s_(delay_alu|clause)/;
const KERNEL = /^ {4}\.name: +(\S+)[^]*?\.vgpr_count: +(\d+)/gm;

export interface FunctionFigures {
  readonly name: string;
  readonly instructions: number;
  readonly cost: number;
  /** Of a kernel, as its vector registers allow. */
  readonly waves?: number;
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
  const declaredVgprs = new Map(
    [...assembly.matchAll(KERNEL)].map(([, name, count]) => [name, Number(count)]),
  );
  let spillDwords = -ownDwords;
  const functions = bodiesOf(assembly).map(([name, body]) => {
    const { instructions, cost, dwords, vgprs } = readFunction(body);
    spillDwords += dwords;
    const declared = declaredVgprs.get(name);
    const waves = declared === undefined ? undefined : wavesWith(Math.max(declared, vgprs, 1), cpu);
    return { name, instructions, cost, waves };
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

function readFunction(body: string): { instructions: number; cost: number; dwords: number; vgprs: number } {
  const { blocks, labels } = readBlocks(body);
  const depths = loopDepths(successorsOf(blocks, labels), MAX_LOOP_DEPTH);
  const figures = { instructions: 0, cost: 0, dwords: 0, vgprs: 0 };
  for (const [index, block] of blocks.entries()) {
    for (const line of block.filter((each) => !HINT.test(each))) {
      const dwords = scratchDwords(line);
      figures.instructions++;
      figures.dwords += dwords;
      figures.cost += (1 + SCRATCH_DWORD_COST * dwords) * LOOP_WEIGHT ** depths[index];
      for (const [, last] of line.matchAll(/\bv(?:\[\d+:)?(\d+)\b/g))
        figures.vgprs = Math.max(figures.vgprs, Number(last) + 1);
    }
  }
  return figures;
}

function readBlocks(body: string): { blocks: string[][]; labels: Map<string, number> } {
  const blocks: string[][] = [[]];
  const labels = new Map<string, number>();
  for (const raw of body.split("\n")) {
    const line = raw.split(";")[0].trim();
    if (line.endsWith(":")) {
      labels.set(line.slice(0, -1), blocks.length);
      blocks.push([]);
    } else if (/^[a-z]/.test(line)) {
      blocks[blocks.length - 1].push(line);
      if (/^s_(c?branch|setpc|endpgm)/.test(line)) blocks.push([]);
    }
  }
  return { blocks, labels };
}

function successorsOf(blocks: readonly string[][], labels: ReadonlyMap<string, number>): number[][] {
  return blocks.map((block, index) => {
    const target = labels.get(branchTarget(block) ?? "");
    const fallsThrough = index + 1 < blocks.length && !/^s_(branch|setpc|endpgm)/.test(block.at(-1) ?? "");
    return [...(target === undefined ? [] : [target]), ...(fallsThrough ? [index + 1] : [])];
  });
}

function branchTarget(block: readonly string[]): string | undefined {
  const last = block.at(-1) ?? "";
  // A long branch adds (target - here) to the program counter.
  if (last.startsWith("s_setpc")) return /\(([\w.$]+)-/.exec(block.join(" "))?.[1];
  return /^s_c?branch/.test(last) ? last.split(/\s/).at(-1) : undefined;
}

function scratchDwords(line: string): number {
  if (!/^(scratch|buffer)_(load|store)/.test(line)) return 0;
  if (line.includes("_block")) return BLOCK_DWORDS;
  const width = /^\w+?_(dwordx|b(?=64|96|128))(\d+)\b/.exec(line);
  if (!width) return 1;
  return width[1] === "b" ? Number(width[2]) / DWORD_BITS : Number(width[2]);
}

function wavesWith(used: number, cpu: Cpu): number {
  return vectorFile(targetFor(cpu), 0).wavesWith(used);
}
