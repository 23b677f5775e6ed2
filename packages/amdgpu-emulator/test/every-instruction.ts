/** Runs a launch one instruction at a time, and compares what unwinding finds with what each caller really had. */
import { sgprNumber, waveNumbers } from "@wavesmith/amdgpu-machine";
import { CallFrames } from "../src/dwarf/call-frames.ts";
import { registersOf, unwind } from "../src/dwarf/unwind.ts";
import { Code } from "../src/instructions/code.ts";
import { readDebugSections } from "../src/loader/sections.ts";
import type { Wave } from "../src/machine/wave.ts";

const range = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);
const SAVED_SGPRS = [...range(32, 8), ...range(48, 8), ...range(64, 8), ...range(80, 8), ...range(96, 6)];
const SAVED_VGPRS = range(0, 14).flatMap((stripe) => range(40 + 16 * stripe, 8));

/** The registers that a call must keep, with their dwords. */
function snapshot(wave: Wave) {
  const { exec, vgpr } = waveNumbers(wave.size);
  const registers = registersOf(wave);
  const entry = (name: string, number: number, dwords: number) => ({
    name,
    number,
    values: range(0, dwords).map(registers(number)),
  });
  return [
    entry("exec", exec, wave.size / 32),
    ...SAVED_SGPRS.map((index) => entry(`s${index}`, sgprNumber(index), 1)),
    ...SAVED_VGPRS.filter((index) => index in wave.rows).map((index) =>
      entry(`v${index}`, vgpr + index, wave.size),
    ),
  ];
}

/** `launch` runs the code object. Each complaint is given once for each instruction. */
export function unwindEverywhere(codeObject: Uint8Array, launch: () => void) {
  const frames = new CallFrames(readDebugSections(codeObject));
  const result = { wrong: new Set<string>(), lost: new Set<string>(), deepest: 0, steps: 0 };
  const stacks = new Map<Wave, ReturnType<typeof snapshot>[]>();
  const check = (wave: Wave, code: Code) => {
    const sites = wave.calls.sites();
    const stack = stacks.get(wave) ?? [];
    stacks.set(wave, stack);
    if (stack.length < sites.length) stack.unshift(snapshot(wave));
    if (stack.length > sites.length) stack.shift();
    const { callers, isComplete } = unwind(frames, wave, wave.pc);
    const complain = (kind: Set<string>, what: string) =>
      kind.add(`${what} at 0x${wave.pc.toString(16)}: ${code.textAt(wave.pc)}`);
    if (!isComplete) complain(result.lost, "return address");
    else if (callers.length !== sites.length) complain(result.wrong, "depth");
    callers.forEach(({ address, registers }, depth) => {
      if (address !== sites[depth]) complain(result.wrong, "return address");
      for (const { name, number, values } of stack.at(depth) ?? []) {
        const found = values.map((_, dword) => registers(number)(dword));
        if (found.includes(undefined)) complain(result.lost, name);
        if (found.some((value, dword) => value !== undefined && value !== values[dword]))
          complain(result.wrong, name);
      }
    });
    result.deepest = Math.max(result.deepest, callers.length);
    result.steps++;
  };
  const run = Object.getOwnPropertyDescriptor(Code.prototype, "run")?.value as Code["run"];
  Code.prototype.run = function (wave) {
    check(wave, this);
    return run.call(this, wave, 1);
  };
  try {
    launch();
  } finally {
    Code.prototype.run = run;
  }
  return result;
}
