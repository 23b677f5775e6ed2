import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../../tools/testing/llvm.ts";
import { instructionSet } from "../../src/isa/instruction-set.ts";
import { EMITTED_PROCESSORS } from "../../src/processors/table.ts";
import { assembleWithLlvm } from "./llvm-mc.ts";
import { bytesOf, hexOf, sampleAll } from "./samples.ts";

/** One CPU for each set of instructions, at each of its wave sizes. */
const TARGETS = EMITTED_PROCESSORS.filter(({ name, code }) => code.instructions === name).flatMap(
  ({ name, computeUnit }) => computeUnit.waveSizes.map((waveSize) => ({ cpu: name, waveSize })),
);

test.each(TARGETS)(
  "a sample of every encoding of $cpu, in waves of $waveSize, has llvm-mc's bytes",
  (target) => {
    const isa = instructionSet(target);
    const { samples, missing } = sampleAll(target, 1, target.waveSize);
    expect(samples.length).toBeGreaterThan(2500);
    // Some counts of addresses suit no dimension that the samples use.
    expect(missing.filter((key) => !key.startsWith("IMAGE_"))).toEqual([]);
    const theirs = assembleWithLlvm(
      target,
      samples.map(({ text }) => text),
    );
    const faults = samples.flatMap(({ encoding, instruction, text }, index) => {
      const decoded = isa.decode(bytesOf(instruction), 0);
      const results = {
        llvm: theirs[index],
        assembled: hexOf(isa.assemble(text)[0]),
        reprinted: decoded && hexOf(isa.assemble(isa.print(decoded.machine))[0]),
      };
      const operation = [decoded?.operation, decoded?.second?.operation].filter(Boolean).join("+");
      const agree = Object.values(results).every((bytes) => bytes === hexOf(instruction));
      return agree && operation === encoding.operation
        ? []
        : [{ text, operation, ours: hexOf(instruction), ...results }];
    });
    expect(faults.slice(0, 10)).toEqual([]);
  },
  120_000,
);

test.each([
  ["gfx900", "s_waitcnt vmcnt(17) & lgkmcnt(2)"],
  ["gfx900", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)"],
  ["gfx900", "s_set_gpr_idx_on s3, gpr_idx(SRC0,DST)"],
  ["gfx900", "V_ADD_F32 v0, s1, v2"],
  ["gfx900", "v_add_f32 v0, v1, s2"],
  ["gfx900", "v_mul_f16 v0, 1.337, v1"],
  ["gfx900", "v_add_u32 v0, v1, v2 row_shr:1 bound_ctrl:0"],
  ["gfx900", "v_mov_b32_sdwa v0, v1 src0_sel:BYTE_1"],
  ["gfx900", "s_mov_b64 s[0:1], -17"],
  ["gfx900", "s_mov_b32 s[4], 010"],
  ["gfx942", "s_getreg_b32 s0, hwreg(HW_REG_XCC_ID, 0, 4)"],
  ["gfx942", "v_accvgpr_write_b32 acc3, 1.0"],
  ["gfx942", "global_load_dword v0, v[2:3], off offset: -8 sc0 sc1"],
  ["gfx1100", "global_load_dword v0, v1, s[2:3] glc"],
  ["gfx1100", "ds_read_b128 v[0:3], v4 offset:16"],
  ["gfx1100", "v_add_f16 v0, v1, v200"],
  ["gfx1100", "v_add_f16 v0.h, v1.l, v2.h"],
  ["gfx1100", "v_add_f64 v[0:1], -|2.5|, v[2:3]"],
  ["gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)"],
  ["gfx1200", "v_fma_f32 v0, abs(v1), neg(v2), 3.25"],
  ["gfx1200", "s_add_u32 s0, s1, s2"],
  ["gfx1200", "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 2, 2), 3"],
])("on %s, `%s` is read as llvm-mc reads it", (cpu, text) => {
  const target = TARGETS.find((each) => each.cpu === cpu);
  expect(instructionSet(target).assemble(text).map(hexOf)).toEqual(assembleWithLlvm(target, [text]));
});

const STATEMENT = String.raw`
.set offset, 2
n = 0
top: v_nop_e64
.rept 3
  .if n == 0
    s_mov_b32 s[offset + n], (1 + 2 << 3 | 1) * -n - 7 % 4
  .elseif n < 2 && !0
    .rept 0
    s_nop 1
    .endr
    s_mov_b64 s[offset:offset+1], ~n ^ 8 / 2
  .else
    ds_read_b32 v0, v[n] offset:offset*8
  .endif
  1: s_cbranch_scc0 1f
  s_cbranch_scc1 1b
  .set n, n + 1
.endr
1: s_branch top
s_mov_b32 s0, -8 >> 60
s_mov_b32 s0, 2 > 1
.long 0xbf800000 + 1, -1
.quad 1 << 40
.fill 2, 4, 0xbf800000
${["QUAD_PERM, 1, 0, 3, 2", 'BITMASK_PERM,"01pip"', "BROADCAST,8,1+2", "SWAP,16", "REVERSE,4"].map((each) => `ds_swizzle_b32 v0, v1 offset:swizzle(${each})`).join("\n")}
`;

test.for(["gfx900", "gfx942", "gfx1030", "gfx1200"])(
  "labels, directives and arithmetic give llvm-mc's bytes on %s",
  (cpu) => {
    const text = STATEMENT + (cpu === "gfx942" ? "v_accvgpr_write a0, v1\nv_accvgpr_read v1, a0\n" : "");
    const object = execFileSync(
      join(llvmFolder(), "llvm-mc"),
      ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj"],
      { input: text },
    );
    const theirs = execFileSync(
      join(llvmFolder(), "llvm-objcopy"),
      ["-O", "binary", "-j", ".text", "-", "-"],
      { input: object },
    );
    const ours = instructionSet(TARGETS.find((each) => each.cpu === cpu)).assemble(text);
    expect(ours.map(hexOf).join("")).toBe(theirs.toString("hex"));
  },
);
