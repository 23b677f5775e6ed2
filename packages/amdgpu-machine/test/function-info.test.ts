import { expect, test } from "vitest";
import { errors, mir, parse, parseFunction, print, withFunction } from "../../../tools/testing/mir.ts";

const withInfo = (lines, body = "", rest = "") =>
  mir(body, `machineFunctionInfo:\n${lines.replace(/^/gm, "  ")}\n${rest}`);
const infoText = (module, simplify) =>
  /^machineFunctionInfo:\n((?: .*\n)*)/m.exec(print(module, simplify))[1];
const infoOf = (signature, cpu) =>
  parseFunction(`--- |\n  define ${signature} { ret void }\n---\nname: f\n`, { cpu }).info;

test("fields are printed in LLVM's order, whatever order they were given in", () => {
  const module = parse(
    withInfo("occupancy: 3\nmode: { ieee: false }\nstackPtrOffsetReg: '$sgpr32'\nldsSize: 0x10"),
  );
  const keys = (simplify) => infoText(module, simplify).match(/(?<=^ {2})\w+/gm);
  expect(keys(true)).toEqual([
    "maxKernArgAlign",
    "ldsSize",
    "stackPtrOffsetReg",
    "argumentInfo",
    "mode",
    "occupancy",
  ]);
  expect(keys(false).slice(8, 13)).toEqual([
    "memoryBound",
    "waveLimiter",
    "hasSpilledSGPRs",
    "hasSpilledVGPRs",
    "numWaveDispatchSGPRs",
  ]);
  expect(infoText(module, true)).toContain("  ldsSize:         16\n");
  expect(infoText(module, true)).toContain("  mode:\n    ieee:            false\n  occupancy");
});

test("without the key, every field has its default", () => {
  expect(parseFunction(mir("")).info).toMatchObject({
    maxKernArgAlign: 1,
    returnsVoid: true,
    maxMemoryClusterDWords: 8,
    scratchRSrcReg: { name: "private_rsrc_reg" },
    frameOffsetReg: { name: "fp_reg" },
    stackPtrOffsetReg: { name: "sp_reg" },
    mode: { ieee: true },
    occupancy: 8,
    wwmReservedRegs: [],
    vgprForAGPRCopy: undefined,
  });
});

test("the calling convention places arguments", () => {
  const placed = (signature, cpu = "gfx900") =>
    Object.entries(infoOf(signature, cpu).argumentInfo).flatMap(([name, at]) =>
      at ? `${name} ${at.reg.name}` : [],
    );
  expect(placed("void @f()")).toContain("implicitArgPtr sgpr8_sgpr9");
  expect(placed("amdgpu_kernel void @f()")).toEqual([]);
  expect(placed("amdgpu_gs void @f()")).toEqual(["privateSegmentWaveByteOffset sgpr5"]);
  expect(placed("amdgpu_gfx void @f()", "gfx1200")).toEqual([]);
  expect(infoOf("void @f()", "gfx900").argumentInfo.workItemIDZ.mask).toBe(0x3ff00000);
});

test("the CPU, the attributes and the LDS decide the rest", () => {
  expect(infoOf("void @f()", "gfx908").vgprForAGPRCopy.name).toBe("vgpr63");
  expect(infoOf('void @f() "amdgpu-dynamic-vgpr-block-size"="16"', "gfx1200").dynamicVGPRBlockSize).toBe(16);
  expect(infoOf("amdgpu_cs_chain void @f()", "gfx1200").isChainFunction).toBe(true);
  expect(["gfx1100", "gfx1200"].map((cpu) => infoOf("amdgpu_ps void @f()", cpu).mode.ieee)).toEqual([
    true,
    false,
  ]);
  expect(parseFunction(withInfo("ldsSize: 30000"), { cpu: "gfx908" }).info.occupancy).toBe(8);
});

test.for([
  ["SI_SPILL_S64_SAVE", "", [true, false]],
  ["SI_SPILL_S32_RESTORE", "", [true, false]],
  ["SI_SPILL_AV64_SAVE", "", [false, true]],
  ["SI_SPILL_WWM_V32_RESTORE", "hasSpilledVGPRs: false", [false, true]],
  ["SI_SPILL_S32_TO_VGPR", "", [false, false]],
  ["S_NOP", "hasSpilledSGPRs: true", [true, false]],
])("the spill flags after %s, given %j", ([opcode, given, expected]) => {
  const { info } = parseFunction(withInfo(given, opcode));
  expect([info.hasSpilledSGPRs, info.hasSpilledVGPRs]).toEqual(expected);
});

test("the emergency slot keeps its meaning, for llc and for us, when stack ids have gaps", () => {
  const stack = "stack:\n  - { id: 1, size: 4 }\n  - { id: 2, size: 4 }\n  - { id: 5, size: 4 }\n";
  const module = parse(withInfo("scavengeFI: '%stack.2'", "", stack));
  expect(print(module)).toContain("scavengeFI:      '%stack.1 (id 2)'");
  expect(parseFunction(print(module)).info.scavengeFI).toEqual({ kind: "stack", object: 2, fixed: false });
  expect(() => print(withFunction(module, { ...module.functions[0], stack: [] }))).toThrow("stack object 2");
});

test.for([
  ["stackPtrOffsetReg: '$vgpr0'", "3:23: $vgpr0 is in the wrong register class for this field"],
  ["scratchRSrcReg: '$noreg'", "expected a physical register"],
  ["frameOffsetReg: sgpr33", "[write '$sgpr33']"],
  ["wwmReservedRegs: ['$vgpr0', '$nope']", "3:32: unknown register '$nope'"],
  ["dynLDSAlign: 9", "power of two"],
  ["ldsSize: -1", "expected a number from 0 to 4294967295"],
  ["scavengeFI: '%stack.0'", "'%stack.0' is not defined"],
  ["hasSpilledSGPR: true", "did you mean 'hasSpilledSGPRs'?"],
  ["argumentInfo: { queuePtr: { mask: 1 } }", "either a 'reg' or an 'offset'"],
])("%s is refused", ([line, expected]) => {
  expect(errors(withInfo(line))).toEqual([expect.stringContaining(expected)]);
});
