import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile } from "../src/index.ts";

test("Zig's own bitcode compiles, and its trap ends the wave for want of a handler", () => {
  const code = compile(readFileSync(new URL("samples/zig.bc", import.meta.url))).assembly();
  expect(code).toContain("amdgcn-amd-amdhsa5.0.0-unknown-gfx1100");
  expect(code).toMatch(/ASMSTART\s+s_endpgm/);
  expect(code).not.toContain("s_trap");
});

test("with no trap handler, a breakpoint is dropped", () => {
  const text = 'define void @f() "target-features"="-trap-handler" { call void @llvm.debugtrap() ret void }';
  expect(compile(text, { cpu: "gfx1100" }).assembly()).not.toMatch(/s_trap|s_endpgm/);
});

test("a kernel in Julia's style compiles: typed pointers, arrays by value, and the host's attributes", () => {
  const text = `target datalayout = "e-p:64:64-p3:32:32-p5:32:32-A5-G1-ni:7:10:11:12:13"
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k({ [1 x i64], i8 addrspace(1)*, i64 } %array) #0 {
  %data = extractvalue { [1 x i64], i8 addrspace(1)*, i64 } %array, 1
  %p = bitcast i8 addrspace(1)* %data to float addrspace(1)*
  store float 1.0, float addrspace(1)* %p
  call void @llvm.amdgcn.endpgm()
  unreachable
}
attributes #0 = { "probe-stack"="inline-asm" "frame-pointer"="all" "target-features"="-wavefrontsize32,+wavefrontsize64" }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"stack-protector-guard", !""}
!1 = !{i32 2, !"julia.debug_level", i32 1}`;
  const code = compile(text, { cpu: "gfx1100" }).assembly();
  expect(code).toContain("global_store_b32");
  expect(code).toMatch(/wavefront_size: +64/);
});
