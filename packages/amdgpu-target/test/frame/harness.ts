import { amdgpuDialect as dialect, calleeSavedRegisters, registerBudget } from "@wavesmith/amdgpu-machine";
import { describe, parseMir, printMir } from "@wavesmith/mir-core";
import { expect } from "vitest";
import { postRaPseudos, prologEpilog } from "../../src/frame/passes.ts";
import { INCOMING_SP, Wave } from "./wave.ts";

export const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
export const names = (bank, indices) => indices.map((index) => `$${bank}${index}`);
export const tuple = (bank, first, dwords) =>
  `$${range(first, first + dwords)
    .map((index) => bank + index)
    .join("_")}`;

/** Stands for the program. With `wholeWave`, it sees every lane of the whole-wave VGPRs. */
export function program({ reads = [], writes = [], wholeWave = false }) {
  return [
    `S_NOP ${Number(wholeWave)}`,
    ...writes.map((each) => `implicit-def ${each}`),
    ...reads.map((each) => `implicit ${each}`),
  ].join(", ");
}

const CALLABLE = "scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3', frameOffsetReg: '$sgpr33'";
const KERNEL = `isEntryFunction: true, scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3', argumentInfo: {
  privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }, flatScratchInit: { reg: '$sgpr4_sgpr5' },
  privateSegmentWaveByteOffset: { reg: '$sgpr6' } }`.replaceAll("\n", "");

/** The MIR text of one function of one block. */
export function mir({
  convention = "",
  attributes = "",
  info = "",
  frame = "",
  stack = [],
  fixedStack = [],
  liveIns = [],
  body,
}) {
  const isKernel = convention === "amdgpu_kernel";
  const objects = (list) => `[${list.map((each, id) => `{ id: ${id}, ${each} }`).join(", ")}]`;
  return `--- |
  declare void @callee()
  define ${convention} void @f(${convention.endsWith("whole_wave") ? "i1 %active" : ""}) ${attributes} { ret void }
...
---
name: f
tracksRegLiveness: true
frameInfo: { ${frame} }
fixedStack: ${objects(fixedStack)}
stack: ${objects(stack)}
machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', ${isKernel ? KERNEL : CALLABLE}${info && `, ${info}`} }
body: |
  bb.0:
    liveins: ${liveIns.join(", ")}
${body.map((line) => `    ${line}`).join("\n")}
...
`;
}

/** `machine` is a CPU, and after a space its features. */
export function compile(machine, text, passes = [prologEpilog], triple = "amdgcn-amd-amdhsa") {
  const [cpu, features] = machine.split(" ");
  const module = parseMir(text, { dialect, triple, cpu, features });
  const [before] = module.functions;
  const after = passes.reduce(
    (fn, pass) => pass.run(fn, { module, compiledCallee: () => undefined }),
    before,
  );
  const printed = () => printMir({ ...module, functions: [after] }, { dialect });
  return { before, after, printed, lines: () => bodyLines(printed()) };
}

/** The instructions of a MIR text, without their implicit and memory operands. */
export function bodyLines(text) {
  const lines = text
    .split("body:")[1]
    .split("\n")
    .map((line) => line.trim().replace(/(,? implicit| ::).*/, ""));
  return lines.filter((line) => /^[A-Z$]|^(dead|renamable) /.test(line));
}

export const expand = (machine, text) => compile(machine, text, [postRaPseudos]);

const STARTS = [
  { exec: 0n, scc: 1 },
  { exec: 0x8000000500000006n, scc: 0 },
  { exec: 0x8000000500000006n, scc: 1 },
  { exec: -1n, scc: 0 },
];

/** Runs a function before and after, and expects the same from both and the caller's state intact. */
export function expectSameBehaviour({ before, after }) {
  const isEntry = before.info.isEntryFunction;
  const alignment = Math.max(after.frame.maxAlignment, 16);
  const start = isEntry ? 0 : Math.ceil(INCOMING_SP / alignment) * alignment;
  const addressOf = ({ object, fixed }) =>
    (fixed ? INCOMING_SP : start) +
    (fixed ? after.fixedStack : after.stack).find(({ id }) => id === object).offset;
  expectLowered(after);
  for (const { exec, scc } of STARTS) {
    const reference = new Wave(before, { exec, scc, addressOf });
    if (isEntry) reference.write(reference.target.sgpr(32), after.frame.stackSize * reference.scale);
    else reference.write(reference.target.sgpr(32), (start + 2 ** 20) * reference.scale);
    const wave = new Wave(after, { exec, scc }).run();
    expect(wave.trace).toEqual(reference.run().trace);
    const outside = wave.stores.filter(
      (address) => address < (isEntry ? 0 : INCOMING_SP) || address >= start + after.frame.stackSize,
    );
    expect(outside).toEqual([]);
    if (!isEntry) expectCallerIntact(wave, new Wave(after, { exec, scc }), reference);
  }
}

/** No pseudo or stack operand is left, and no register is past the budget. */
function expectLowered(fn) {
  const { sgprs, vgprs } = registerBudget(fn);
  const { banks } = fn.target;
  const limits = new Map([
    [banks.sgpr, sgprs],
    [banks.vgpr, vgprs],
  ]);
  const isPastBudget = ({ name, bank, unit, width }) =>
    /^[sv]gpr/.test(name) && (unit + width - bank.firstUnit) / 2 > limits.get(bank);
  const wrong = fn.blocks[0].instructions.filter(
    ({ opcode, operands }) =>
      !fn.target.supports(describe(fn.target, opcode)) ||
      operands.some(
        (each) => each.kind === "stack" || (each.kind === "physical" && isPastBudget(each.register)),
      ),
  );
  expect(wrong.map(({ opcode }) => opcode)).toEqual([]);
}

function expectCallerIntact(wave, entry, reference) {
  const { target, fn } = wave;
  const preserved = calleeSavedRegisters(fn);
  const results = fn.blocks[0].instructions
    .at(-1)
    .operands.filter((each) => each.kind === "physical")
    .map((each) => each.register);
  const { active } = entry;
  const changed = [];
  const scalars = range(0, 100)
    .map((index) => target.sgpr(index))
    .filter((each) => preserved.hasAll(each));
  for (const register of [...scalars, target.exec, target.sgpr(32), target.sgpr(33)]) {
    if (wave.read(register) !== entry.read(register)) changed.push(register.name);
  }
  for (const unit of wave.touched) {
    const register = target.registers.registerAt(unit, 2);
    const inActiveLanes = results.includes(register) ? reference : preserved.hasAll(register) ? entry : wave;
    const differs = (value, lane) =>
      value !== (active.includes(lane) ? inActiveLanes : entry).vector(unit)[lane];
    if (wave.vector(unit).some(differs)) changed.push(register.name);
  }
  expect(changed).toEqual([]);
}
