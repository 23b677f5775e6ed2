/** What selection must do differently on some CPUs. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";

function assembly(cpu: string, text: string, features = "") {
  return compile(`${text}\n!0 = !{}`, {
    triple: "amdgcn-amd-amdhsa",
    cpu,
    features,
    verifyEach: true,
  }).assembly();
}

const count = (text: string, pattern: RegExp) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

describe("flat accesses", () => {
  const load = (type: string, alignment: number) => `define ${type} @f(ptr %p) {
    %at = getelementptr inbounds i8, ptr %p, i64 64
    %r = load ${type}, ptr %at, align ${alignment}
    ret ${type} %r }`;

  it("have no offset on gfx101x", () => {
    expect(assembly("gfx1010", load("i32", 4))).not.toContain("offset:64");
    expect(assembly("gfx1030", load("i32", 4))).toContain("offset:64");
  });

  it("are aligned to their size on gfx101x, but for `cumode`", () => {
    expect(count(assembly("gfx1010", load("<4 x i32>", 8)), /flat_load_dwordx2/)).toBe(2);
    expect(assembly("gfx1010", load("<4 x i32>", 8), "+cumode")).toContain("flat_load_dwordx4");
  });
});

describe("gfx908's matrix instructions", () => {
  const product = (sum: string) =>
    `call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> ${sum}, i32 0, i32 0, i32 0)`;

  it("take no constant as their addend", () => {
    const text = `define <4 x float> @f(float %a) {\n%r = ${product("zeroinitializer")}\nret <4 x float> %r }`;
    expect(assembly("gfx908", text)).toMatch(/v_mfma.*, a\[\d+:\d+\]$/m);
    expect(assembly("gfx90a", text)).toMatch(/v_mfma.*, 0$/m);
  });

  it("keep a sum in AGPRs all through a loop", () => {
    const text = `define <4 x float> @f(float %a, <4 x float> %start, i32 inreg %n) {
      entry:
        br label %loop
      loop:
        %sum = phi <4 x float> [%start, %entry], [%r, %loop]
        %i = phi i32 [0, %entry], [%next, %loop]
        %t = ${product("%sum")}
        %r = ${product("%t")}
        %next = add i32 %i, 1
        %again = icmp ult i32 %next, %n
        br i1 %again, label %loop, label %done
      done:
        ret <4 x float> %r }`;
    const [loop] = /^\.LBB0_1:[^]*s_cbranch/m.exec(assembly("gfx908", text));
    expect([count(loop, /v_mfma/), count(loop, /v_accvgpr/)]).toEqual([2, 0]);
  });
});

describe("atomic additions of floats", () => {
  const add = (pointer: string, result: string) => `define float @f(${pointer} %p, float %v) {
    %old = atomicrmw fadd ${pointer} %p, float %v monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
    ret float ${result} }`;

  it("are one instruction on gfx908 only if the old value is not wanted", () => {
    expect(assembly("gfx908", add("ptr addrspace(1)", "%v"))).toContain("global_atomic_add_f32");
    expect(assembly("gfx908", add("ptr addrspace(1)", "%old"))).toContain("global_atomic_cmpswap");
  });

  it("go through a buffer on gfx908 likewise", () => {
    const text = (result: string) => `define float @f(ptr addrspace(8) inreg %p, float %v) {
      %old = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32(float %v, ptr addrspace(8) %p, i32 0, i32 0, i32 0)
      ret float ${result} }`;
    expect(assembly("gfx908", text("%v"))).toContain("buffer_atomic_add_f32");
    expect(() => assembly("gfx908", text("%old"))).toThrow(/buffer.atomic.fadd.* on gfx908/);
  });

  it("find the memory of a flat address on gfx90a", () => {
    const code = assembly("gfx90a", add("ptr", "%old"));
    for (const each of ["ds_add_rtn_f32", "buffer_store_dword", "global_atomic_add_f32"])
      expect(code).toContain(each);
  });
});

it("a cache bit that the CPU lacks is dropped", () => {
  const text = `define float @f(ptr addrspace(8) inreg %p) {
    %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %p, i32 0, i32 0, i32 5)
    ret float %r }`;
  expect(assembly("gfx908", text)).toMatch(/buffer_load_dword.* glc$/m);
  expect(assembly("gfx1030", text)).toMatch(/buffer_load_dword.* glc dlc$/m);
});

it("an image's one address is in an even VGPR on gfx90a", () => {
  const text = `define float @f(float %other, i32 %x, <8 x i32> inreg %image) {
    %texel = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
    %r = fadd float %texel, %other
    ret float %r }`;
  expect(assembly("gfx90a", text)).toMatch(/image_load v\d+, v\d*[02468],/);
});

it.each([
  ["v_cvt_pk_bf16_f32", "bfloat", "fptrunc float %a to bfloat"],
  ["v_maximum3_f32", "float", "call float @llvm.maximum.f32(float %a, float %b)"],
])("gfx950 uses %s", (name, type, code) => {
  const text = `define ${type} @f(float %a, float %b) {\n%r = ${code}\nret ${type} %r }`;
  expect(assembly("gfx950", text)).toContain(name);
});

it("a feature that the CPU lacks does not bring in the instructions of a CPU that has it", () => {
  const text = "define i64 @f(i64 %a, i64 %b) {\n%r = add i64 %a, %b\nret i64 %r\n}";
  expect(assembly("gfx1100", text, "+s-memrealtime")).toEqual(assembly("gfx1100", text));
});
