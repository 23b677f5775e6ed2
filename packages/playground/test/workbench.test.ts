import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Workbench } from "../src/worker/workbench.ts";

/** A kernel that holds 32 dwords at once: in VGPRs if it loads from LDS, and in SGPRs if from constant memory. */
function holding(space: number) {
  return `define amdgpu_kernel void @k(ptr addrspace(${space}) %in) {
  %tile = load volatile <32 x i32>, ptr addrspace(${space}) %in
  call void asm sideeffect "", "~{memory}"()
  store volatile <32 x i32> %tile, ptr addrspace(1) null
  ret void
}`;
}

test.each([
  ["nowhere", holding(3), "gfx1200", {}, []],
  ["to scratch", holding(3), "gfx1200", { "amdgpu-num-vgpr": "24" }, ["greedy,2"]],
  ["to AGPRs", holding(3), "gfx908", { "amdgpu-num-vgpr": "24" }, ["greedy,2"]],
  ["to lanes", holding(4), "gfx1200", { "amdgpu-num-sgpr": "24" }, ["greedy"]],
])("the pass that spilled %s is marked and chosen", (where, text, cpu, budget, labels) => {
  const workbench = new Workbench();
  const job = { text, cpu, budget };
  const [{ figures }] = workbench.compile(job).functions;
  expect(figures.spills.scratch > 0).toBe(where === "to scratch");
  const { passes, chosen } = workbench.inspectPass(job, { functionName: "k", label: "" });
  expect(passes.filter(({ hasSpilled }) => hasSpilled).map(({ label }) => label)).toEqual(labels);
  expect(chosen.label).toBe(labels.at(0) ?? passes.find(({ isIdle }) => !isIdle).label);
});

test("the report is the same from the compilation at hand as from a new one", () => {
  const job = { text: readFileSync("examples/moments.ll", "utf8"), budget: {} };
  const request = { sources: {}, advice: true };
  const workbench = new Workbench();
  workbench.compile(job);
  expect(workbench.explain(job, request)).toBe(new Workbench().explain(job, request));
});

test("two sources of one name are told apart by their paths", () => {
  const job = { text: readFileSync("packages/explain/test/kernels/namesakes.ll", "utf8"), budget: {} };
  const sources = { "kernel.c": "either_one", "/one/kernel.c": "the_first", "/two/kernel.c": "the_second" };
  const page = new Workbench().explain(job, { sources, advice: false });
  expect(Object.values(sources).filter((text) => page.includes(text))).toEqual(["the_first", "the_second"]);
});
