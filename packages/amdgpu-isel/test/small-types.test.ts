import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { smallCases } from "./support/small-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

/** The vector and LDS instructions of one of the cases. */
function code(cpu: string, name: string) {
  const text = smallCases.find((each) => each.includes(`@${name}(`));
  expect(text).toBeDefined();
  const assembly = compile(moduleOf([text], cpu), { cpu }).assembly();
  return [...assembly.matchAll(/^\s+((?:v|ds)_\w+)/gm)].map(([, each]) => each.replace(/_e(32|64)$/, ""));
}

describe("small types take few instructions", () => {
  it.each([
    ["gfx950", "round_half", "v_cvt_pk_f16_f32"],
    ["gfx950", "round_bfloat", "v_cvt_pk_bf16_f32"],
    ["gfx1100", "round_half", "v_cvt_f16_f32 v_fma_mixhi_f16"],
    ["gfx900", "round_half", "v_cvt_f16_f32 v_cvt_f16_f32_sdwa"],
    ["gfx1100", "mixed_fma", "v_fma_mix_f32"],
    ["gfx942", "field_sub_8_16_sext", "v_sub_u32_sdwa"],
    ["gfx1100", "shuffle_7_0_0_5_0", "v_perm_b32"],
    ["gfx1100", "shuffle_0_1_2_3_0", ""],
    ["gfx1100", "gather_4", "v_perm_b32 v_perm_b32 v_perm_b32"],
    ["gfx1100", "both_fmul", "v_pk_mul_f16"],
    ["gfx1100", "uadd_sat_i32_i32", "v_add_nc_u32"],
    ["gfx942", "packed_and_8_x_i8_", "v_and_b32 v_and_b32"],
  ])("on %s, %s", (cpu, name, expected) => {
    expect(code(cpu, name).join(" ")).toBe(expected);
  });

  it("makes halves of small integers without a conversion, but not of wider ones", () => {
    expect(code("gfx942", "pair_nibble").join()).not.toContain("cvt");
    expect(code("gfx942", "pair_wide").join()).toContain("cvt");
  });

  it("loads into half of a register only where the other half is kept", () => {
    expect(code("gfx900", "load_bitcast_i16_0")).toContain("ds_read_u16_d16_hi");
    expect(code("gfx942", "load_bitcast_i16_0").join()).not.toContain("d16");
  });

  it("looks constants up in a table, unless it has a hole", () => {
    expect(code("gfx1100", "table_0_1_2_3_4_5_6_7_768")).toContain("v_perm_b32");
    expect(code("gfx1100", "table_0_1_3_4_5_6_768")).not.toContain("v_perm_b32");
  });

  it("masks four nibbles at once, but not fields that cross a byte", () => {
    expect(code("gfx1100", "nibbles_low")).toContain("v_cvt_f32_ubyte3");
    expect(code("gfx1100", "nibbles_across")).not.toContain("v_cvt_f32_ubyte3");
  });

  it("leaves a field that is no byte or half to a shift", () => {
    expect(code("gfx942", "field_sub_16_8_zext")).toContain("v_lshrrev_b32");
  });
});

/** The bits of `%r` for each three elements of `inputs`, which are `%a`, `%b` and `%c`. */
function run(type: string, step: string, inputs: Uint16Array) {
  const load = (name: string, place: number) => `%${name} = extractelement <3 x ${type}> %all, i32 ${place}`;
  const text = `target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %group = call i32 @llvm.amdgcn.workgroup.id.x()
      %first = shl i32 %group, 8
      %id = add i32 %first, %lane
      %from = getelementptr [3 x i16], ptr addrspace(1) %in, i32 %id
      %to = getelementptr i16, ptr addrspace(1) %out, i32 %id
      %all = load <3 x ${type}>, ptr addrspace(1) %from, align 2
      ${["a", "b", "c"].map(load).join("\n")}
      %r = ${step}
      store ${type} %r, ptr addrspace(1) %to
      ret void
    }`;
  const out = new Uint16Array(inputs.length / 3);
  const program = loadCodeObject(compile(text, { cpu: "gfx942" }).codeObject());
  program.launch("k", { grid: out.length / 256, block: 256, arguments: [inputs, out] });
  return out;
}

/** A 16-bit float with this many bits of mantissa. */
function valueOf(bits: number, mantissa: number) {
  const top = 2 ** (15 - mantissa) - 1;
  const [field, fraction] = [(bits >> mantissa) & top, bits % 2 ** mantissa];
  const size = (fraction + (field ? 2 ** mantissa : 0)) * 2 ** (Math.max(field, 1) - (top >> 1) - mantissa);
  return (field < top ? size : fraction ? NaN : Infinity) * (bits >> 15 ? -1 : 1);
}

describe("the accuracy of 16-bit floats", () => {
  const allHalves = Uint16Array.from({ length: 3 * 2 ** 16 }, (_, at) => at / 3);

  it.each([
    ["fdiv half 1.0, %a", (x: number) => 1 / x, 0.5],
    ["call half @llvm.sin.f16(half %a)", Math.sin, 1],
    ["call half @llvm.cos.f16(half %a)", Math.cos, 1],
  ])("%s, for every half", (step, exact, ulps) => {
    const wrong = run("half", step, allHalves).filter((bits, input) => {
      const [found, wanted] = [valueOf(bits, 10), exact(valueOf(input, 10))];
      if (Math.abs(wanted) >= 65520) return found !== wanted * Infinity;
      if (!wanted) return !Object.is(found, wanted);
      const ulp = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(wanted))), -14) - 10);
      return !(Math.abs(found - wanted) <= ulps * ulp);
    });
    expect(wrong.length).toBe(0);
  });

  it("rounds a multiply-add of bfloats once", () => {
    const random = new Random(16);
    const exact = (bits: number) => BigInt(valueOf(bits, 7) * 2 ** 133);
    // Short mantissas make many products ties, which a far smaller addend decides.
    const draw = (least: number, span: number, mask: number) =>
      (Number(random.bits(16)) & (0x8000 | mask)) | ((least + (Number(random.bits(8)) % span)) << 7);
    const triples = Array.from({ length: 2 ** 14 }, (_, at) =>
      at % 2
        ? [draw(120, 9, 0x7f), draw(120, 9, at % 4 > 1 ? 0x40 : 0x7f), draw(70, 70, 0x7f)]
        : [draw(56, 20, 0x7f), draw(56, 20, 0x40), draw(0, 3, at % 4 ? 0x7f : 1)],
    );
    const results = run(
      "bfloat",
      "call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)",
      Uint16Array.from(triples.flat()),
    );
    const wrong = triples.filter(([a, b, c], at) => {
      const sum = exact(a) * exact(b) + (exact(c) << 133n);
      const miss = (bits: number) => (sum - (exact(bits) << 133n)) ** 2n;
      const found = results[at];
      const others = found & 0x7fff ? [found - 1, found + 1] : [1, 0x8001];
      return others.some(
        (each) => miss(each) < miss(found) || (miss(each) === miss(found) && found % 2 === 1),
      );
    });
    expect(wrong).toEqual([]);
  });
});
