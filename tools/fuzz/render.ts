/** Writes a program as the MIR that `llc -stop-before=greedy` would give. */
import { budgetFor, sgprTuple, topSgprs, type Budget } from "./budget.ts";
import { Dice } from "../testing/dice.ts";
import { mir } from "./line.ts";
import { MACHINES, type Machine } from "./machines.ts";
import type { FunctionPlan, Program } from "./program.ts";
import { EXTERNAL, leave } from "./statements/calls.ts";
import { writeStatements } from "./statements/index.ts";
import { consumeKept } from "./statements/scopes.ts";
import { def } from "./values.ts";
import { SCRATCH_RESOURCE, Writer, type Setting } from "./writer.ts";

/** One function: its IR, which holds only its signature and attributes, and its MIR document. */
export interface RenderedFunction {
  readonly ir: string;
  readonly document: string;
}

/** What a function is, apart from its body. */
export interface Heading {
  readonly name: string;
  readonly budget: Budget;
  readonly isInternal?: boolean;
  /** Physical registers that hold arguments, beyond those that `begin` reads. */
  readonly moreLiveIns?: readonly string[];
}

const POINTER_ARGUMENT = "$sgpr4_sgpr5";
const CALLEE = "callee";
const UNUSED_INPUTS = [
  ...["dispatch-ptr", "queue-ptr", "implicitarg-ptr", "dispatch-id", "lds-kernel-id", "flat-scratch-init"],
  ...["workgroup-id-y", "workgroup-id-z", "workitem-id-y", "workitem-id-z"],
];

export function render({ machine: name, isKernel, main, callee, isCalleeInternal }: Program): string {
  const machine = MACHINES[name];
  const setting = { isKernel, stack: main.stack, callee: callee && CALLEE };
  const functions = [renderPlan(machine, setting, main, { name: "main" })];
  if (callee) {
    const heading = { name: CALLEE, isInternal: isCalleeInternal };
    functions.push(renderPlan(machine, { isKernel: false, stack: callee.stack }, callee, heading));
  }
  return renderModule(functions);
}

function renderPlan(
  machine: Machine,
  setting: Setting,
  plan: FunctionPlan,
  heading: Omit<Heading, "budget">,
): RenderedFunction {
  const w = begin(machine, setting, plan.seed);
  writeStatements(w, plan.body);
  end(w);
  return renderFunction(w, { ...heading, budget: budgetFor(w, plan) });
}

/** Starts a function by taking its arguments: a pointer, and one VGPR in a kernel or two elsewhere. */
export function begin(machine: Machine, setting: Setting, seed = 0): Writer {
  const w = new Writer(machine, setting);
  w.dice = new Dice(seed);
  for (const register of vectorArguments(setting))
    w.emit(mir`${def(w.publish(w.temporary("vector")))} = COPY ${register}`);
  w.emit(mir`${def(w.publish(w.temporary("scalar", 2)))} = COPY ${POINTER_ARGUMENT}`);
  return w;
}

export function end(w: Writer): void {
  consumeKept(w, 0);
  leave(w);
}

function vectorArguments({ isKernel }: Setting): string[] {
  return isKernel ? ["$vgpr0"] : ["$vgpr0", "$vgpr1"];
}

export function renderModule(functions: readonly RenderedFunction[]): string {
  const ir = [
    'target triple = "amdgcn-amd-amdhsa"',
    `declare hidden i32 @${EXTERNAL}(i32, i32)`,
    ...functions.map((each) => each.ir),
  ];
  return [`--- |\n  ${ir.join("\n  ")}\n...\n`, ...functions.map((each) => each.document)].join("");
}

export function renderFunction(w: Writer, heading: Heading): RenderedFunction {
  const { isKernel, stack } = w.setting;
  const { name, budget, moreLiveIns = [] } = heading;
  const resource = isKernel && !w.hasCalls ? topSgprs(budget, 4) : sgprTuple(0, 4);
  const objects = stack.map(
    ({ size, alignment }, id) => `{ id: ${id}, size: ${size}, alignment: ${alignment} }`,
  );
  const maxAlignment = Math.max(1, ...stack.map(({ alignment }) => alignment));
  const calls = String(w.hasCalls);
  const lines = [
    "---",
    `name: ${name}`,
    "tracksRegLiveness: true",
    "noPhis: true",
    "isSSA: false",
    `frameInfo: { maxAlignment: ${maxAlignment}, adjustsStack: ${calls}, hasCalls: ${calls}, hasTailCall: ${String(w.hasTailCall)} }`,
    `stack: [${objects.join(", ")}]`,
    "machineFunctionInfo:",
    ...functionInfo(w, budget, resource).map((line) => `  ${line}`),
    "body: |",
    w
      .text([...vectorArguments(w.setting), POINTER_ARGUMENT, ...moreLiveIns])
      .replaceAll(SCRATCH_RESOURCE, resource),
    "...\n",
  ];
  return { ir: signature(w, heading), document: lines.join("\n") };
}

function functionInfo({ machine, setting }: Writer, budget: Budget, resource: string): string[] {
  const common = [
    ...(machine.hasFlatScratch ? [] : [`scratchRSrcReg: '${resource}'`]),
    "stackPtrOffsetReg: '$sgpr32'",
    `sgprForEXECCopy: '${topSgprs(budget, machine.waveSize / 32)}'`,
  ];
  if (!setting.isKernel) return [...common, "frameOffsetReg: '$sgpr33'", "returnsVoid: false"];
  const inputs = [
    machine.hasFlatScratch ? ["dispatchPtr", sgprTuple(0, 2)] : ["privateSegmentBuffer", sgprTuple(0, 4)],
    ...(machine.hasFlatScratch ? [["queuePtr", sgprTuple(2, 2)]] : []),
    ["kernargSegmentPtr", POINTER_ARGUMENT],
    ["workGroupIDX", "$sgpr6"],
    ...(machine.hasFlatScratch ? [] : [["privateSegmentWaveByteOffset", "$sgpr7"]]),
    ["workItemIDX", "$vgpr0"],
  ];
  const entries = inputs.map(([input, register]) => `  ${input}: { reg: '${register}' }`);
  return ["isEntryFunction: true", ...common, "argumentInfo:", ...entries];
}

function signature({ machine, setting }: Writer, { name, budget, isInternal }: Heading): string {
  const attributes = [
    "nounwind norecurse",
    `"target-cpu"="${machine.cpu}" "target-features"="+wavefrontsize${machine.waveSize}"`,
    // Small work-groups let a wave have any number of registers, so the two requests are always granted.
    '"amdgpu-flat-work-group-size"="1,256"',
    `"amdgpu-num-vgpr"="${budget.vgprs}" "amdgpu-num-sgpr"="${budget.sgprs + machine.extraSgprs}"`,
    ...UNUSED_INPUTS.map((input) => `"amdgpu-no-${input}"`),
  ].join(" ");
  return setting.isKernel
    ? `define amdgpu_kernel void @${name}(ptr addrspace(1) %p) ${attributes} { ret void }`
    : `define ${isInternal ? "internal" : "hidden"} i32 @${name}(i32 %a, i32 %b) ${attributes} { ret i32 0 }`;
}
