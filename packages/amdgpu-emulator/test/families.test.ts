/** What the same instruction does on different CPUs, and the instructions that only some have. */
import { EMITTED_PROCESSORS } from "@wavesmith/amdgpu-machine";
import { expect, it } from "vitest";
import { floatToBits as f32 } from "../src/numbers/floats.ts";
import { run } from "./bench.ts";

it.each([
  ["gfx950", "v_bitop3_b32 v4, v1, v2, v3 bitop3:0xca", { v1: 0xff00, v2: 0x1234, v3: 0x5678 }, 0x1278],
  ["gfx950", "v_cvt_pk_bf16_f32 v4, v1, v2", { v1: 0x3f808000, v2: 0x3f818000 }, 0x3f823f80],
  ["gfx950", "v_cvt_pk_f16_f32 v4, 1.0, -2.0", {}, 0xc0003c00],
  ["gfx950", "v_cvt_f32_bf16_sdwa v4, v1 src0_sel:WORD_1", { v1: 0x40400000 }, f32(3)],
  ["gfx950", "v_minimum3_f32 v4, 1.0, v1, 2.0", { v1: f32(NaN) }, f32(NaN)],
  ["gfx950", "v_ashr_pk_u8_i32 v4, v1, v2, 4", { v1: 0x120, v2: 0x7000, v4: 0 }, 0xff12],
  ["gfx942", "v_cvt_f32_fp8_sdwa v4, v1 src0_sel:BYTE_1", { v1: 0x7f00 }, f32(240)],
  ["gfx950", "v_cvt_f32_fp8_sdwa v4, v1 src0_sel:BYTE_1", { v1: 0x7e00 }, f32(448)],
  ["gfx1201", "v_cvt_f32_bf8_e64 v4, v1 byte_sel:2", { v1: 0xfc0000 }, f32(-Infinity)],
  ["gfx950", "v_cvt_pk_f32_fp8 v[4:5], v1", { v1: 0x4038 }, f32(1)],
  ["gfx942", "v_cvt_pk_fp8_f32 v4, 1.0, v1", { v1: f32(300), v4: -1 }, 0xffff8040],
  ["gfx950", "v_cvt_pk_fp8_f32 v4, -1.0, v1 op_sel:[0,0,1]", { v1: f32(300), v4: 7 }, 0x79b80007],
  ["gfx1201", "v_dot4_f32_fp8_bf8 v4, v1, v2, 1.0", { v1: 0x4038, v2: 0x4040 }, f32(7)],
  ["gfx906", "v_add_u16 v4, 1, v1", { v1: 2, v4: -1 }, 3],
  ["gfx1030", "v_add_nc_u16 v4, 1, v1", { v1: 2, v4: -1 }, 0xffff0003],
  ["gfx1010", "v_mac_legacy_f32 v4, 0, v1", { v1: f32(Infinity), v4: f32(2) }, f32(2)],
])("%s: %s", (cpu, text, registers, expected) => {
  expect(run(cpu, text, registers).read("v4")).toBe(expected >>> 0);
});

it.each([
  [16, [0, 100, 32, 132], [16, 116, 48, 148]],
  [32, [0, 16, 100, 116], [32, 48, 132, 148]],
])(
  "v_permlane%d_swap exchanges the first's odd runs with the second's even ones",
  (length, first, second) => {
    const { read } = run("gfx950", `v_permlane${length}_swap_b32 v0, v1`, { v1: (lane) => 100 + lane });
    expect(["v0", "v1"].map((name) => [0, 16, 32, 48].map((lane) => read(name, lane)))).toEqual([
      first,
      second,
    ]);
  },
);

it.each([
  ["gfx90a", 40],
  ["gfx1030", 8],
  ["gfx1151", 8],
  ["gfx1201", 40],
])("in a wave64 of %s, lane 0 asks ds_bpermute for lane 40 and gets lane %d", (cpu, lane) => {
  const text = "ds_bpermute_b32 v4, v1, v0; s_waitcnt 0";
  expect(run(cpu, text, { v1: 160 }, "+wavefrontsize64").read("v4")).toBe(lane);
});

it("gfx10 counts its stores apart from its loads", () => {
  const text =
    "global_load_dword v4, v1, s[0:1]; global_store_dword v1, v1, s[0:1]; s_waitcnt vmcnt(1); v_mov_b32 v5, v4";
  expect(() => run("gfx906", text, { v1: 0 })).not.toThrow();
  expect(() => run("gfx1030", text, { v1: 0 })).toThrow("before the wait");
});

it("gfx10 reaches scratch only once both hardware registers point to it", () => {
  const set = (half) => `s_setreg_b32 hwreg(HW_REG_FLAT_SCR_${half}), s1;`;
  const load = "scratch_load_dword v4, v1, off";
  expect(() => run("gfx1030", set("LO") + set("HI") + load, { v1: 0 })).not.toThrow();
  expect(() => run("gfx1030", set("LO") + load, { v1: 0 })).toThrow("flat_scratch does not point");
});

it("runs every CPU that has machine code", () => {
  const answers = EMITTED_PROCESSORS.map(({ name }) => run(name, "s_add_u32 s4, 2, 3").read("s4"));
  expect(new Set(answers)).toEqual(new Set([5]));
});
