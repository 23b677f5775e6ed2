import { textOf } from "@wavesmith/llvm-ir";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../tools/testing/llvm.ts";
import { amdgpu, compile, divide } from "../src/index.ts";

const read = (path: string) => readFileSync(new URL(path, import.meta.url));
const run = (tool: string, input: string | Uint8Array, ...flags: string[]) =>
  execFileSync(join(llvmFolder(), tool), flags, { input });
const listing = (bitcode: Uint8Array) =>
  run("llvm-dis", bitcode)
    .toString()
    .replace(/ *; preds.*/g, "");
const DEBUG_INFO = read("../../llvm-ir/test/samples/debug-info.bc");

test.each(["collatz", "moments", "saxpy", "softmax"])("%s gives the same object from bitcode", (name) => {
  const text = read(`../../../examples/${name}.ll`).toString();
  const bitcode = run("llvm-as", text);
  expect(listing(run("llvm-as", textOf(bitcode)))).toBe(listing(bitcode));
  expect(compile(bitcode).object()).toEqual(compile(text).object());
});

test("LLVM reads the same debug info from our text as from the bitcode", () => {
  expect(listing(run("llvm-as", textOf(DEBUG_INFO)))).toBe(listing(DEBUG_INFO));
});

test("llc reads the MIR that is made from LLVM 14's bitcode", () => {
  const mir = compile(read("../../llvm-ir/test/samples/llvm14.bc")).text();
  expect(run("llc", mir, "-x", "mir", "-run-pass=none").toString()).toContain("S_ENDPGM");
});

test("an error names the function and the source line", () => {
  const bitcode = run("llvm-as", textOf(DEBUG_INFO).replace("s_nop 0", "bogus"));
  expect(() => compile(bitcode).object()).toThrow(/'bogus' \(in @_Z3sum\w+, from debug-info.hip:21:3/);
  expect(() => [...compile(bitcode).assemblyChunks()]).toThrow("from debug-info.hip:21:3");
});

test("what only the bodies tell of a module is known from bitcode too", () => {
  const text = `
target triple = "amdgcn-amd-amdhsa"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@shared = internal addrspace(3) global i32 poison
define internal void @start() {
  fence syncscope("wavefront") acq_rel
  ret void
}
define internal void @bump(ptr addrspace(3) %cell) alwaysinline {
  %old = atomicrmw add ptr addrspace(3) %cell, i32 1 syncscope("workgroup") seq_cst
  ret void
}
define amdgpu_kernel void @k() {
  call void @bump(ptr addrspace(3) @shared)
  fence syncscope("agent") release
  ret void
}`;
  const options = { cpu: "gfx942" };
  const result = compile(run("llvm-as", text), options);
  const expected = compile(text, options).object();
  expect(result.object()).toEqual(expected);
  expect(result.text()).toContain('fence syncscope("agent") release');
  expect(compile(result.text(), options).object()).toEqual(expected);
});

test("a type that only a body names is refused by name", () => {
  const text = `define void @f(ptr %p) {
  %quad = load fp128, ptr %p
  %negated = fneg fp128 %quad
  store fp128 %negated, ptr %p
  ret void
}`;
  expect(() => compile(run("llvm-as", text), { cpu: "gfx942" })).toThrow(
    "arithmetic on 'fp128' (in @f, at '%negated = fneg fp128 %quad')",
  );
});

test("bitcode with metadata is compiled in shares", () => {
  const text = ["f", "g"]
    .map(
      (name) => `define i32 @${name}(ptr %p) !note !0 {
top:
  %x = load i32, ptr %p, !invariant.load !0
  ret i32 %x
}`,
    )
    .join("\n");
  const bitcode = run("llvm-as", `${text}\n!0 = !{}`);
  const options = { cpu: "gfx942" };
  const division = divide(bitcode, 2) ?? [];
  expect(division).toHaveLength(2);
  const shares = division.map((_, index) => amdgpu.compileShare(bitcode, options, division, index));
  expect(compile(bitcode, { ...options, shares }).object()).toEqual(compile(bitcode, options).object());
});
