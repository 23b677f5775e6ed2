import { liveVirtualParts, parseMir, recomputeLiveIns } from "@wavesmith/mir-core";
import { expect, test } from "vitest";
import { amdgpuDialect, readableAnywhere } from "@wavesmith/amdgpu-machine";

/** The names in each block's live-in list, but the entry's. Blocks fall through. */
function liveIns(...blocks: string[][]) {
  const body = blocks.map((lines, id) => [`  bb.${id}:`, ...lines].join("\n    ")).join("\n");
  const text = `name: f\ntracksRegLiveness: true\nbody: |\n${body}\n    S_ENDPGM 0\n`;
  const [fn] = parseMir(text, { dialect: amdgpuDialect, cpu: "gfx1100" }).functions;
  const result = recomputeLiveIns(fn, readableAnywhere(fn));
  return result.blocks.slice(1).map((block) => block.liveIns.map(({ register }) => register.name).join(" "));
}

const def = (name: string) => `S_NOP 0, implicit-def $${name}`;
const use = (name: string) => `S_NOP 0, implicit $${name}`;

test("a value that a loop reads is live all round it, and no further", () => {
  const latch = ["S_CBRANCH_EXECNZ %bb.1, implicit $exec"];
  expect(liveIns(["liveins: $sgpr0"], [use("sgpr0")], latch, ["liveins: $sgpr9"])).toEqual([
    "sgpr0",
    "sgpr0",
    "",
  ]);
});

test("the parts of a tuple that nothing defines are not listed", () => {
  expect(liveIns([def("vgpr0"), def("vgpr2_hi16")], [use("vgpr0_vgpr1_vgpr2")])).toEqual([
    "vgpr0 vgpr2_hi16",
  ]);
});

test("undef and debug uses keep nothing alive", () => {
  expect(liveIns([def("vgpr0")], ["S_NOP 0, implicit undef $vgpr0", "DBG_VALUE $vgpr0, $noreg"])).toEqual([
    "",
  ]);
});

test("only what a call preserves is live across it", () => {
  const call = "$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu";
  expect(liveIns([def("vgpr39_vgpr40")], [call, use("vgpr39_vgpr40")])).toEqual(["vgpr40"]);
});

test("a bundle needs what it reads from outside", () => {
  const bundle = [
    "BUNDLE implicit-def $sgpr0, implicit $sgpr1 {",
    "$sgpr0 = S_MOV_B32 $sgpr1",
    "S_NOP 0, implicit internal $sgpr0",
    "}",
  ];
  expect(liveIns([def("sgpr0_sgpr1")], bundle)).toEqual(["sgpr1"]);
});

/** For each block, its live parts as `%register+offset:width`, in 16-bit units. */
function liveParts(...blocks: string[][]) {
  const body = blocks.map((lines, id) => [`  bb.${id}:`, ...lines].join("\n    ")).join("\n");
  const text = `name: f\nbody: |\n${body}\n    S_ENDPGM 0\n`;
  const [fn] = parseMir(text, { dialect: amdgpuDialect, cpu: "gfx1100" }).functions;
  return liveVirtualParts(fn).map((parts) =>
    parts.map((each) => `%${each.register}+${each.offset}:${each.width}`).join(" "),
  );
}

test("a part of a virtual register is live from its own write to its own last read", () => {
  const set = (part: string) => `${part}:vreg_128 = V_MOV_B32_e32 0, implicit $exec`;
  expect(
    liveParts(
      [set("undef %0.sub0")],
      [set("%0.sub1"), set("%0.sub3")],
      ["S_NOP 0, implicit %0"],
      ["S_NOP 0, implicit %0.sub1"],
    ),
  ).toEqual(["", "%0+0:2", "%0+0:4 %0+6:2", "%0+2:2"]);
});

test("a PHI reads each value only on the edge that it comes by", () => {
  expect(
    liveParts(
      ["%0:sreg_32 = S_MOV_B32 0", "%1:sreg_32 = S_MOV_B32 1", "S_CBRANCH_EXECZ %bb.2, implicit $exec"],
      ["S_NOP 0"],
      ["%2:sreg_32 = PHI %0, %bb.0, %1, %bb.1"],
    ),
  ).toEqual(["", "%1+0:2", ""]);
});
