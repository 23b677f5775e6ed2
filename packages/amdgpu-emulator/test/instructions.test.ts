import { describe, expect, it } from "vitest";
import { floatFromBits, floatToBits as f32, halfToBits as f16 } from "../src/numbers/floats.ts";
import { run } from "./bench.ts";

const pair = (low, high) => (f16(low) | (f16(high) << 16)) >>> 0;

describe("arithmetic", () => {
  it.each([
    ["gfx900", "s_add_u32 s4, -1, 1; s_addc_u32 s5, 2, 3", {}, { s4: 0, s5: 6, scc: 0 }],
    ["gfx900", "s_sub_i32 s4, 0x80000000, 1", {}, { s4: 0x7fffffff, scc: 1 }],
    ["gfx900", "s_bfe_i64 s[4:5], s[2:3], 0x8001c", { s2: 0x50000000, s3: 0xa }, { s4: -0x5b, s5: -1 }],
    ["gfx900", "s_bfm_b64 s[4:5], 36, 4", {}, { s4: 0xfffffff0, s5: 0xff }],
    ["gfx900", "s_cmpk_lt_u32 s2, 0x8000", { s2: 0x9000 }, { scc: 0 }],
    ["gfx900", "s_flbit_i32_b64 s4, 1; s_ff1_i32_b64 s5, 0", {}, { s4: 63, s5: -1 }],
    ["gfx1200", "s_mul_u64 s[4:5], s[2:3], -3", { s2: 5, s3: 1 }, { s4: -15, s5: -4 }],
    [
      "gfx1200",
      "s_fmac_f32 s4, 2.0, s2; s_cmp_lt_f32 s4, 4.0",
      { s2: f32(1.25), s4: f32(1) },
      { s4: f32(3.5), scc: 1 },
    ],
    ["gfx1200", "s_cvt_hi_f32_f16 s4, s2; v_s_sqrt_f32 s5, s4", { s2: pair(1, 9) }, { s5: f32(3) }],
    [
      "gfx900",
      "v_add_u32 v2, v1, v1 clamp; v_sub_i32 v3, v1, 1 clamp",
      { v1: 0x80000000 },
      { v2: -1, v3: 0x80000000 },
    ],
    ["gfx900", "v_mad_i64_i32 v[2:3], s[4:5], v1, 3, 1", { v1: -2 }, { v2: -5, v3: -1 }],
    [
      "gfx900",
      "v_perm_b32 v3, v1, v2, s2",
      { v1: 0x80112233, v2: 0x44556677, s2: 0x0b0c0401 },
      { v3: 0xff003366 },
    ],
    [
      "gfx900",
      "v_mul_f32 v2, -|v1|, 2.0 div:2; v_add_f32 v3, v1, v1 clamp",
      { v1: f32(3) },
      { v2: f32(-3), v3: f32(1) },
    ],
    ["gfx900", "v_cvt_i32_f32 v2, v1; v_cvt_u32_f32 v3, v1", { v1: f32(-1e20) }, { v2: 0x80000000, v3: 0 }],
    [
      "gfx900",
      "v_min_f32 v2, v1, 1.0; v_max_f32 v3, 0x80000000, v0",
      { v1: f32(NaN) },
      { v2: f32(1), v3: 0 },
    ],
    ["gfx1200", "v_minimum_f32 v2, v1, 1.0", { v1: f32(NaN) }, { v2: f32(NaN) }],
    [
      "gfx900",
      "v_mul_f32 v2, 1.0, v1; v_mad_f32 v3, 1.0, v1, 0; v_sqrt_f32 v4, v1",
      { v1: 4 },
      { v2: 4, v3: 0, v4: 0 },
    ],
    ["gfx1100", "s_denorm_mode 12; v_mul_f32 v2, 1.0, v1", { v1: 4 }, { v2: 0 }],
    ["gfx1100", "s_round_mode 1; v_add_f32 v2, 1.0, v1", { v1: 1 }, { v2: f32(1) + 1 }],
    [
      "gfx900",
      "v_add_u16 v2, v1, v1; v_mad_u16 v3, v1, 1, 1",
      { v1: 0x10003, v2: -1, v3: -1 },
      { v2: 6, v3: 0xffff0004 },
    ],
    ["gfx1100", "v_add_f16 v2.h, v1.h, v1.l", { v1: pair(1, 2), v2: 7 }, { v2: (f16(3) << 16) | 7 }],
    [
      "gfx900",
      "v_add_u32_sdwa v2, sext(v1), v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1 src1_sel:BYTE_0",
      { v1: 0xfe05, v2: 9 },
      { v2: 0x30009 },
    ],
    [
      "gfx1200",
      "v_pk_add_f16 v2, v1, 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0]",
      { v1: pair(4, 2) },
      { v2: pair(3, -3) },
    ],
    [
      "gfx942",
      "v_pk_mul_f32 v[4:5], v[2:3], 2.0 op_sel_hi:[1,0]",
      { v2: f32(1), v3: f32(3) },
      { v4: f32(2), v5: f32(6) },
    ],
    ["gfx942", "v_pk_mov_b32 v[2:3], v[2:3], v[2:3] op_sel:[1,0]", { v2: 1, v3: 2 }, { v2: 2, v3: 1 }],
    [
      "gfx1200",
      "v_fma_mix_f32 v2, v1, 2.0, -v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
      { v1: pair(1, 5) },
      { v2: f32(9) },
    ],
    ["gfx1200", "v_dot4_i32_iu8 v2, v1, v1, 1 neg_lo:[1,0,0]", { v1: 0x02ff }, { v2: -250 }],
    ["gfx942", "v_dot2c_f32_f16 v2, v1, v1", { v1: pair(2, 3), v2: f32(1) }, { v2: f32(14) }],
    ["gfx1100", "v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1", { v1: 1, v2: 2 }, { v1: 2, v2: 1 }],
    [
      "gfx1100",
      "s_mov_b32 m0, 2; v_movrels_b32 v5, v1; v_movreld_b32 v6, v1",
      { v1: 1, v3: 3 },
      { v5: 3, v8: 1 },
    ],
    [
      "gfx900",
      "s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v5, v1; s_set_gpr_idx_off; v_mov_b32 v6, v1",
      { v1: 1, v3: 3 },
      { v5: 3, v6: 1 },
    ],
  ])("%s: %s", (cpu, text, before, after) => {
    const { read } = run(cpu, text, before);
    for (const [name, value] of Object.entries(after)) expect(read(name), name).toBe(value >>> 0);
  });
});

describe("lanes", () => {
  const OLD = 99;
  it.each([
    ["gfx900", "v_mov_b32_dpp v1, v0 row_shr:1", (lane) => (lane % 16 === 0 ? OLD : lane - 1)],
    ["gfx900", "v_mov_b32_dpp v1, v0 row_shl:2 bound_ctrl:1", (lane) => (lane % 16 > 13 ? 0 : lane + 2)],
    [
      "gfx900",
      "v_mov_b32_dpp v1, v0 row_bcast:15 row_mask:0xa",
      (lane) => (lane & 16 ? (lane & 32) + 15 : OLD),
    ],
    [
      "gfx1100",
      "v_add_nc_u32_dpp v1, v0, v0 quad_perm:[1,0,3,2] bank_mask:0x1",
      (lane) => (lane & 12 ? OLD : lane + (lane ^ 1)),
    ],
    ["gfx1100", "v_mov_b32_dpp v1, v0 dpp8:[7,6,5,4,3,2,1,0]", (lane) => lane ^ 7],
    [
      "gfx1200",
      "v_permlanex16_b32 v1, v0, 0x76543210, s2",
      (lane) => (lane & 8 ? (lane & 16) ^ 16 : lane ^ 16),
    ],
    ["gfx900", "ds_swizzle_b32 v1, v0 offset:0x401f", (lane) => lane ^ 16],
    ["gfx942", "v_lshlrev_b32 v2, 2, v0; ds_bpermute_b32 v1, v2, v0 offset:4", (lane) => (lane + 1) % 64],
    ["gfx942", "v_lshlrev_b32 v2, 2, v0; ds_permute_b32 v1, v2, v0 offset:4", (lane) => (lane + 63) % 64],
    ["gfx900", "v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, -1, v1", (lane) => lane],
    [
      "gfx900",
      "v_cmpx_lt_u32 vcc, 40, v0; v_readfirstlane_b32 s3, v0; v_mov_b32 v1, s3",
      (lane) => (lane > 40 ? 41 : OLD),
    ],
  ])("%s: %s", (cpu, text, expected) => {
    const { read, size } = run(cpu, text, { v1: OLD, s2: 0 });
    const lanes = [...Array(size).keys()];
    expect(lanes.map((lane) => read("v1", lane))).toEqual(lanes.map(expected));
  });
});

describe("matrices", () => {
  const a = (i, k) => ((3 * i + k) % 7) - 3;
  const b = (k, j) => ((k * k + 5 * j) % 5) - 1;
  const product = (i, j, depth) => [...Array(depth).keys()].reduce((sum, k) => sum + a(i, k) * b(k, j), 1);

  /** Registers of halves from v8 for A and v16 for B, where `depthOf` places each element. */
  function operands(size, dwords, depthOf) {
    const registers = {};
    for (let n = 0; n < dwords; n++) {
      registers[`v${8 + n}`] = (lane) =>
        pair(a(lane % size, depthOf(lane, 2 * n)), a(lane % size, depthOf(lane, 2 * n + 1)));
      registers[`v${16 + n}`] = (lane) =>
        pair(b(depthOf(lane, 2 * n), lane % size), b(depthOf(lane, 2 * n + 1), lane % size));
    }
    return registers;
  }

  it.each([
    [
      "gfx1100",
      "v_wmma_f32_16x16x16_f16 v[32:39], v[8:15], v[16:23], 1.0",
      16,
      16,
      8,
      (_, e) => e,
      (lane, r) => 2 * r + (lane >> 4),
    ],
    [
      "gfx1200",
      "v_wmma_f32_16x16x16_f16 v[32:39], v[8:11], v[16:19], 1.0",
      16,
      16,
      4,
      (lane, e) => 8 * (lane >> 4) + e,
      (lane, r) => 8 * (lane >> 4) + r,
    ],
    [
      "gfx942",
      "v_mfma_f32_32x32x8_f16 v[32:47], v[8:9], v[16:17], 1.0",
      32,
      8,
      2,
      (lane, e) => 4 * (lane >> 5) + e,
      (lane, r) => 8 * (r >> 2) + 4 * (lane >> 5) + (r & 3),
    ],
  ])("%s: %s", (cpu, text, size, depth, dwords, depthOf, rowOf) => {
    const { read, size: lanes } = run(cpu, text, operands(size, dwords, depthOf));
    for (let lane = 0; lane < lanes; lane++) {
      const registers = [...Array((size * size) / lanes).keys()];
      expect(registers.map((r) => floatFromBits(read(`v${32 + r}`, lane)))).toEqual(
        registers.map((r) => product(rowOf(lane, r), lane % size, depth)),
      );
    }
  });
});

describe("memory", () => {
  it("does atomics lane by lane", () => {
    const { read, buffer } = run(
      "gfx1200",
      "global_atomic_add_u32 v2, v1, v0, s[0:1] offset:4 th:TH_ATOMIC_RETURN",
      { v1: 0 },
    );
    expect([buffer[1], read("v2", 4)]).toEqual([1 + (31 * 32) / 2, 7]);
  });

  it("orders the operands of LDS's compare-and-swap by the CPU", () => {
    const before = { v1: 0, v2: 0, v3: 5 };
    expect(run("gfx900", "ds_cmpst_b32 v1, v2, v3; ds_read_b32 v4, v1", before).read("v4")).toBe(5);
    expect(run("gfx1100", "ds_cmpstore_b32 v1, v3, v2; ds_load_b32 v4, v1", before).read("v4")).toBe(5);
  });

  it("gives zero past a buffer's range", () => {
    const { read } = run("gfx1100", "buffer_load_b32 v2, v1, s[0:3], 0 offen", {
      s2: 16,
      s3: 0,
      v1: (lane) => 4 * lane,
    });
    expect([3, 4].map((lane) => read("v2", lane))).toEqual([3, 0]);
  });

  it("keeps each lane's scratch apart, and reaches it through the flat aperture", () => {
    const text =
      "scratch_store_b32 off, v0, off offset:6; s_mov_b64 s[2:3], src_private_base; v_mov_b32 v3, s3; flat_load_b32 v4, v[2:3]";
    expect(run("gfx1100", text, { v2: 6 }).read("v4", 9)).toBe(9);
  });
});

describe("strictness", () => {
  const TWO_LOADS = "global_load_dword v2, v1, s[0:1]; global_load_dword v3, v1, s[0:1]";
  const LOAD_AND_STORE = "global_load_b32 v2, v1, s[0:1]; global_store_b32 v1, v1, s[0:1]";
  const TWO_SCALAR = "s_load_b32 s4, s[0:1], 0; s_load_b32 s5, s[0:1], 0";

  it.each([
    ["gfx900", `${TWO_LOADS}; s_waitcnt vmcnt(1); v_mov_b32 v4, v2`],
    [
      "gfx900",
      "global_load_dword v2, v1, s[0:1]; global_store_dword v1, v1, s[0:1]; s_waitcnt vmcnt(1); v_mov_b32 v4, v2",
    ],
    ["gfx900", "global_load_dword v2, v1, s[0:1]; global_load_dword v2, v1, s[0:1]"],
    ["gfx1100", "global_load_d16_b16 v2, v1, s[0:1]; v_mov_b16 v4.l, v2.h"],
    ["gfx1200", `${TWO_SCALAR}; s_wait_kmcnt 0; s_mov_b32 s6, s4`],
  ])("lets %s run %s", (cpu, text) => {
    expect(() => run(cpu, text, { v1: 0 })).not.toThrow();
  });

  it.each([
    ["gfx900", `${TWO_LOADS}; s_waitcnt vmcnt(1); v_mov_b32 v4, v3`, "v3 is used before the wait"],
    ["gfx900", `${TWO_LOADS}; s_waitcnt lgkmcnt(0); v_mov_b32 v2, 0`, "v2 is used before the wait"],
    ["gfx1100", `${LOAD_AND_STORE}; s_waitcnt vmcnt(1); v_mov_b32 v4, v2`, "v2 is used before the wait"],
    ["gfx1100", `${TWO_SCALAR}; s_waitcnt lgkmcnt(1); s_mov_b32 s6, s4`, "s4 is used before the wait"],
    [
      "gfx1100",
      "ds_load_b32 v2, v1; s_load_b32 s4, s[0:1], 0; s_waitcnt lgkmcnt(1); v_mov_b32 v4, v2",
      "its LDS load",
    ],
    ["gfx1200", "ds_load_b32 v2, v1; s_wait_loadcnt 0; v_mov_b32 v4, v2", "its LDS load"],
    [
      "gfx1200",
      "global_load_b32 v2, v1, s[0:1] offset:1022",
      "byte 1024 of the buffer, which has 1024 bytes",
    ],
    ["gfx1200", "ds_store_b32 v1, v1 offset:1024", "byte 1024 of LDS"],
    ["gfx1200", "scratch_load_b32 v2, off, off offset:64", "byte 64 of scratch"],
    ["gfx1200", "v_mov_b32 v64, 0", "v64 is used, but the kernel's descriptor asks for 64"],
    ["gfx1200", "s_setpc_b64 s[0:1]", "which is not code"],
    ["gfx900", "v_cubeid_f32 v1, v1, v1, v1", "does not know the operation V_CUBEID_F32"],
    ["gfx1100", "image_load v1, v[2:3], s[4:11] dmask:0x1 dim:SQ_RSRC_IMG_2D", "does not know images"],
  ])("stops %s at %s", (cpu, text, reason) => {
    expect(() => run(cpu, text, { v1: 0 })).toThrow(reason);
  });
});
