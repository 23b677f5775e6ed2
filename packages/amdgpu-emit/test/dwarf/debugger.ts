/** As much of a debugger as the tests need. It reads locations as llvm-dwarfdump prints them. */
import { loadCodeObject, type Launch } from "@wavesmith/amdgpu-emulator";
import { Program, type Wave } from "@wavesmith/amdgpu-emulator/internal";
import { vi } from "vitest";
import { withFile } from "../../../../tools/testing/code-objects.ts";
import { runLlvm } from "../../../../tools/testing/llvm.ts";

export interface Located {
  readonly name: string;
  readonly bytes: (wave: Wave, lane: number) => (number | undefined)[];
  readonly start: number;
  readonly end: number;
  readonly expression: string;
}

const FIRST_AGPR_ROW = 256;
const RANGE = /\[(0x\w+), (0x\w+)\)(?:: (.*?)\)?$)?/gm;

/** `sizes` has the bytes of the variables that are wanted. */
export function readLocations(codeObject: Uint8Array, sizes: Record<string, number>): Located[] {
  const dump = withFile(codeObject, (path) => runLlvm("llvm-dwarfdump", [path]));
  const rangesIn = (text: string) =>
    [...text.matchAll(RANGE)].map(([, start, end, expression]) => ({
      start: Number(start),
      end: Number(end),
      expression,
    }));
  const scopes: { start: number; end: number }[][] = [];
  return dump.split("\n\n").flatMap((entry) => {
    const depth = /^0x\w+:( +)DW_TAG/.exec(entry)?.[1].length ?? 0;
    const [, start, end] = /low_pc\t\((\w+)\)\s+DW_AT_high_pc\t\((\w+)/.exec(entry) ?? [];
    scopes[depth] = start ? [{ start: Number(start), end: Number(end) }] : rangesIn(entry);
    const [, name] = /DW_AT_(?:name|abstract_origin)\t.*"(\w+)"/.exec(entry) ?? [];
    if (!/DW_TAG_(?:variable|formal)/.test(entry) || !(name in sizes)) return [];
    const [, only] = /DW_AT_location\t\((DW_OP.*)\)/.exec(entry) ?? [];
    const ranges = only
      ? scopes[depth - 2].map((range) => ({ ...range, expression: only }))
      : rangesIn(entry);
    return ranges.map((range) => ({
      name,
      ...range,
      bytes: (wave: Wave, lane: number) => evaluate(range.expression, sizes[name], wave, lane),
    }));
  });
}

/** Runs a kernel, and stops it before each instruction, whose source line it gives. */
export function stepThrough(
  codeObject: Uint8Array,
  kernel: string,
  launch: Launch,
  stop: (wave: Wave, line: number) => void,
): void {
  const table = withFile(codeObject, (path) => runLlvm("llvm-dwarfdump", ["--debug-line", path]));
  const rows = [...table.matchAll(/^(0x\w{16}) +(\d+)/gm)].map(([, address, line]) => [
    Number(address),
    Number(line),
  ]);
  rows.sort(([a], [b]) => a - b);
  const spy = vi.spyOn(Program.prototype, "code").mockImplementation(function (this: Program, descriptor) {
    spy.mockRestore();
    const code = this.code(descriptor);
    const run = code.run.bind(code);
    code.run = (wave) => {
      stop(wave, rows.findLast(([address]) => address <= wave.pc)?.[1] ?? 0);
      return run(wave, 1);
    };
    return code;
  });
  loadCodeObject(codeObject).launch(kernel, launch);
}

function registerBytes(name: string, wave: Wave): Uint8Array {
  const [, bank, index] = /^([SVA])GPR(\d+)/.exec(name) ?? [];
  if (bank === "S") return new Uint8Array(Int32Array.of(wave.scalars[Number(index)]).buffer);
  const number = Number(name) - (wave.size === 32 ? 1536 : 2560);
  const isAgpr = bank ? bank === "A" : number >= 512;
  const row = wave.rows[(bank ? Number(index) : number % 512) + (isAgpr ? FIRST_AGPR_ROW : 0)];
  return new Uint8Array(row.buffer, row.byteOffset, row.byteLength);
}

function evaluate(expression: string, size: number, wave: Wave, lane: number): (number | undefined)[] {
  const bytes: (number | undefined)[] = [];
  const stack: number[] = [];
  const pop = () => stack.pop() ?? NaN;
  let read: ((at: number) => number) | undefined;
  let offset = 0;
  const take = (count: number) => {
    for (let at = 0; at < count; at++) bytes.push(read?.(offset + at));
    [read, offset] = [undefined, 0];
  };
  for (const operation of expression.replaceAll("DW_OP_LLVM_user ", "").split(", ")) {
    const [name, ...words] = operation.replace(/^DW_OP_(?:LLVM_)?/, "").split(" ");
    const number = Number(words[0]);
    if (name === "constu") stack.push(number);
    else if (name === "push_lane") stack.push(lane);
    else if (name === "mul") stack.push(pop() * pop());
    else if (name === "shr") stack.push(2 ** -pop() * pop());
    else if (name === "plus_uconst") stack.push(pop() + number);
    else if (name === "offset") offset = pop();
    else if (name === "offset_uconst") offset = number;
    else if (name === "piece") take(number);
    else if (name === "implicit_value") read = (at) => Number(words[at + 1]);
    else if (name === "regx") read = (at) => registerBytes(words[0], wave)[at];
    else if (name === "bregx") {
      const [, register, addend] = /^SGPR(\d+)(.+)/.exec(words[0]) ?? [];
      stack.push(wave.scalars[Number(register)] + Number(addend));
    } else if (name === "form_aspace_address" && pop() === 5) {
      offset = pop();
      read = (at) => Object.assign(wave.scratch, { lane }).load(at, 1) & 0xff;
    } else throw new Error(`cannot evaluate '${operation}'`);
  }
  if (read) take(size);
  return bytes;
}
