import { describe, expect, test } from "vitest";
import { encodingTable, instructionSet } from "../../src/isa/instruction-set.ts";
import { lowered } from "./mir.ts";
import { bytesOf, hexOf } from "./samples.ts";

const isaOf = (cpu) => instructionSet({ cpu, waveSize: cpu.startsWith("gfx9") ? 64 : 32 });
const decoded = (cpu, text) => isaOf(cpu).decode(bytesOf(isaOf(cpu).assemble(text)[0]), 0);
const EXEC = "implicit $exec";
const FLOAT = "implicit $mode, implicit $exec";

test("a CPU without tables is refused by name", () => {
  expect(() => instructionSet({ cpu: "gfx1250", waveSize: 32 })).toThrow(
    /no instruction encodings for 'gfx1250'/,
  );
});

test.each(["gfx900", "gfx942", "gfx1100", "gfx1200"])("%s tells an address in v0 or s0 from none", (cpu) => {
  const table = encodingTable({ cpu, waveSize: cpu.startsWith("gfx9") ? 64 : 32 });
  const accesses = table.distinct().filter(({ layout }) => ["FLAT", "MUBUF"].includes(layout.form));
  const addresses = ({ layout }) => layout.fields.map(({ name }) => name).filter((name) => /addr/.test(name));
  const read = ({ base }) => isaOf(cpu).decode(new Uint8Array(Uint32Array.from(base).buffer), 0).machine;
  expect(accesses.map((each) => [each.key, addresses(table.at(read(each).encoding))])).toEqual(
    accesses.map((each) => [each.key, addresses(each)]),
  );
});

describe("lowering", () => {
  test.each([
    [
      "gfx1200",
      `$vgpr0 = V_ADD_F32_e64 3, $vgpr1, 1, 1065353216, -1, 1, ${FLOAT}`,
      "v_add_f32_e64 v0, -|v1|, neg(1.0) clamp mul:2",
    ],
    [
      "gfx1200",
      `$vgpr0_vgpr1 = V_MUL_F64_pseudo_e32 4613937818241073152, $vgpr2_vgpr3, ${FLOAT}`,
      "v_mul_f64_e32 v[0:1], 0x40080000, v[2:3]",
    ],
    [
      "gfx1200",
      `$vgpr0_vgpr1 = V_MUL_F64_pseudo_e32 4294967296, $vgpr2_vgpr3, ${FLOAT}`,
      "v_mul_f64_e32 v[0:1], lit(0x1), v[2:3]",
    ],
    ["gfx900", "$exec = S_MOV_B64_term -1", "s_mov_b64 exec, -1"],
    ["gfx900", "S_SETPC_B64_return $sgpr30_sgpr31", "s_setpc_b64 s[30:31]"],
    ["gfx900", "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0", "s_swappc_b64 s[30:31], s[4:5]"],
    ["gfx900", `DS_WRITE_B32_gfx9 $vgpr0, $vgpr1, -32752, 0, ${EXEC}`, "ds_write_b32 v0, v1 offset:32784"],
    ["gfx942", "$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) &s0 + 4", 's_mov_b32 s0, "s0"@abs32@lo+4'],
    ["gfx1100", `DS_WRITE_B8_t16 $vgpr0, $vgpr1_lo16, 0, 0, ${EXEC}`, "ds_store_b8 v0, v1"],
    ["gfx1100", `DS_WRITE_B8_t16 $vgpr0, $vgpr1_hi16, 0, 0, ${EXEC}`, "ds_store_b8_d16_hi v0, v1"],
    [
      "gfx1100",
      `$vgpr2_hi16 = GLOBAL_LOAD_SHORT_D16_SADDR_t16 $sgpr0_sgpr1, $vgpr0, -2, 0, ${EXEC}`,
      "global_load_d16_hi_b16 v2, v0, s[0:1] offset:-2",
    ],
    [
      "gfx1200",
      `$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 273, 15, 15, 0, ${EXEC}`,
      "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf",
    ],
  ])("%s: %s", (cpu, mir, text) => {
    expect(lowered(cpu, mir)).toEqual([text]);
  });

  test.each([
    ["gfx1200", "$sgpr0 = S_ADD_U32 1000, 2000, implicit-def $scc", /only one literal/],
    ["gfx1200", "$sgpr0_sgpr1 = S_MOV_B64 -100", /src0 cannot be -100/],
    [
      "gfx1200",
      `$vgpr0_vgpr1 = V_MUL_F64_pseudo_e32 4613937818241073153, $vgpr2_vgpr3, ${FLOAT}`,
      /src0 cannot be/,
    ],
    ["gfx1200", `$vgpr300 = V_MOV_B32_e32 0, ${EXEC}`, /v300, which is out of its reach/],
    ["gfx900", `$vgpr0 = V_ADD_F32_e64 0, 1000, 0, $vgpr1, 0, 0, ${FLOAT}`, /cannot be a literal/],
    ["gfx900", `$vgpr0 = V_ADD_F32_e64 0, $sgpr0, 0, $sgpr1, 0, 0, ${FLOAT}`, /constant bus/],
    ["gfx900", `$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4096, 0, ${EXEC}`, /offset cannot be 4096/],
    ["gfx942", `$vgpr0 = GLOBAL_LOAD_DWORD $vgpr1_vgpr2, 0, 0, ${EXEC}`, /not aligned/],
    ["gfx900", "$sgpr0 = S_ADD_F32 $sgpr1, $sgpr2, implicit $mode", /S_ADD_F32 has no encoding on gfx900/],
  ])("%s refuses %s", (cpu, mir, message) => {
    expect(() => lowered(cpu, mir)).toThrow(message);
  });
});

test("a symbol is a fixup of the dword that follows the instruction", () => {
  const isa = isaOf("gfx1200");
  const written = [];
  const sink = { dword: (value) => written.push(value), fixup: (kind, value) => written.push([kind, value]) };
  isa.encode(isa.assemble("s_add_co_u32 s0, s0, f@rel32@lo+4")[0], sink);
  const symbol = { kind: "symbol", name: "f", variant: "rel32@lo", offset: 4 };
  expect(written).toEqual([0x8000ff00, ["literal", symbol], 0]);
});

describe("decoding", () => {
  test("names an operation alike on every CPU and in every form", () => {
    expect(decoded("gfx900", "global_load_dword v0, v[0:1], off").operation).toBe("GLOBAL_LOAD_DWORD");
    expect(decoded("gfx1200", "global_load_b32 v0, v0, s[0:1]").operation).toBe("GLOBAL_LOAD_DWORD");
    expect(decoded("gfx1100", "v_add_nc_u32 v0, v1, v2 dpp8:[0,1,2,3,4,5,6,7]").operation).toBe("V_ADD_U32");
  });

  test("fills in what a short form implies", () => {
    const { sdst, src2 } = decoded("gfx900", "v_addc_co_u32 v0, vcc, v1, v2, vcc").operands;
    expect([sdst.value, src2.value]).toMatchObject([
      { index: 106, dwords: 2 },
      { index: 106, dwords: 2 },
    ]);
    expect(decoded("gfx1200", "v_fmac_f32 v7, v1, v2").operands.src2.value.index).toBe(7);
  });

  test("gives a constant as its operand reads it", () => {
    const source = (text) => decoded("gfx1200", text).operands.src0.value;
    expect(source("v_add_f16 v0, 1.0, v1")).toMatchObject({ low: 0x3c00, isLiteral: false });
    expect(source("v_add_f64 v[0:1], 3.0, v[0:1]")).toMatchObject({
      low: 0,
      high: 0x40080000,
      isLiteral: true,
    });
    expect(source("s_mov_b64 s[0:1], 0x80000000")).toMatchObject({ low: 0x80000000, high: 0 });
    expect(source("s_mov_b64 s[0:1], -2")).toMatchObject({ low: 0xfffffffe, high: 0xffffffff });
  });

  test("tells halves, signs and signed offsets", () => {
    expect(decoded("gfx1100", "v_mul_f16 v0.h, v1.l, v2.h").operands).toMatchObject({
      vdst: { opSel: true, bits: 16 },
      src0: { opSel: false },
      src1: { opSel: true },
    });
    const packed = decoded("gfx900", "v_pk_add_f16 v0, v1, v2 neg_hi:[1,0]").operands.src0;
    expect(packed).toMatchObject({ negHi: true, abs: false, opSelHi: true });
    expect(decoded("gfx1200", "scratch_load_b32 v0, off, s32 offset:-4").fields.offset).toBe(-4);
  });

  test("gives both halves of a pair", () => {
    const x = decoded("gfx1200", "v_dual_fmamk_f32 v1, v2, 0x1234, v3 :: v_dual_cndmask_b32 v4, v5, v6");
    expect(x).toMatchObject({
      operation: "V_FMAMK_F32",
      size: 12,
      operands: { imm: { value: { low: 0x1234 } } },
    });
    expect(x.second.operands).toMatchObject({
      vdst: { value: { index: 4 } },
      src2: { value: { index: 106 } },
    });
  });

  test("finds nothing in unknown bits, or where the literal is cut off", () => {
    const isa = isaOf("gfx1200");
    expect(isa.decode(new Uint8Array(8).fill(0xff), 0)).toBeUndefined();
    expect(
      isa.decode(bytesOf(isa.assemble("s_mov_b32 s0, 0x12345678")[0]).subarray(0, 4), 0),
    ).toBeUndefined();
    expect(isa.decode(new Uint8Array(2), 0)).toBeUndefined();
  });
});

describe("assembling", () => {
  test("skips comments and blank lines, and takes the shortest form", () => {
    const text = "; nothing\n  v_mov_b32 v0, 0 // zero\n\n/* two\nlines */ s_nop 1\n";
    expect(isaOf("gfx900").assemble(text).map(hexOf)).toEqual(["8002007e", "010080bf"]);
  });

  test.each([
    ["s_nop 0\n v_frob v0", "invalid", 2, 2, /gfx1200 has no instruction 'v_frob'/],
    ["v_mov_b32 v0, w1", "invalid", 1, 15, /at 'w1' in v_mov_b32: this cannot be src0/],
    ["v_add_f32 v0, v1", "invalid", 1, 1, /src1 is missing/],
    ["s_mov_b64 s[1:2], 0", "invalid", 1, 1, /s\[1:2\], which is not aligned/],
    ["ds_load_b32 v0, v1 offset:65536", "invalid", 1, 1, /offset cannot be 65536/],
    ["v_dual_mul_f32 v0, v1, v2 :: v_dual_mul_f32 v3, v5, v7", "invalid", 1, 1, /same bank/],
  ])("locates the fault in %j", (text, kind, line, column, message) => {
    const diagnostics = [{ location: { line, column }, message: expect.stringMatching(message) }];
    let error;
    try {
      isaOf("gfx1200").assemble(text);
    } catch (thrown) {
      error = thrown;
    }
    expect(error).toMatchObject({ kind, diagnostics });
  });

  test.each([
    [".rept 3", /never ended/],
    [".macro m", /the directive '.macro'/],
    [".rept 1 << 40\n.endr", /may repeat at most/],
    [".fill 1 << 40, 4", /may repeat at most/],
    [".long 1 / 0", /has no value/],
    ["a: a:", /defined twice/],
    ["s_branch elsewhere", /no label of the same/],
    ["s_branch a\n.fill 0x8000, 4\na:", /too far/],
    ["s_branch a\n.fill 0x3f, 4\na:", /goes astray/],
    [".p2align 9", /at most 256 bytes/],
    [".balign 12", /power of two/],
    [".p2align 4, 0", /a filler or a limit/],
  ])("refuses %j", (text, message) => {
    expect(() => isaOf("gfx1010").assemble(text)).toThrow(message);
  });
});
