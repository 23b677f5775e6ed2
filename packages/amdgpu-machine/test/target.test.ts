import { CompileError } from "@wavesmith/diagnostics";
import { indexInBank, overlaps } from "@wavesmith/register-info";
import { describe, expect, test } from "vitest";
import { NO_OPERAND } from "../src/mir/opcode.ts";
import { amdgpuTarget } from "../src/target.ts";

const gfx942 = amdgpuTarget({ cpu: "gfx942" });
const { registers } = gfx942;

function refusal(options) {
  try {
    amdgpuTarget(options);
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics[0];
  }
  return undefined;
}

describe("a target", () => {
  test.each([
    [{}, 64, false],
    [{ triple: "amdgcn-amd-amdhsa" }, 64, false],
    [{ cpu: "fiji" }, 64, false],
    [{ cpu: "gfx900", features: "+enable-flat-scratch" }, 64, true],
    [{ cpu: "gfx942" }, 64, true],
    [{ cpu: "gfx10-3-generic" }, 32, false],
    [{ cpu: "gfx1200", features: "+wavefrontsize64" }, 64, true],
  ])("for %o has its wave size and kind of scratch", (options, ...expected) => {
    const { waveSize, usesFlatScratch, exec } = amdgpuTarget(options);
    expect([waveSize, usesFlatScratch]).toEqual(expected);
    expect(exec.width * 16).toBe(waveSize);
  });

  test("takes features in order, with what they imply", () => {
    expect(amdgpuTarget({ cpu: "gfx900", features: "+mai-insts,-mai-insts" }).has("mai-insts")).toBe(false);
    expect(amdgpuTarget({ features: "+gfx9" }).has("flat-scratch-insts")).toBe(true);
    expect(amdgpuTarget({ cpu: "gfx90a" }).usesXnack).toBe(true);
    expect(amdgpuTarget({ cpu: "gfx90a", features: "-xnack" }).usesXnack).toBe(false);
  });

  test("refuses what it does not know, with a suggestion", () => {
    expect(refusal({ cpu: "gfx12000" })).toMatchObject({
      message: "unknown CPU 'gfx12000'",
      hint: "did you mean 'gfx1200'?",
    });
    expect(refusal({ features: "+xnak" }).hint).toBe("did you mean 'xnack'?");
    expect(refusal({ triple: "x86_64-linux" }).message).toContain("not an amdgcn triple");
    expect(refusal({ cpu: "gfx1200", features: "+wavefrontsize32,+wavefrontsize64" }).message).toContain(
      "both on",
    );
  });

  test("knows inline constants", () => {
    expect(
      [-17, -16, 64, 65, 0xffffffff, 0xbf800000, 0x3f800001, 2 ** 32].map((value) =>
        gfx942.isInlineConstant(value),
      ),
    ).toEqual([false, true, true, false, true, true, false, false]);
    expect(gfx942.isInlineConstant(0x3ff0000000000000n, 64)).toBe(true);
    expect(gfx942.isInlineConstant(0xffffffff, 64)).toBe(false);
    expect(
      [gfx942, amdgpuTarget({ cpu: "tahiti" })].map((target) => target.isInlineConstant(0x3e22f983)),
    ).toEqual([true, false]);
  });
});

describe("registers", () => {
  test("are the same object by name and by place", () => {
    expect(registers.register("vgpr5_vgpr6_vgpr7")).toBe(gfx942.vgpr(5, 3));
    expect(registers.registerAt(gfx942.vgpr(5).unit + 1, 1).name).toBe("vgpr5_hi16");
    expect(gfx942.sgpr(106, 2)).toBe(gfx942.vcc);
    expect(indexInBank(gfx942.m0)).toBe(124);
    expect(overlaps(gfx942.exec, gfx942.register("exec_hi"))).toBe(true);
  });

  test.each(["sgpr1_sgpr2", "vgpr1_vgpr3", "vgpr1024", "vgpr01", "agpr256", "constructor", ""])(
    "do not include '%s'",
    (name) => {
      expect(registers.register(name)).toBeUndefined();
    },
  );

  test("show alignment and banks through their classes", () => {
    const aligned = gfx942.registerClass("av_64_align2");
    expect(
      [gfx942.vgpr(2, 2), gfx942.vgpr(3, 2), gfx942.agpr(4, 2), gfx942.sgpr(4, 2)].map((each) =>
        aligned.has(each),
      ),
    ).toEqual([true, false, true, false]);
    expect(aligned.banks).toEqual([gfx942.banks.vgpr, gfx942.banks.agpr]);
  });

  test("have parts and masks", () => {
    expect(registers.partAt(2, 4)).toBe(registers.part("sub1_sub2"));
    const { preserved } = gfx942.registerMask("csr_amdgpu");
    expect([39, 40].map((index) => preserved.hasAll(gfx942.vgpr(index)))).toEqual([false, true]);
    expect(gfx942.registerMask("constructor")).toBeUndefined();
  });
});

describe("opcodes", () => {
  test("have traits, named operands and other forms", () => {
    const load = gfx942.describe("SCRATCH_LOAD_DWORD_SADDR");
    expect([load.is("FLAT"), load.is("flatScratch"), load.is("VALU"), load.mayLoad, load.mayStore]).toEqual([
      true,
      true,
      false,
      true,
      false,
    ]);
    expect([load.operandIndex("saddr"), load.operandIndex("vaddr")]).toEqual([1, NO_OPERAND]);
    expect(load.related("scratchSVfromSS")).toBe("SCRATCH_LOAD_DWORD");
    expect(gfx942.describe("V_SUB_F32_e32").related("commuted")).toBe("V_SUBREV_F32_e32");
    expect(load.related("e64")).toBeUndefined();
  });

  test("take their operands' classes from the wave size", () => {
    const maskClass = (target) => target.describe("V_CMP_EQ_U32_e64").operands[0].class.name;
    expect([gfx942, amdgpuTarget({ cpu: "gfx1200" })].map(maskClass)).toEqual(["sreg_64", "sreg_32"]);
  });

  test("are found from the first name to the last, and no others are", () => {
    const names = [...gfx942.opcodeNames()];
    expect(
      names.filter(
        (name, index) =>
          (index % 97 === 0 || index === names.length - 1) && gfx942.opcode(name)?.name !== name,
      ),
    ).toEqual([]);
    expect(["", "!", "COP", "COPY ", "~"].map((name) => gfx942.opcode(name))).toEqual(
      Array(5).fill(undefined),
    );
  });

  test.each([
    ["S_ADD_F32", "gfx1150", "gfx942"],
    ["S_ADD_F32", "gfx1200", "gfx1100"],
    ["V_MFMA_F32_4X4X1F32_e64", "gfx908", "gfx900"],
    ["V_MFMA_F32_16X16X32_F16_e64", "gfx950", "gfx942"],
    ["GLOBAL_LOAD_DWORD", "gfx900", "fiji"],
    ["IMAGE_STORE_V2_V1_gfx11", "gfx1100", "gfx1200"],
  ])("such as %s are on %s but not on %s", (name, ...cpus) => {
    const targets = cpus.map((cpu) => amdgpuTarget({ cpu }));
    expect(targets.map((target) => target.supports(target.describe(name)))).toEqual([true, false]);
  });

  test("that an added feature brings are accepted, but never chosen", () => {
    const target = amdgpuTarget({ cpu: "gfx900", features: "+dot10-insts" });
    expect(target.accepts(target.describe("V_DOT2_F32_F16"))).toBe(true);
    expect(target.supports(target.describe("V_DOT2_F32_F16"))).toBe(false);
  });
});
