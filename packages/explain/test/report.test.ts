/** What a report says of launches, languages, loops, callees and whole modules. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { explain, renderText, withAttributes, type ExplainOptions } from "../src/index.ts";
import { example, holding } from "./inputs.ts";

const report = (text: string, options: ExplainOptions = {}) =>
  renderText(explain(text, { cpu: "gfx900", ...options }));
const only = (text: string, options: ExplainOptions = {}) =>
  explain(text, { cpu: "gfx900", ...options }).functions[0];
/** Further functions for a module that `holding` begins. */
const another = (...[dwords, options]: Parameters<typeof holding>) =>
  /define[^]*?\n}/.exec(holding(dwords, options))[0].replace("#0", options.attributes ?? "");

describe("dynamic LDS", () => {
  const using = (dwords: number, after = "") =>
    holding(dwords, {
      attributes: '"amdgpu-flat-work-group-size"="256,256"',
      between: "store volatile i8 0, ptr addrspace(3) @shared",
      after: `@shared = external addrspace(3) global [0 x i8]\n${after}`,
    });

  test("of unknown size is said to be so, and no wave is promised", () => {
    const text = report(using(32));
    expect(text).toMatch(/dynamic LDS of unknown size[^]*7 of 10 waves a SIMD at most[^]*--lds BYTES/);
    expect(text).not.toContain("Advice");
  });

  test("counts towards occupancy, and towards advice", () => {
    expect(only(using(32), { dynamicLds: 32_768 })).toMatchObject({
      occupancy: 2,
      ldsBytes: 0,
      dynamicLdsBytes: 32_768,
      limits: [{ resource: "lds", used: 32_768 }, { resource: "vgpr" }],
      advice: [],
    });
    expect(only(using(32), { dynamicLds: 16 }).advice).toMatchObject([{ goal: "more-waves" }]);
  });

  test("is only for the kernels that use it", () => {
    const { functions } = explain(using(4, another(4, { name: "plain" })), {
      cpu: "gfx900",
      dynamicLds: 1024,
    });
    expect(functions.map(({ dynamicLdsBytes }) => dynamicLdsBytes)).toEqual([1024, undefined]);
  });

  test.each([
    [65_537, "gfx900 has 65536 for a work-group"],
    [-1, "a whole number of bytes"],
  ])("of %i bytes is refused", (dynamicLds, message) => {
    expect(() => only(using(4), { dynamicLds })).toThrow(message);
  });
});

describe("advice", () => {
  const HIP = "@__hip_cuid_1 = addrspace(1) global i8 0";
  const TRITON = "@global_smem = external addrspace(3) global [0 x i8]";
  const GROUP = '"amdgpu-flat-work-group-size"="1,256"';

  test.each([
    [HIP, "", 64, "with __launch_bounds__(512)"],
    [HIP, `${GROUP} "amdgpu-waves-per-eu"="8"`, 32, "with __launch_bounds__(256, 7)"],
    [HIP, '"amdgpu-waves-per-eu"="8"', 32, "with __attribute__((amdgpu_waves_per_eu(7)))"],
    [TRITON, `${GROUP} "amdgpu-waves-per-eu"="8, 8"`, 32, "with waves_per_eu=7"],
    ["", '"amdgpu-num-vgpr"="24"', 32, 'without "amdgpu-num-vgpr"="24"'],
  ])("beside '%s', for %s, is in that language", (after, attributes, dwords, change) => {
    const fn = only(holding(dwords, { attributes, after }));
    expect(fn.advice).toMatchObject([{ change, result: { spills: { scratch: 0 } } }]);
    expect(fn.shortfalls).toBeUndefined();
  });

  test("for Triton never changes the size of the work-group, which would be another kernel", () => {
    expect(only(holding(64, { after: TRITON }))).toMatchObject({
      advice: [],
      shortfalls: [{ bank: "vgpr" }],
    });
  });

  test("says how much must go if no setting helps, and that much is enough", () => {
    const attributes = '"amdgpu-flat-work-group-size"="1024,1024"';
    const scalars = (count: number) => {
      const each = (line: (at: number) => string) =>
        Array.from({ length: count }, (_, at) => line(at)).join("\n");
      const loads = each((at) => `%v${at} = load volatile i32, ptr addrspace(1) %address`);
      return holding(4, {
        attributes,
        between: `${loads}\n${each((at) => `store volatile i32 %v${at}, ptr addrspace(1) %address`)}`,
      });
    };
    const [{ registers }] = only(scalars(80)).shortfalls;
    expect(report(scalars(80))).toMatch(
      new RegExp(`no setting helps\\n.*at least ${registers} VGPRs must go`),
    );
    expect(only(scalars(80 - registers)).spills.scratch).toBe(0);
    expect(only(scalars(81 - registers)).spills.scratch).toBeGreaterThan(0);
  });
});

describe("the Triton example", () => {
  const ir = example("matmul.ll");
  const readSource = () => example("matmul.py");
  const [kernel] = explain(ir, { readSource, dynamicLds: 2048 }).functions;

  test.each([
    ["its source", ir.replace(/^ *#dbg_value.*\n/gm, ""), readSource],
    ["Triton's records", ir, undefined],
  ])("has its accumulator named by %s alone", (_, text, readSource) => {
    const [{ peaks }] = explain(text, { readSource, advice: false }).functions;
    expect(peaks[0].values[0]).toMatchObject({ name: "total", registers: 64, place: { line: 20 } });
  });

  test("gets advice that holds", () => {
    const [{ change, attributes }] = kernel.advice;
    const waves = /^with waves_per_eu=(\d+)$/.exec(change)[1];
    expect(attributes).toEqual({ "amdgpu-waves-per-eu": `${waves}, ${waves}` });
    expect(compile(withAttributes(ir, new Map([["matmul", attributes]]))).reports()[0].spills.scratch).toBe(
      0,
    );
  });
});

describe("the hottest loop", () => {
  const looping = (body: string) => `define amdgpu_kernel void @k(ptr addrspace(1) %buffer, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %id, %entry ], [ %y, %loop ]
  ${body}
  %next = add i32 %turn, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  store i32 %y, ptr addrspace(1) %buffer
  ret void
}`;

  test("that chases pointers waits for memory", () => {
    const { hotLoop } = only(
      looping(
        "%at = getelementptr i32, ptr addrspace(1) %buffer, i32 %x\n%y = load i32, ptr addrspace(1) %at",
      ),
    );
    expect(hotLoop).toMatchObject({ bound: "latency", loopDepth: 1, hasBranches: false, hasCalls: false });
    expect(hotLoop.stalls[0]).toMatchObject({ waitsFor: "vector-memory", from: { line: 9 } });
    expect(hotLoop.cycles).toBeGreaterThan(320);
  });

  test("that only multiplies is bound by the vector unit, and is called an estimate", () => {
    const text = looping("%a = mul i32 %x, %x\n%b = mul i32 %a, %id\n%y = mul i32 %b, %b");
    expect(only(text).hotLoop).toMatchObject({ bound: "vector", stalls: [] });
    expect(only(text).hotLoop.units[0]).toEqual({ unit: "vector", cycles: 3 * 16 });
    expect(report(text)).toMatch(/Hot loop +an estimated \d+ cycles/);
  });

  test("that spills waits for its reloads", () => {
    const [{ hotLoop }] = explain(example("moments.ll"), { advice: false }).functions;
    expect(hotLoop.place.line).toBe(10);
    expect(hotLoop.stalls.map(({ waitsFor }) => waitsFor)).toContain("reload");
  });

  test("is left out for a CPU that Wavesmith writes no code for", () => {
    expect(only(looping("%y = mul i32 %x, %x"), { cpu: "gfx803" })).not.toHaveProperty("hotLoop");
  });
});

describe("a module", () => {
  const attributes = '"amdgpu-num-vgpr"="24"';
  const others = [
    another(32, { name: "_Z4somePi", attributes }),
    another(64, { name: "_ZN2ns4mostILi1ELi2EEEvPi", attributes }),
  ];
  const text = holding(4, { name: "clean", after: others.join("\n") });

  test("opens with an overview, the worst first, and hints at -g", () => {
    const lines = report(text, { advice: false }).trimEnd().split("\n");
    expect(lines.slice(3, 6).map((line) => line.split("  ").at(-1))).toEqual([
      "ns::most<1, 2>",
      "some",
      "clean",
    ]);
    expect(lines[7]).toMatch(/^ns::most<1, 2> {2}kernel/);
    expect(lines.at(-1)).toContain("Compile with -g");
  });

  test("says the same of a kernel that is picked as in the whole", () => {
    const picked = explain(text, { cpu: "gfx900", functions: ["ns::most"] });
    expect(picked.functions).toEqual(explain(text, { cpu: "gfx900" }).functions.slice(2));
    expect(picked.omitted).toEqual(["clean", "_Z4somePi"]);
  });

  test.each([
    ["call void @middle(ptr addrspace(1) %buffer)", "", "its callee heavy spills"],
    [
      "%f = load ptr, ptr addrspace(1) %buffer\ncall void %f()",
      "@f = addrspace(1) global ptr @middle",
      "its possible callee heavy spills",
    ],
  ])("says of a kernel that does '%s' that a callee spills", (between, table, words) => {
    const heavy = another(64, { name: "_Z5heavyPi", attributes: "noinline" }).replace("amdgpu_kernel ", "");
    const middle =
      "define void @middle(ptr addrspace(1) %p) noinline {\ncall void @_Z5heavyPi(ptr addrspace(1) %p)\nret void\n}";
    const lines = report(holding(1, { between, after: [heavy, middle, table].join("\n") }), {
      functions: ["hold"],
    });
    expect(lines).toContain(words);
    expect(lines).not.toMatch(/Spills +none/);
  });
});
