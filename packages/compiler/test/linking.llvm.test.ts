/** Objects that ld.lld links either run right, or are refused with the reason. */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { expect, test } from "vitest";
import { linkWithLld } from "../../../tools/testing/code-objects.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { compile } from "../src/index.ts";

const build = (ir, cpu) => compile(`target triple = "amdgcn-amd-amdhsa"\n${ir}`, { cpu });

function run(bytes) {
  const out = Int32Array.of(-1);
  loadCodeObject(bytes).launch("k", { grid: 1, block: 1, arguments: [out] });
  return out[0];
}

const link = (cpu, ...modules) => run(linkWithLld(...modules.map((ir) => build(ir, cpu).object())));

const kernel = (call) => `
  @mine = internal addrspace(3) global i32 poison
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {
    store volatile i32 1, ptr addrspace(3) @mine
    ${call}
    %kept = load volatile i32, ptr addrspace(3) @mine
    store i32 %kept, ptr addrspace(1) %out
    ret void
  }\n`;
const CALLER = kernel("call void @f()");
const DIRECT = `${CALLER}declare hidden void @f()`;
const INDIRECT = `${kernel("%f = load ptr, ptr addrspace(1) @pointer\ncall void %f()")}
  @pointer = external hidden addrspace(1) global ptr`;
const POINTER = "@pointer = hidden addrspace(1) global ptr @f";

const callee = (body, linkage = "hidden", attributes = "") => `
  @theirs = internal addrspace(3) global i32 poison
  define ${linkage} void @f() ${attributes} {\n${body}\nret void\n}\n`;
const LDS = "store volatile i32 99, ptr addrspace(3) @theirs";
const writes = (register) =>
  `call void asm sideeffect "${{ v: "v_mov_b32", s: "s_mov_b32", a: "v_accvgpr_write_b32" }[register[0]]} ${register}, 0", "~{${register}}"()`;
const stack = (bytes) => `%array = alloca [${bytes} x i8], addrspace(5)
  %last = getelementptr i8, ptr addrspace(5) %array, i32 ${bytes - 1}
  store volatile i8 1, ptr addrspace(5) %last`;
const SMALL_GROUPS = '"amdgpu-flat-work-group-size"="1,64"';
const viaHelper = (body) => `${callee("call void @g()")}define internal void @g() {\n${body}\nret void\n}`;

test.for([
  ["more VGPRs than its caller names", "gfx1100", DIRECT, callee(writes("v100"))],
  ["more SGPRs than its caller names", "gfx900", DIRECT, callee(writes("s90"))],
  ["a large frame", "gfx942", DIRECT, callee(stack(16_000))],
  ["no great needs, by a pointer", "gfx942", INDIRECT, callee(writes("v20"), "internal") + POINTER],
  ["a neighbour that uses LDS", "gfx1200", DIRECT, `${callee("")}define void @g() {\n${LDS}\nret void\n}`],
  [
    "LDS, and a copy in each object",
    "gfx1200",
    CALLER + callee(LDS, "linkonce_odr"),
    callee(LDS, "linkonce_odr"),
  ],
  [
    "a copy that needs more",
    "gfx942",
    CALLER + callee("", "weak_odr hidden"),
    callee(writes("v60"), "weak_odr hidden"),
  ],
  ["a weak default", "gfx900", CALLER + callee("call void @llvm.trap()", "weak hidden"), callee(stack(100))],
])("a callee runs with %s", ([, cpu, main, library]) => {
  expect(link(cpu, library, main)).toBe(1);
});

test.for([
  ["f uses LDS", "gfx1200", DIRECT, callee(LDS)],
  ["f uses LDS", "gfx900", DIRECT, viaHelper(LDS)],
  ["f uses LDS", "gfx900", DIRECT, `${callee(LDS).replace("@f", "@g")}@f = hidden alias void (), ptr @g`],
  ["f uses LDS", "gfx942", CALLER + callee(LDS, "weak hidden"), callee(LDS)],
  ["through a pointer uses LDS", "gfx1200", INDIRECT, callee(LDS, "internal") + POINTER],
  ["f needs more than the 64 VGPRs", "gfx900", DIRECT, callee(writes("v64"), "hidden", SMALL_GROUPS)],
  ["f needs more than the .. VGPRs", "gfx1100", CALLER + callee("", "weak hidden"), callee(writes("v60"))],
  ["through a pointer needs more than the .. VGPRs", "gfx942", INDIRECT, callee(writes("v60")) + POINTER],
  ["f needs more than the .. SGPRs", "gfx900", CALLER + callee("", "weak hidden"), callee(writes("s60"))],
  ["f needs more than the 0 AGPRs", "gfx942", DIRECT, callee(writes("a0"))],
  ["f needs more than the 16384 bytes of stack", "gfx942", DIRECT, viaHelper(stack(40_000))],
  [
    "f has another wave size",
    "gfx1100",
    DIRECT,
    callee("", "hidden", '"target-features"="+wavefrontsize64"'),
  ],
])("linking fails as %s on %s", ([reason, cpu, main, library]) => {
  expect(() => link(cpu, main, library)).toThrow(new RegExp(`duplicate symbol: .*${reason}`));
});

test("an inreg argument arrives though only the definition disclaims inputs", () => {
  const library = `define hidden i32 @f(i32 inreg %n) "amdgpu-no-dispatch-ptr" { ret i32 %n }`;
  const main = kernel("%n = call i32 @f(i32 inreg 7)\nstore volatile i32 %n, ptr addrspace(3) @mine");
  expect(link("gfx900", `${main}declare hidden i32 @f(i32 inreg)`, library)).toBe(7);
});

test.for(["", "hidden"])("an undefined weak symbol is null, and not left to the loader: %s", (visibility) => {
  const ir = `@x = extern_weak ${visibility} addrspace(1) global i32
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %exists = icmp ne ptr addrspace(1) @x, null
      %number = zext i1 %exists to i32
      store i32 %number, ptr addrspace(1) %out
      ret void
    }`;
  const result = build(ir, "gfx942");
  for (const bytes of [result.codeObject(), linkWithLld(result.object())]) {
    expect(run(bytes)).toBe(0);
    expect(runLlvm("llvm-readelf", ["-r", "--dyn-syms", "-"], bytes)).not.toMatch(/ x\b/);
  }
  expect(link("gfx942", ir, "@x = addrspace(1) global i32 0")).toBe(1);
});
