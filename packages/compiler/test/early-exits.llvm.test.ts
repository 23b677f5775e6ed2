import { expect, it } from "vitest";
import { compileAndCheck } from "../src/index.ts";

/** A chain of bounds checks, each of which reports its own index before it ends as given. */
function checks(count: number, ending: string) {
  const steps = Array.from(
    { length: count },
    (_, at) => `
      %i${at} = add i32 %lane, ${7 * at}
      %fits${at} = icmp ult i32 %i${at}, %n
      br i1 %fits${at}, label %pass${at}, label %fail${at}
    fail${at}:
      store i32 %i${at}, ptr addrspace(1) %p
      ${ending}
    pass${at}:
      store volatile i32 %lane, ptr addrspace(1) %p`,
  );
  return `target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      ${steps.join("")}
      ret void
    }`;
}

it.each(["call void @llvm.trap()\nunreachable", "ret void"])(
  "many checks that end in %j take few registers, and are proved",
  { timeout: 60_000 },
  (ending) => {
    const result = compileAndCheck(checks(270, ending), { cpu: "gfx942" });
    expect(result.check.verdict).toBe("proved");
    expect(new Set(result.text().match(/\$vgpr\d+\b/g)).size).toBeLessThan(10);
  },
);
