import { expect, test } from "vitest";
import { selectModule } from "../src/index.ts";

function count(opcode: RegExp, attributes: string, body: string): number {
  const text = `declare float @f(float) ${attributes}
    declare void @g(ptr addrspace(5)) ${attributes}
    declare void @h(ptr addrspace(1)) ${attributes}
    define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(5) %q, float %x) {
      ${body}
      store float %r, ptr addrspace(1) %p
      ret void
    }`;
  const [fn] = selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu: "gfx1100" }).functions;
  return fn.blocks.flatMap(({ instructions }) => instructions).filter((each) => opcode.test(each.opcode))
    .length;
}

test.each([
  [1, "memory(none)", "", "%x"],
  [2, "memory(none)", "", "1.0"],
  [2, "memory(read)", "", "%x"],
  [2, "", "", "%x"],
  [2, "memory(none)", "call void @llvm.amdgcn.s.setreg(i32 2177, i32 1)", "%x"],
  [2, "convergent memory(none)", "br label %next\nnext:", "%x"],
])(
  "%i calls are left of two with '%s', '%s' between, and the argument %s",
  (calls, attributes, between, second) => {
    const body = `%a = call float @f(float %x)\n${between}\n%b = call float @f(float ${second})\n%r = fadd float %a, %b`;
    expect(count(/^SI_CALL/, attributes, body)).toBe(calls);
  },
);

test.each([
  [true, "memory(none)", "@h(ptr addrspace(1) %p)"],
  [true, "nosync memory(read)", "@h(ptr addrspace(1) %p)"],
  [true, "nosync memory(argmem: readwrite)", "@g(ptr addrspace(5) %q)"],
  [false, "nosync memory(argmem: readwrite)", "@h(ptr addrspace(1) %p)"],
  [false, "nosync memory(write, argmem: none)", "@g(ptr addrspace(5) %q)"],
  [false, "memory(argmem: readwrite)", "@g(ptr addrspace(5) %q)"],
  [false, "nosync", "@g(ptr addrspace(5) %q)"],
])("it is %s that a load is scalar after a call with '%s' of %s", (isScalar, attributes, callee) => {
  const body = `call void ${callee}\n%v = load float, ptr addrspace(1) %p\n%r = fadd float %v, %x`;
  expect(count(/^GLOBAL_LOAD/, attributes, body)).toBe(isScalar ? 0 : 1);
});
