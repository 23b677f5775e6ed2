import { expect, test } from "vitest";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { compile } from "../src/index.ts";

const TRIPLE = 'target triple = "amdgcn-amd-amdhsa"';
const GROUP_ID = `${TRIPLE}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %id, ptr addrspace(1) %out
  ret void
}`;
const REALIGNED_CALLEE = `${TRIPLE}
define void @f() noinline norecurse {
  %slot = alloca i32, align 256, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}
define amdgpu_kernel void @k() {
  call void @f()
  ret void
}`;
const DYNAMIC_LDS = `${TRIPLE}
@shared = external addrspace(3) global [0 x i8], align 1
define amdgpu_kernel void @k() {
  store volatile i32 1, ptr addrspace(3) @shared
  ret void
}`;

test.each([
  ["padded user SGPRs", "gfx1100", GROUP_ID, /user_sgpr_count \d+/],
  ["a realigned callee's scratch", "gfx942", REALIGNED_CALLEE, /\.private_segment_fixed_size: +[1-9]\d+/],
  ["dynamic LDS", "gfx900", DYNAMIC_LDS, /hidden_dynamic_lds_size/],
])("llc keeps %s when it finishes our MIR", (_, cpu, ir, fact) => {
  const llc = (text: string, ...flags: string[]) => runLlvm("llc", [`-mcpu=${cpu}`, ...flags], text);
  for (const input of [ir, llc(ir, "-stop-before=greedy")]) {
    const result = compile(input, { cpu });
    const expected = fact.exec(result.assembly())?.[0];
    expect(expected).toBeDefined();
    expect(fact.exec(llc(result.text(), "-x=mir", "-start-after=prologepilog"))?.[0]).toBe(expected);

    const resumed = compile(result.text(), { cpu });
    expect(resumed.assembly()).toBe(result.assembly());
    expect(resumed.text()).toBe(result.text());
  }
});
