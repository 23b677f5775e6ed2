import { compile } from "@wavesmith/compiler";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import schema from "../schema.json" with { type: "json" };
import { AllocatedError, explain, renderText, withAttributes, type ExplainOptions } from "../src/index.ts";
import { example, holding, kernelMir, longFunction } from "./inputs.ts";

const only = (text: string, options: ExplainOptions = {}) =>
  explain(text, { cpu: "gfx1200", ...options }).functions[0];
const CAPPED = holding(32, { attributes: '"amdgpu-num-vgpr"="24"' });

describe("budgets", () => {
  test.each([
    ['"amdgpu-num-vgpr"="32"', 32, "attribute", '"amdgpu-num-vgpr"="32"'],
    ['"amdgpu-waves-per-eu"="8"', 32, "attribute", '"amdgpu-waves-per-eu"="8"'],
    ['"amdgpu-waves-per-eu"="1"', 64, "work-group-size", "1024"],
    ['"amdgpu-flat-work-group-size"="1,64"', 256, "hardware", undefined],
  ])("with %s there are %i VGPRs, by %s", (attributes, registers, source, detail) => {
    expect(only(holding(4, { attributes }), { cpu: "gfx900" }).budgets[0]).toEqual({
      bank: "vgpr",
      registers,
      source,
      detail,
      setting: source === "attribute" ? detail : undefined,
    });
  });
});

describe("occupancy", () => {
  const withLds = (bytes: number) =>
    holding(4, {
      attributes: '"amdgpu-flat-work-group-size"="256,256"',
      between: "store volatile i8 0, ptr addrspace(3) @shared",
      after: `@shared = addrspace(3) global [${bytes} x i8] poison`,
    });

  test("shedding the LDS that it asks for gains a wave, and a byte less does not", () => {
    const { occupancy, limits } = only(withLds(20_000), { cpu: "gfx900" });
    expect(limits).toEqual([{ resource: "lds", used: 20_000, waves: 3, shed: 3616, wavesAfter: 4 }]);
    expect(only(withLds(20_000 - 3616), { cpu: "gfx900" }).occupancy).toBe(occupancy + 1);
    expect(only(withLds(20_000 - 3615), { cpu: "gfx900" }).occupancy).toBe(occupancy);
  });

  test("an attribute that asks for few waves is a limit", () => {
    const attributes = '"amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="1,2"';
    expect(only(holding(4, { attributes }), { cpu: "gfx900" }).limits).toEqual([
      { resource: "waves-per-eu", used: 2, waves: 2, setting: '"amdgpu-waves-per-eu"="1,2"' },
    ]);
  });

  test("a callee that needs the registers is named", () => {
    const after = 'define void @wide() noinline {\n call void asm sideeffect "", "~{v150}"()\n ret void\n}';
    const { limits } = only(holding(4, { between: "call void @wide()", after }));
    expect(limits[0]).toMatchObject({ resource: "vgpr", used: 151, callee: "wide" });
  });
});

describe("spills", () => {
  test("the peak's values add up, and the spilled one is named with its line", () => {
    const { peaks, spilledValues, spills } = only(CAPPED);
    expect(peaks[0]).toMatchObject({ bank: "vgpr", available: 24 });
    expect(peaks[0].values[0]).toMatchObject({ name: "%tile", registers: 32, place: { line: 5 } });
    expect(peaks[0].values.reduce((sum, each) => sum + each.registers, 0)).toBe(peaks[0].live);
    expect(spilledValues[0]).toMatchObject({ name: "%tile", tier: "scratch", reason: "peak", loopDepth: 0 });
    expect(spilledValues.reduce((sum, each) => sum + each.stores, 0)).toBe(spills.scratch);
  });

  test("a call is to blame when too few registers outlast it", () => {
    const { peaks, spilledValues } = only(
      holding(32, { between: "call void @far()", after: "declare void @far()" }),
      { cpu: "gfx900" },
    );
    expect(peaks[0]).toMatchObject({ callee: "far", place: { line: 6 } });
    expect(spilledValues[0]).toMatchObject({ reason: "call", reasonPlace: { line: 6 } });
  });

  test("a tuple that fits in number but in no one place spills for alignment", () => {
    // Each of the two instructions in the middle overwrites every other register.
    const overwrite = (first: number) =>
      `S_NOP 0${Array.from({ length: 12 }, (_, at) => `, implicit-def $vgpr${2 * at + first}`).join("")}`;
    const halves = [overwrite(0), overwrite(1)];
    const body = ["S_NOP 0, implicit-def %0:vreg_128", ...halves, "S_NOP 0, implicit %0", "S_ENDPGM 0"];
    const { spilledValues } = only(kernelMir(body, '"amdgpu-num-vgpr"="24"'));
    expect(spilledValues).toMatchObject([{ name: "%0", reason: "alignment" }]);
  });

  test("the lanes that an atomic's reduction writes are no spills, and add nothing to the peak", () => {
    const between = `%sum = atomicrmw add ptr addrspace(1) %buffer, i32 %id syncscope("agent") monotonic
      store volatile i32 %sum, ptr addrspace(1) %address`;
    const { spills, peaks, registers } = only(holding(32, { between }));
    expect(spills.lanes).toBe(0);
    expect(peaks[0].available).toBeLessThan(only(holding(32)).peaks[0].available);
    expect(peaks[0].live).toBeLessThanOrEqual(registers.vgpr);
  });

  test("nor are they in a function that is no kernel", () => {
    const text = `target triple = "amdgcn-amd-amdhsa"
      define i32 @add(ptr addrspace(1) inreg %buffer, i32 %value) {
        %sum = atomicrmw add ptr addrspace(1) %buffer, i32 %value syncscope("agent") monotonic
        ret i32 %sum
      }`;
    expect(compile(text, { cpu: "gfx1200" }).assembly()).toContain("v_writelane_b32");
    expect(only(text, { cpu: "gfx1200" }).spills.lanes).toBe(0);
  });

  test("spills to AGPRs are counted", () => {
    const { spills, spilledValues } = only(longFunction(200), { cpu: "gfx942", advice: false });
    expect(spills.registers).toBeGreaterThanOrEqual(80 - 64);
    expect(new Set(spilledValues.map(({ tier, reason }) => `${tier} ${reason}`))).toEqual(
      new Set(["registers peak"]),
    );
  });
});

describe("advice", () => {
  test.each([
    ['"amdgpu-num-vgpr"="24"', 32, { "amdgpu-num-vgpr": null }],
    ['"amdgpu-waves-per-eu"="8"', 32, { "amdgpu-waves-per-eu": "7" }],
    ["", 64, { "amdgpu-flat-work-group-size": "1,512" }],
  ])("for %s holds when it is followed", (attributes, dwords, expected) => {
    const text = holding(dwords, { attributes });
    const [advice] = only(text, { cpu: "gfx900" }).advice;
    expect(advice.attributes).toEqual(expected);
    const [report] = compile(withAttributes(text, new Map([["hold", advice.attributes]])), {
      cpu: "gfx900",
    }).reports();
    expect(report).toMatchObject({ spills: { scratch: 0 }, occupancy: advice.result.occupancy });
  });

  test("changing attributes keeps the lines, and leaves a function with the same group alone", () => {
    const text = `define void @"a b"(ptr byval(i32) %p) unnamed_addr #0 { ret void }\ndefine void @c() #0 { ret void }\nattributes #0 = { cold "k"="1" }`;
    const lines = withAttributes(text, new Map([["a b", { k: "2" }]])).split("\n");
    expect(lines[0].replace(/ +/g, " ")).toBe(
      'define void @"a b"(ptr byval(i32) %p) unnamed_addr "k"="2" cold { ret void }',
    );
    expect(lines.slice(1)).toEqual(text.split("\n").slice(1));
  });
});

describe("the whole", () => {
  test("the data keeps to the schema, which can also refuse", () => {
    const validate = new Ajv().compile(schema);
    const framed = compile(example("moments.mir")).text();
    for (const explanation of [
      explain(example("collatz.ll"), { timeline: true }),
      explain(example("moments.ll"), { timeline: true }),
      explain(example("matmul.ll"), { dynamicLds: 2048, advice: false }),
      explain(example("softmax.ll")),
      explain(holding(64, { attributes: '"amdgpu-flat-work-group-size"="1024,1024"' }), { cpu: "gfx900" }),
      explain(example("moments.mir"), { allocated: framed }),
      explain(framed, { cpu: "gfx1200" }),
      explain(longFunction(100), { cpu: "gfx942" }),
    ]) {
      validate(explanation);
      expect(validate.errors).toBeNull();
      expect(JSON.parse(JSON.stringify(explanation))).toStrictEqual(explanation);
      expect(validate({ ...explanation, functions: [{}] })).toBe(false);
    }
  });

  test("functions are picked by pattern", () => {
    const text = ["gemm_a", "gemm_b", "other"]
      .map((name) => `define void @${name}() { ret void }`)
      .join("\n");
    expect(explain(text, { cpu: "gfx942", functions: ["g*_*"] }).omitted).toEqual(["other"]);
    expect(() => explain(text, { cpu: "gfx942", functions: ["gemm"] })).toThrow(
      "no function is named 'gemm'",
    );
  });

  test("an allocation of something else is refused", () => {
    const mir = example("moments.mir");
    expect(() => explain(mir, { allocated: mir })).toThrow(AllocatedError);
    expect(() => explain(mir, { allocated: compile(example("saxpy.mir")).text() })).toThrow(
      "'moments' is not in the allocated MIR",
    );
  });

  test("a name cannot send escapes to the terminal", () => {
    expect(renderText(explain(holding(4, { name: '"a\\1B[2J"' }), { cpu: "gfx1200" }))).toContain(
      "a\uFFFD[2J",
    );
  });
});
