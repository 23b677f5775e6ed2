import { describe, expect, it } from "vitest";
import { BUFFER, run } from "./bench.ts";

const start =
  (cpu, ...lines) =>
  () =>
    run(cpu, lines.join(";"), { v1: 0, v2: 0, v3: 0 });
const idle = (states) => Array.from({ length: states }, () => "s_nop 0");

const HALVES = "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], v[12:15]";
const FIRST_HALVES = "v_mfma_f32_16x16x16f16 a[0:3], v[2:3], v[2:3], a[4:7]";
const FLOATS = "v_mfma_f32_32x32x2_f32 a[0:15], v2, v3, 0";
const SMALL = "v_mfma_f32_4x4x1_16b_f32 v[8:11], v2, v3, v[8:11]";
const DOUBLES = "v_mfma_f64_16x16x4_f64 v[8:15], v[2:3], v[2:3], 0";
const DOT = "v_dot2_f32_f16 v4, v2, v3, v4";
const WIDE_STORE = "global_store_dwordx4 v1, v[4:7], s[0:1]";
const TO_SGPR = "v_readfirstlane_b32 s1, v1";

describe("wait states", () => {
  it.each([
    ["gfx900", 5, TO_SGPR, "global_load_dword v4, v1, s[0:1]"],
    ["gfx900", 4, TO_SGPR, "v_readlane_b32 s4, v0, s1"],
    ["gfx900", 4, "v_cmp_eq_u32 vcc, 0, v0", "v_div_fmas_f32 v4, v1, v2, v3"],
    ["gfx900", 5, "v_cmpx_eq_u32 vcc, 0, v1", "v_mov_b32_dpp v4, v0 row_shr:1"],
    ["gfx900", 2, "v_mov_b32 v5, 0", "v_mov_b32_dpp v4, v5 row_shr:1"],
    ["gfx900", 1, "s_mov_b32 m0, 0", "s_movrels_b32 s4, s5"],
    ["gfx900", 2, "s_setreg_b32 hwreg(HW_REG_MODE), s1", "s_getreg_b32 s4, hwreg(HW_REG_MODE)"],
    ["gfx900", 1, WIDE_STORE, "v_mov_b32 v7, 0"],
    ["gfx900", 0, TO_SGPR, "v_mov_b32 v4, s1"],
    ["gfx942", 2, TO_SGPR, "v_mov_b32 v4, s1"],
    ["gfx942", 2, WIDE_STORE, "v_mov_b32 v7, 0"],
    ["gfx942", 1, "v_mov_b32 v4, 0", "v_readfirstlane_b32 s4, v4"],
    ["gfx942", 1, "v_rcp_f32 v4, v2", "v_mov_b32 v5, v4"],
    ["gfx942", 0, "v_rcp_f32 v4, v2", "v_sqrt_f32 v5, v4"],
    ["gfx942", 1, "v_mov_b32_sdwa v4, v2 dst_sel:WORD_1", "v_mov_b32 v5, v4"],
    ["gfx942", 1, "v_mad_u16 v4, v2, v2, v2 op_sel:[0,0,0,1]", "v_mov_b32 v5, v4"],
    ["gfx942", 2, "v_mov_b32 v2, 0", HALVES],
    ["gfx942", 7, HALVES, "v_mov_b32 v4, v11"],
    ["gfx942", 7, HALVES, "v_mov_b32 v8, 0"],
    ["gfx942", 3, HALVES, "v_mov_b32 v12, 0"],
    ["gfx942", 0, HALVES, "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], v[8:11]"],
    ["gfx942", 5, HALVES, "v_mfma_f32_16x16x16_f16 v[16:19], v[2:3], v[2:3], v[10:13]"],
    ["gfx942", 2, SMALL, SMALL],
    ["gfx942", 18, FLOATS, "v_accvgpr_read_b32 v4, a15"],
    ["gfx942", 11, DOUBLES, "v_mov_b32 v4, v8"],
    ["gfx942", 18, DOUBLES, "ds_write_b32 v1, v8"],
    ["gfx908", 10, FIRST_HALVES, "v_accvgpr_read_b32 v4, a3"],
    ["gfx908", 7, FIRST_HALVES, "v_accvgpr_write_b32 a0, v1"],
    ["gfx908", 5, FIRST_HALVES, "v_accvgpr_write_b32 a4, v1"],
    ["gfx908", 1, "v_accvgpr_write_b32 a4, v1", FIRST_HALVES],
    ["gfx908", 2, "v_mov_b32 v4, 0", "v_accvgpr_write_b32 a4, v4"],
    ["gfx908", 2, "v_accvgpr_read_b32 v4, a3", "ds_write_b32 v1, v4"],
    ["gfx90a", 11, FIRST_HALVES, "ds_write_b32 v1, a0"],
    ["gfx90a", 9, FIRST_HALVES, "v_mfma_f64_4x4x4f64 a[8:9], v[2:3], v[2:3], a[0:1]"],
    ["gfx90a", 0, TO_SGPR, "v_mov_b32 v4, s1"],
    ["gfx950", 8, HALVES, "v_mov_b32 v4, v11"],
    ["gfx950", 19, DOUBLES, "v_mov_b32 v4, v8"],
    ["gfx950", 2, DOUBLES, "v_fma_f64 v[4:5], v[2:3], v[2:3], 0"],
    ["gfx950", 2, "v_mov_b32 v4, 0", "v_permlane32_swap_b32 v4, v5"],
    ["gfx1030", 0, TO_SGPR, "v_readlane_b32 s4, v0, s1"],
    ["gfx1030", 3, "global_atomic_fmax v1, v2, s[0:1]", "s_denorm_mode 0"],
    ["gfx942", 0, DOT, DOT],
    ["gfx942", 3, DOT, "v_mov_b32 v5, v4"],
  ])("%s needs %d between '%s' and '%s'", (cpu, states, first, second) => {
    expect(start(cpu, first, ...idle(states), second)).not.toThrow();
    if (states > 0)
      expect(start(cpu, first, ...idle(states - 1), second)).toThrow(`needs ${states} wait state`);
  });

  it("counts what an s_nop says, and only the instructions that ran", () => {
    const read = "v_mov_b32 v4, v11";
    expect(start("gfx942", HALVES, "s_nop 6", read)).not.toThrow();
    expect(start("gfx942", HALVES, "s_branch 1", "s_nop 6", read)).toThrow("and has 1");
  });
});

describe("hazards of RDNA", () => {
  const RECIPROCAL = ["v_rcp_f32 v4, v2", "v_mov_b32 v5, v4"];
  const PRODUCTS = [
    "v_wmma_f32_16x16x16_f16 v[8:15], v[16:19], v[16:19], 0",
    "v_wmma_f32_16x16x16_f16 v[24:31], v[8:11], v[16:19], 0",
  ];
  const PERMUTATION = ["v_cmpx_eq_u32 0, v1", "v_permlane16_b32 v4, v0, 0, 0"];
  const moves = (count) => Array(count).fill("v_mov_b32 v6, 0").join(";");

  it.each([
    ["gfx1100", RECIPROCAL, "s_waitcnt_depctr 0xfff", "s_nop 15"],
    ["gfx1100", RECIPROCAL, moves(6), moves(5)],
    ["gfx1100", RECIPROCAL, "v_exp_f32 v6, v2; v_exp_f32 v7, v2", "v_exp_f32 v6, v2"],
    ["gfx1200", PRODUCTS, "v_nop", "s_nop 0"],
    ["gfx1200", PERMUTATION, moves(1), "v_nop"],
  ])("%s: %j is cured by '%s', and not by '%s'", (cpu, [first, second], cure, tooLittle) => {
    expect(start(cpu, first, cure, second)).not.toThrow();
    expect(start(cpu, first, tooLittle, second)).toThrow("VALU instruction");
  });
});

describe("the errata of gfx1010, which gfx1030 does not have", () => {
  it.each([
    ["global_load_dword v4, v1, s[0:1]", "s_waitcnt_depctr 0xffe3", "s_mov_b32 s0, 0"],
    ["ds_write_b32 v1, v2", "v_nop", "s_mov_b32 exec_lo, 1"],
    ["s_load_dword s4, s[0:1], 0", "s_mov_b32 null, 0", "v_readfirstlane_b32 s0, v1"],
    ["s_mov_b32 s4, exec_lo", "s_waitcnt_depctr 0xfffe", "v_cmpx_eq_u32 0, v1"],
    ["v_cmpx_eq_u32 0, v1", "v_mov_b32 v0, v0", "v_permlane16_b32 v4, v0, 0, 0"],
  ])("'%s' needs '%s' before '%s'", (first, cure, second) => {
    expect(start("gfx1010", first, cure, second)).not.toThrow();
    expect(start("gfx1010", first, "s_nop 7", second)).toThrow("it needs 1");
    expect(start("gfx1030", first, second)).not.toThrow();
  });

  it.each([
    ["s_inst_prefetch 1", "hangs the wave"],
    ["s_cbranch_execz 0x3f", "goes astray"],
    ["ds_read_b64 v[4:5], v1 offset:4", "not aligned"],
  ])("'%s' is stopped", (text, reason) => {
    expect(start("gfx1010", text)).toThrow(reason);
    expect(start("gfx1030", text)).not.toThrow();
  });

  it("a flat access to global memory ignores its offset", () => {
    const text = "flat_load_dword v4, v[2:3] offset:8; s_waitcnt 0";
    expect(["gfx1010", "gfx1030"].map((cpu) => run(cpu, text, { v2: BUFFER, v3: 0 }).read("v4"))).toEqual([
      0, 2,
    ]);
  });
});
