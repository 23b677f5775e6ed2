/** Answers that are worked out by hand or from whole matrices, since a run beside llc cannot catch a wrong emulator. */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { kernel, moduleOf } from "./support/translation-cases.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Runs a body in one wave. `fill` gets each lane's input bytes. Gives each lane's output bytes. */
function run(cpu, body, fill = () => undefined) {
  const [outs, ins] = [new ArrayBuffer(64 * 256), new ArrayBuffer(64 * 256)];
  for (const lane of range(64)) fill(new DataView(ins, 256 * lane), lane);
  const code = loadCodeObject(compile(moduleOf([kernel("k", body)], cpu)).codeObject());
  code.launch("k", { grid: 1, block: 64, arguments: [new Uint8Array(outs), new Uint8Array(ins)] });
  return range(64).map((lane) => new DataView(outs, 256 * lane));
}

const stored = (type, call) => `%r = call ${type} @llvm.${call}\nstore ${type} %r, ptr addrspace(1) %out`;
const loaded = (name, type, offset) =>
  `%${name}.at = getelementptr i8, ptr addrspace(1) %in, i32 ${offset}\n%${name} = load ${type}, ptr addrspace(1) %${name}.at, align 4\n`;

test.for([
  ["gfx942", "float", "f32.fp8(i32 32512, i32 1)", 0x43700000], // 240
  ["gfx950", "float", "f32.fp8(i32 8257536, i32 2)", 0x43e00000], // 448
  ["gfx1200", "float", "f32.bf8(i32 -1073741824, i32 3)", 0xc0000000], // -2
  ["gfx942", "i32", "pk.fp8.f32(float 1.0, float -2.0, i32 4660, i1 1)", 0xc8401234],
  ["gfx1200", "i32", "pk.fp8.f32(float 1.0, float -2.0, i32 -1, i1 0)", 0xffffc038],
  // Halfway between 1 and 1.125, so the top random bit decides.
  ["gfx950", "i32", "sr.fp8.f32(float 1.0625, i32 2147483647, i32 -1, i32 1)", 0xffff38ff],
  ["gfx1200", "i32", "sr.fp8.f32(float 1.0625, i32 -2147483648, i32 0, i32 2)", 0x00390000],
  ["gfx950", "float", "scalef32.f32.fp8(i32 14336, float 6.0, i32 1)", 0x40800000], // 1 times 4
  ["gfx950", "i32", "scalef32.pk.fp4.f32(i32 -1, float -3.0, float 99.0, float 2.0, i32 2)", 0xff7bffff],
  ["gfx950", "<2 x half>", "scalef32.pk.f16.fp4(i32 31488, float 2.0, i32 1)", 0x4a00c200], // -3 and 12
  [
    "gfx950",
    "i32",
    "scalef32.sr.pk.fp4.f16(i32 305419896, <2 x half> <half 1.0, half 6.0>, i32 0, float 1.0, i32 1)",
    0x12347278,
  ],
  // 1 is 0b001000 and -7.5 is 0b111111, in turns.
  [
    "gfx950",
    "<6 x i32>",
    "scalef32.2xpk16.fp6.f32(<16 x float> splat (float 1.0), <16 x float> splat (float -7.5), float 1.0)",
    0xc8fc8fc8,
  ],
  ["gfx950", "<32 x float>", "scalef32.pk32.f32.bf6(<6 x i32> splat (i32 31), float 0.5)", 0x41600000], // 28 / 2
])("on %s, %s from cvt.%s", ([cpu, type, call, bits]) => {
  expect(run(cpu, stored(type, `amdgcn.cvt.${call}`))[5].getUint32(0, true)).toBe(bits);
});

// 1.0625 squared is 1.12890625, which is halfway between two bfloats.
test.for([
  [0x0080, 0x3f91],
  [0x8080, 0x3f90],
  [0x0000, 0x3f90],
])("an fma of bfloats is rounded once, with the addend %i", ([addend, bits]) => {
  const body = `${loaded("a", "bfloat", 0)}${loaded("c", "bfloat", 4)}${stored("bfloat", "fma(bfloat %a, bfloat %a, bfloat %c)")}`;
  const [result] = run("gfx942", body, (view) => {
    view.setUint16(0, 0x3f88, true);
    view.setUint16(4, addend, true);
  });
  expect(result.getUint16(0, true)).toBe(bits);
});

const factor = (line, k) => ((line * 7 + k * k + (k >> 3)) % 5) - 2;
const dot = (depth, term) => range(depth).reduce((sum, k) => sum + term(k), 0);

// For a lane's group and element: the place in the inner dimension of B's, and the row of the result's.
test.for([
  ["gfx942", "smfmac.i32.16x16x64.i8", 64, 2, (group, at) => 16 * group + at, (group, at) => 4 * group + at],
  [
    "gfx950",
    "smfmac.i32.16x16x128.i8",
    128,
    4,
    (group, at) => 16 * group + (at % 16) + 64 * (at >> 4),
    (group, at) => 4 * group + at,
  ],
  [
    "gfx1200",
    "swmmac.i32.16x16x32.iu8",
    32,
    2,
    (group, at) => 16 * group + at,
    (group, at) => 8 * group + at,
  ],
])("on %s, %s multiplies a sparse matrix", ([cpu, name, depth, dwords, placeOf, rowOf]) => {
  const groups = depth / (8 * dwords);
  const [a, b, sum] = [dwords, 2 * dwords, 16 / groups].map((count) => `<${count} x i32>`);
  const parameters = name.startsWith("smfmac")
    ? `${a} %a, ${b} %b, ${sum} splat (i32 5), i32 %x, i32 0, i32 0`
    : `i1 1, ${a} %a, i1 1, ${b} %b, ${sum} splat (i32 5), i16 %i, i1 0`;
  const kept = (row) => range(depth).filter((k) => (k + row + (k >> 2)) % 4 < 2);
  const body =
    loaded("i", "i16", 0) +
    loaded("a", a, 16) +
    loaded("b", b, 64) +
    stored(sum, `amdgcn.${name}(${parameters})`);
  const lanes = run(cpu, body, (view, lane) => {
    const [line, group] = [lane % 16, (lane >> 4) % groups];
    kept(line)
      .slice(4 * dwords * group, 4 * dwords * (group + 1))
      .forEach((k, at) => {
        view.setInt8(16 + at, factor(line, k));
        view.setInt32(0, view.getInt32(0, true) | ((k % 4) << (2 * at)), true);
      });
    for (const at of range(8 * dwords)) view.setInt8(64 + at, factor(line + 1, placeOf(group, at)));
  });
  const results = (make) => range(16 * groups).map((lane) => range(16 / groups).map((at) => make(lane, at)));
  expect(results((lane, at) => lanes[lane].getInt32(4 * at, true))).toEqual(
    results((lane, at) => {
      const row = rowOf(lane >> 4, at);
      return 5 + dot(depth, (k) => (kept(row).includes(k) ? factor(row, k) * factor((lane % 16) + 1, k) : 0));
    }),
  );
});

test("a scaled product takes fp8 times fp4, with a scale for each block", () => {
  const [fp8, fp4] = [
    [0xc0, 0xb8, 0, 0x38, 0x40],
    [0xc, 0xa, 0, 2, 4],
  ];
  const call =
    "amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> %a, <4 x i32> %b, <4 x float> zeroinitializer, i32 0, i32 4, i32 1, i32 %x, i32 2, i32 %x)";
  const lanes = run(
    "gfx950",
    loaded("a", "<8 x i32>", 16) + loaded("b", "<4 x i32>", 64) + stored("<4 x float>", call),
    (view, lane) => {
      const [line, group] = [lane % 16, lane >> 4];
      view.setUint8(1, 127 + group);
      view.setUint8(2, 127 - (line % 3));
      for (const at of range(32)) {
        view.setUint8(16 + at, fp8[2 + factor(line, 16 * group + (at % 16) + 64 * (at >> 4))]);
        const nibble = fp4[2 + factor(line + 1, 32 * group + at)] << (4 * (at % 2));
        view.setUint8(64 + (at >> 1), view.getUint8(64 + (at >> 1)) | nibble);
      }
    },
  );
  expect(lanes.map((view) => view.getFloat32(4, true))).toEqual(
    range(64).map((lane) =>
      dot(
        128,
        (k) =>
          factor(4 * (lane >> 4) + 1, k) * factor((lane % 16) + 1, k) * 2 ** ((k >> 5) - ((lane % 16) % 3)),
      ),
    ),
  );
});

test("a transposing load from LDS gives each of 16 lanes a column of four rows", () => {
  const body = `${loaded("a", "i64", 0)}%own = getelementptr i64, ptr addrspace(3) @room, i32 %id
    store i64 %a, ptr addrspace(3) %own
    ${stored("<4 x i16>", "amdgcn.ds.read.tr16.b64(ptr addrspace(3) %own)")}`;
  const lanes = run("gfx950", body, (view, lane) => {
    for (const at of range(4)) view.setUint16(2 * at, 4 * lane + at, true);
  });
  expect(range(4).map((at) => lanes[21].getUint16(2 * at, true))).toEqual([69, 85, 101, 117]);
});

test.for([16, 5000, -8])("the offset %i of a load to LDS moves both addresses", (offset) => {
  const body = `%from = getelementptr i8, ptr addrspace(1) %in, i32 ${-offset}
    %to = getelementptr i8, ptr addrspace(3) @room, i32 ${-offset}
    call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 2, i32 ${offset}, i32 0)
    %own = getelementptr i32, ptr addrspace(3) @room, i32 %id
    %r = load i32, ptr addrspace(3) %own
    store i32 %r, ptr addrspace(1) %out`;
  const lanes = run("gfx942", body, (view, lane) => view.setInt32(0, lane - 0x10000, true));
  expect(lanes.map((view) => view.getInt32(0, true))).toEqual(range(64));
});

test.for([0, -(2 ** 31)])(
  "no value in LDS is remembered across a load to it, with the policy %i",
  (policy) => {
    const body = `%own = getelementptr i32, ptr addrspace(3) @room, i32 %id
    store i32 1000, ptr addrspace(3) %own
    %before = load i32, ptr addrspace(3) %own
    call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @room, i32 4, i32 0, i32 ${policy})
    %after = load i32, ptr addrspace(3) %own
    %r = add i32 %before, %after
    store i32 %r, ptr addrspace(1) %out`;
    expect(run("gfx942", body, (view, lane) => view.setInt32(0, lane, true))[9].getInt32(0, true)).toBe(1009);
  },
);

test("the emulator stops at a read of LDS that a load has yet to reach", () => {
  const body = `%own = getelementptr i32, ptr addrspace(3) @room, i32 %id
    %r = call i32 asm sideeffect "s_mov_b32 m0, 0\\0As_nop 0\\0Aglobal_load_lds_dword $1, off\\0Ads_read_b32 $0, $2", "=&v,v,v"(ptr addrspace(1) %in, ptr addrspace(3) %own)`;
  expect(() => run("gfx942", body)).toThrow("is used before the wait for the load to it");
});
