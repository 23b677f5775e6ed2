import { machinePasses } from "@wavesmith/amdgpu-isel";
import { inPassOrder, MIR_PASSES } from "@wavesmith/amdgpu-machine";
import { scheduleRange } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { wholeAmdgpuBackend } from "../src/amdgpu.ts";
import { exampleNames, readExample } from "../../../tools/examples/build.ts";
import { amdgpu, check, compile, compileAndCheck } from "../src/index.ts";

const labelsOf = (range) => scheduleRange(amdgpu.backend.pipeline, range).steps.map(({ label }) => label);
const labels = labelsOf({ startBefore: "greedy", stopAfter: "postrapseudos" });
const framingLabels = labelsOf({ startBefore: "greedy", stopAfter: "prologepilog" });

/** A function with more scalars live around a loop than there are SGPRs. */
function manyScalars() {
  const values = Array.from({ length: 140 }, (_, index) => `%${index}`);
  return [
    "--- |",
    '  define void @scalars() "target-cpu"="gfx942" { ret void }',
    "...",
    "---",
    "name: scalars",
    "tracksRegLiveness: true",
    "machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }",
    "body: |",
    "  bb.0:",
    ...values.map((value) => `    S_NOP 0, implicit-def ${value}:sreg_32`),
    "  bb.1:",
    ...values.map((value) => `    S_NOP 1, implicit ${value}`),
    "    S_CBRANCH_EXECNZ %bb.1, implicit $exec",
    "  bb.2:",
    "    SI_RETURN",
    "...",
  ].join("\n");
}

const inputs = [
  ...exampleNames().map((name) => [name, readExample(`${name}.mir`)]),
  ["scalars", manyScalars()],
];

test("SGPRs that do not fit go to lanes, and the report says so", () => {
  expect(compile(manyScalars()).reports()[0].spills.lanes).toBeGreaterThan(30);
});

describe.each(inputs)("%s", (_, input) => {
  const stopped = (stopAfter: string) => compile(input, { passes: { stopAfter }, verifyEach: true }).text();

  test("comes out with no virtual register or stack object in its code", () => {
    const { functions } = compile(input).module;
    const operands = functions.flatMap((fn) =>
      fn.blocks.flatMap((block) => block.instructions.flatMap((each) => each.operands)),
    );
    expect(operands.length).toBeGreaterThan(0);
    expect(operands.filter(({ kind }) => kind === "virtual" || kind === "stack")).toEqual([]);
  });

  test.each(labels.slice(0, -1))("stopping after %s and resuming gives what one run gives", (label) => {
    const passes = { startAfter: label, stopAfter: "postrapseudos" };
    expect(compile(stopped(label), { passes }).text()).toBe(stopped("postrapseudos"));
  });

  test.each(framingLabels)("compile sees by itself that the input stands after %s", (label) => {
    expect(compile(stopped(label)).text()).toBe(compile(input).text());
  });

  test("compile leaves code that is past its frames alone", () => {
    expect(compile(stopped("postrapseudos")).text()).toBe(stopped("postrapseudos"));
  });
});

test.each(exampleNames())("%s gives the same bytes wherever emission is stopped and resumed", (name) => {
  const framed = compile(readExample(`${name}.mir`));
  const expected = framed.codeObject();
  for (const label of labelsOf({ startAfter: "prologepilog" })) {
    const stopped = amdgpu.run(framed.module, { passes: { stopAfter: label } });
    const resumed = compile(amdgpu.print(stopped), { passes: { startAfter: label } });
    expect(resumed.codeObject(), label).toEqual(expected);
  }
  expect(amdgpu.emit(framed.input).codeObject()).toEqual(expected);
});

test("code that is emitted again has no clause or delay twice", () => {
  const once = compile(readExample("collatz.mir"));
  const hints = (assembly) => assembly.match(/s_clause|s_delay_alu/g).length;
  expect(hints(compile(amdgpu.print(once.finalModule())).assembly())).toBeLessThanOrEqual(
    hints(once.assembly()),
  );
});

test("IR without a triple or a function is for the HSA runtime", () => {
  expect(compile("@x = addrspace(1) global i8 1", { cpu: "gfx900" }).assembly()).toContain("amdhsa--gfx900");
});

test("the table of passes orders them, and names all of them and no other", () => {
  const { passes } = wholeAmdgpuBackend.pipeline;
  expect(passes.map(({ name }) => name)).toEqual(MIR_PASSES);
  expect(inPassOrder(machinePasses.toReversed())).toEqual(machinePasses);
  expect(() => inPassOrder([{ name: "greedy" }, { name: "b" }])).toThrow("lacks 'b'");
});

test("IR cannot skip passes", () => {
  const options = { cpu: "gfx900", passes: { startBefore: "greedy" } };
  expect(() => compile("define void @f() { ret void }", options)).toThrow(/needs every pass/);
});

test("a CPU without machine code is still allocated for", () => {
  const result = compile(manyScalars().replace("gfx942", "gfx803"));
  expect(result.text()).toContain("SI_RETURN");
  expect(() => result.assembly()).toThrow(/cannot be written for gfx803/);
});

test.each(["gfx900", "gfx942", "gfx1200"])(
  "on %s, a function whose info names no stack registers keeps the ABI's free for its spills",
  (cpu) => {
    const values = [
      ...Array.from({ length: 140 }, (_, index) => `%${index}:sreg_32`),
      ...Array.from({ length: 300 }, (_, index) => `%${140 + index}:vgpr_32`),
    ];
    const body = [
      ...values.map((value) => `S_NOP 0, implicit-def ${value}`),
      ...values.map((value) => `S_NOP 1, implicit ${value}`),
      "SI_RETURN",
    ];
    const text = `name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${body.join("\n    ")}\n`;
    const result = compileAndCheck(text, { cpu, verifyEach: true });
    expect(result.reports()[0].spills.scratch).toBeGreaterThan(0);
    expect(result.check.verdict).toBe("proved");
  },
);

describe("an llc command in the opening comments", () => {
  const body = "---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n";
  const run = (cpu) => `# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=${cpu} -o - %s\n`;
  const cpuOf = (text, options) => compile(text, options).module.functions[0].target.cpu;

  test("names the CPU if nothing else does", () => {
    expect(cpuOf(run("gfx942") + body)).toBe("gfx942");
    expect(check(run("gfx942") + compile(run("gfx942") + body).text()).verdict).toBe("proved");
  });

  test("yields to the option", () => {
    expect(cpuOf(run("gfx942") + body, { cpu: "gfx900" })).toBe("gfx900");
  });

  test("is not believed if another says otherwise", () => {
    expect(() => compile(run("gfx942") + run("gfx900") + body)).toThrow(/CPU/);
  });
});

const INDIRECT_CALL = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %table) "amdgpu-num-vgpr"="40" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr ptr, ptr addrspace(1) %table, i32 %lane
  %callee = load ptr, ptr addrspace(1) %place
  %answer = call i32 %callee(i32 %lane)
  store i32 %answer, ptr addrspace(1) %place
  ret void
}`;

test.each(["gfx942", "gfx1100"])(
  "IR for %s gives the same code wherever it is stopped and resumed",
  (cpu) => {
    const expected = compile(INDIRECT_CALL, { cpu }).assembly();
    for (const label of labelsOf({})) {
      const stopped = compile(INDIRECT_CALL, { cpu, passes: { stopAfter: label } }).text();
      expect(compile(stopped, { cpu, passes: { startAfter: label } }).assembly(), label).toBe(expected);
    }
  },
);

test.each([
  ["gfx942", 8, 64],
  ["gfx900", 10, 24],
])("a tuple that is wider than the VGPRs of %s at %i waves can be indexed", (cpu, waves, vgprs) => {
  const ir = `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %index) "amdgpu-waves-per-eu"="${waves},${waves}" "amdgpu-flat-work-group-size"="1,256" {
    %lane = call i32 @llvm.amdgcn.workitem.id.x()
    %place = getelementptr <32 x i32>, ptr addrspace(1) %out, i32 %lane
    %all = load <32 x i32>, ptr addrspace(1) %place
    %old = extractelement <32 x i32> %all, i32 %index
    %new = add i32 %old, %lane
    %changed = insertelement <32 x i32> %all, i32 %new, i32 %index
    store <32 x i32> %changed, ptr addrspace(1) %place
    ret void
  }`;
  const result = compileAndCheck(ir, { cpu });
  expect(result.check.verdict).toBe("proved");
  expect(result.reports()[0].registers.VGPRs).toBeLessThanOrEqual(vgprs);
});

test("an accumulator that fills the VGPRs of 8 waves goes to the AGPRs", () => {
  const ir = `define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a) "amdgpu-waves-per-eu"="8,8" "amdgpu-flat-work-group-size"="1,256" {
    %sum = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float 2.0, <32 x float> zeroinitializer, i32 0, i32 0, i32 0)
    store <32 x float> %sum, ptr addrspace(1) %p
    ret void
  }`;
  const result = compileAndCheck(ir, { cpu: "gfx942" });
  expect(result.check.verdict).toBe("proved");
  expect(result.assembly()).toMatch(/v_mfma\S+ a\[0:31\]/);
  expect(result.reports()[0].occupancy).toBe(8);
});

test("values survive a call that keeps no register", () => {
  const stopped = compile(INDIRECT_CALL, { cpu: "gfx942", passes: { stopBefore: "greedy" } }).text();
  const result = compileAndCheck(stopped.replace(/csr_amdgpu\w*/, "CustomRegMask()"), { cpu: "gfx942" });
  expect(result.text()).toContain("CustomRegMask()");
  expect(result.check.verdict).toBe("proved");
});

test("a prologue leaves alone what is live in code without live-in lists", () => {
  const mir = `name: f
machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33', wwmReservedRegs: ['$vgpr1'] }
body: |
  bb.0:
    $vgpr1 = V_MOV_B32_e32 0, implicit $exec
  bb.1:
    S_NOP 0, implicit $sgpr0_sgpr1
    SI_RETURN`;
  const framed = compile(mir, { cpu: "gfx942", passes: ["prologepilog"] }).text();
  expect(/(\S+) = S_X?OR_SAVEEXEC_B64/.exec(framed)[1]).toBe("$sgpr2_sgpr3");
});
