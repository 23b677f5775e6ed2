import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";

const moduleFor = (cpu, text) =>
  `target triple = "amdgcn-amd-amdhsa"\n${text}\nattributes #0 = { "target-cpu"="${cpu}" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }`;

function expectSameAsLlc(ir) {
  const ours = compile(ir, { verifyEach: true });
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), { tries: 2 });
  const kernels = verdicts.filter(({ name }) => name.startsWith("k"));
  expect(kernels).toHaveLength(ir.match(/amdgpu_kernel/g).length);
  expect(kernels.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
  return ours;
}

const stores = (values) =>
  values
    .map(
      (value, at) =>
        `%p${at} = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 ${at}\nstore ${value}, ptr addrspace(1) %p${at}`,
    )
    .join("\n");

test.for([
  ["gfx90a", [7, 6]],
  ["gfx942", [14, 6]],
])("preloaded arguments on %s", ([cpu, lengths]) => {
  const values = ["i8 %a", "i16 %b", "i64 %c", "i32 %d", "<4 x i32> %e", "double %f", "i32 %g"];
  const ours = expectSameAsLlc(
    moduleFor(
      cpu,
      `define amdgpu_kernel void @k(ptr addrspace(1) inreg %p, ${values.map((each) => each.replace("%", "inreg %")).join()}) #0 {
        %s = alloca [64 x i32], addrspace(5)
        store volatile i32 %d, ptr addrspace(5) %s
        ${stores(values)}
        ret void
      }
      define amdgpu_kernel void @k_hidden(ptr addrspace(1) inreg %p, i8 inreg %a, i32 inreg "amdgpu-hidden-argument" %x, i32 inreg "amdgpu-hidden-argument" %y) #0 {
        ${stores(["i8 %a", "i32 %x", "i32 %y"])}
        ret void
      }`,
    ),
  );
  expect(
    ours
      .assembly()
      .match(/(?<=preload_length )\d+/g)
      .map(Number),
  ).toEqual(lengths);
});
