/** The floating-point mode, whole-wave mode and the wave's other intrinsics, each run beside llc's code. */
import { compile, compileAndCheck } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { systemCases } from "./support/system-cases.ts";
import { kernel, moduleOf } from "./support/translation-cases.ts";

test.for(["gfx900", "gfx942", "gfx1200"])(
  "on %s they give what llc's code gives",
  { timeout: 60_000 },
  (cpu) => {
    const functions = systemCases(cpu);
    const ir = moduleOf(functions, cpu);
    const ours = compileAndCheck(ir);
    expect(ours.check.verdict).toBe("proved");
    const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), {
      strictness: "tolerant",
      tries: 2,
    });
    expect(verdicts).toHaveLength(functions.length);
    expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
  },
);

test.for(["gfx900", "gfx1200"])("on %s plain arithmetic stays between the changes of mode", (cpu) => {
  const body = `%a = bitcast i32 %x to float
    call void @llvm.set.rounding(i32 2)
    %up = fmul contract float %a, %a
    %converted = sitofp i32 16777217 to float
    call void @llvm.set.rounding(i32 3)
    %down = fmul contract float %a, %a
    %sum = fadd contract float %up, %converted
    call void @llvm.set.rounding(i32 1)
    store volatile float %sum, ptr addrspace(1) %out
    store volatile float %down, ptr addrspace(1) %out`;
  const stretches = compile(moduleOf([kernel("k", body)], cpu))
    .assembly()
    .split(/s_setreg.*/);
  expect(
    stretches.map((text) => text.match(/(?<=[sv]_(?:dual_)?)(?:mul|add|fma|cvt)(?=\w*_f32)/g)?.sort()),
  ).toEqual([undefined, ["cvt", "mul"], ["add", "mul"], undefined]);
});

test("whole-wave mode refuses a value that the inactive lanes lack", () => {
  const body = `%r = call i32 @llvm.amdgcn.strict.wwm(i32 %x)
    store i32 %r, ptr addrspace(1) %out`;
  expect(() => compile(moduleOf([kernel("k", body)], "gfx900"))).toThrow(/depends on the 'load'/);
});
