import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { describe, expect, test } from "vitest";
import { compile } from "../src/index.ts";

const build = (ir, cpu = "gfx1100", options = {}) =>
  compile(`target triple = "amdgcn-amd-amdhsa"\n${ir}\n`, { cpu, ...options });
const kernel = (attributes, body = "") =>
  `define amdgpu_kernel void @k(ptr addrspace(1) %out) ${attributes} {\n${body}\nret void\n}`;
const versionFlag = (name, version) =>
  `\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"${name}_code_object_version", i32 ${version}00}`;

function run(ir, cpu, values, options = {}) {
  const out = Uint32Array.from(values);
  loadCodeObject(build(ir, cpu).codeObject()).launch("k", {
    grid: 3,
    block: 1,
    arguments: [out],
    ...options,
  });
  return [...out];
}

describe("the denormal mode", () => {
  const compute = (operations) => `
    %a = load float, ptr addrspace(1) %out
    %second = getelementptr float, ptr addrspace(1) %out, i32 1
    %b = load float, ptr addrspace(1) %second
    ${operations}
    %third = getelementptr float, ptr addrspace(1) %out, i32 2
    store float %result, ptr addrspace(1) %third`;
  const bitsOf = (...values) => [...new Uint32Array(Float32Array.from(values).buffer)];

  test.for([
    ["denormal_fpenv(float: preservesign)", 0, 3],
    ["denormal_fpenv(preservesign)", 0, 0],
    ["denormal_fpenv(ieee|preservesign, float: preservesign|ieee)", 1, 2],
    ['"denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee,preserve-sign"', 2, 0],
    ['"denormal-fp-math"="dynamic"', 3, 3],
  ])("%s is in the descriptor", ([attributes, floats, others]) => {
    expect(build(kernel(attributes)).assembly()).toMatch(
      new RegExp(`denorm_mode_32 ${floats}\\s+.amdhsa_float_denorm_mode_16_64 ${others}`),
    );
  });

  test.for([
    ["preserve-sign,ieee", "gfx1100", /s_denorm_mode 15[^]*fma[^]*s_denorm_mode 13/],
    ["ieee,preserve-sign", "gfx1100", /s_denorm_mode 15[^]*fma[^]*s_denorm_mode 14/],
    ["ieee,preserve-sign", "gfx900", /s_setreg.*, 0x3\n[^]*fma[^]*s_setreg.*, 0x2\n/],
    ["ieee,dynamic", "gfx1100", /s_getreg[^]*s_setreg.*, 0x3\n[^]*fma[^]*s_setreg_b32/],
  ])("%s on %s is set aside for a division, and then put back", ([mode, cpu, pattern]) => {
    const ir = kernel(`"denormal-fp-math-f32"="${mode}"`, compute("%result = fdiv float %a, %b"));
    expect(build(ir, cpu).assembly()).toMatch(pattern);
  });

  test("that flushes only operands flushes a product that is canonicalized", () => {
    const body = compute("%c = fmul float %a, %b\n%result = call float @llvm.canonicalize.f32(float %c)");
    const resultIn = (mode) =>
      run(kernel(`"denormal-fp-math-f32"="${mode}"`, body), "gfx900", bitsOf(2 ** -100, 2 ** -49, 1))[2];
    expect([resultIn("ieee"), resultIn("ieee,preserve-sign")]).toEqual([1, 0]);
  });
});

describe("hidden arguments", () => {
  const first = kernel(
    "",
    `%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %value = load i32, ptr addrspace(4) %hidden
    store i32 %value, ptr addrspace(1) %out`,
  );

  test.for([
    ["amdgpu", 4, 0],
    ["amdhsa", 4, 0],
    ["amdgpu", 5, 3],
  ])("follow the flag %s_code_object_version at %i", ([name, version, expected]) => {
    expect(run(first + versionFlag(name, version), "gfx900", [9])).toEqual([expected]);
  });

  test("list the size of dynamic LDS that only a callee names", () => {
    const callee = `@bytes = external addrspace(3) global [0 x i8], align 1
      define internal void @f() norecurse { store i8 0, ptr addrspace(3) @bytes  ret void }\n`;
    expect(build(callee + kernel("", "call void @f()")).assembly()).toContain("hidden_dynamic_lds_size");
    expect(build(callee + kernel("")).assembly()).not.toContain("hidden_dynamic_lds_size");
  });

  test.for([
    [4, /S_LOAD_DWORD_IMM .*, 64, /],
    [5, /S_LOAD_DWORD_IMM .*, 204, /],
  ])("or the queue give the apertures before gfx9, in version %i", ([version, pattern]) => {
    const body = `%address = load volatile ptr addrspace(3), ptr addrspace(1) %out
      %flat = addrspacecast ptr addrspace(3) %address to ptr
      store ptr %flat, ptr addrspace(1) %out`;
    const result = build(kernel("", body) + versionFlag("amdhsa", version), "gfx803");
    expect(result.text()).toMatch(pattern);
  });
});

test("a kernel of version 4 brings the stack for its recursion", () => {
  const ir = `define internal i32 @sum(i32 %n) {
      %done = icmp eq i32 %n, 0
      br i1 %done, label %last, label %more
    more:
      %less = sub i32 %n, 1
      %rest = call i32 @sum(i32 %less)
      %total = add i32 %rest, %n
      ret i32 %total
    last:
      ret i32 0
    }
    ${kernel("", "%total = call i32 @sum(i32 20)\nstore i32 %total, ptr addrspace(1) %out")}`;
  expect(run(ir + versionFlag("amdhsa", 4), "gfx942", [0])).toEqual([210]);
});

test.for([
  [kernel("naked"), /line 2.*the attribute "naked"/],
  [kernel("prologue i32 7"), /line 2.*the attribute "prologue"/],
  [kernel('"denormal-fp-math"="positive-zero"'), /line 2.*keeps the sign/],
  [kernel('"denormal-fp-math"="fast"'), /line 2.*does not define/],
  ["define void @f(ptr swifterror %e) { ret void }", /line 2.*"swifterror"/],
  ['@x = addrspace(1) global i32 0 "bss-section"="b"', /line 2.*"bss-section"/],
  [`${kernel("", "call void @f()")}\ndeclare void @f() returns_twice`, /line 3.*"returns_twice"/],
  [
    `${kernel("", "call void @f()")}\ndeclare void @f() "dontcall-error"="no"`,
    /line 3.*must not be called: no/,
  ],
  [kernel("", 'call void @llvm.trap() "trap-func-name"="f"'), /line 3.*"trap-func-name"/],
  [kernel("", 'call void %out() [ "new"() ]'.replace("call", "call addrspace(1)")), /line 3.*bundle "new"/],
  [kernel("", "store i32 0, ptr addrspace(1) %out, !pcsections !{}"), /line 3.*metadata "pcsections"/],
])("refuses %s", ([ir, message]) => {
  expect(() => build(ir).assembly()).toThrow(message);
});

test("what is switched off, unknown or never called changes nothing", () => {
  const ir = `${kernel('"amdgpu-dynamic-vgpr-block-size"="0" "my-own"="1" cold')}\ndeclare void @f() returns_twice`;
  expect(build(ir).assembly()).toBe(build(kernel("")).assembly());
});

test("the IR in MIR is refused only for what its selector has left undone", () => {
  const mir = build(kernel('"replaced"="4"'), "gfx1100", { passes: { stopAfter: "prologepilog" } }).text();
  const finish = (name) => compile(mir.replace("replaced", name), { cpu: "gfx1100" }).assembly();
  expect(() => finish("amdgpu-dynamic-vgpr-block-size")).toThrow(/"amdgpu-dynamic-vgpr-block-size"/);
  expect(finish("trap-func-name")).toContain("s_endpgm");
});
