import { expect, test } from "vitest";
import { compile } from "../src/index.ts";

/** Whether the kernel idles after its call, which returns by way of two tail calls from the last function. */
function idlesAfterCall(last) {
  const forward = (name, callee) => `define hidden i32 @${name}(i32 %x) noinline {
  %y = tail call i32 @${callee}(i32 %x)
  ret i32 %y
}`;
  const text = `${last}
${forward("second", "last")}
${forward("first", "second")}
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %y = call i32 @first(i32 1)
  store i32 %y, ptr addrspace(1) %p
  ret void
}`;
  return /s_swappc_b64[^]*s_nop 15/.test(compile(text, { cpu: "gfx942" }).assembly());
}

test("a return by tail calls costs wait states only if it may come from another module", () => {
  expect(idlesAfterCall("define hidden i32 @last(i32 %x) noinline {\n  ret i32 %x\n}")).toBe(false);
  expect(idlesAfterCall("declare hidden i32 @last(i32)")).toBe(true);
});
