/** Global wave sync and gfx12's barriers, in our code and in llc's. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { loadCodeObject } from "../src/index.ts";

const WAVES = 3;

/** A kernel in which wave `n` runs `parts[n]`. `note` appends the wave's number to a log. */
function kernel(name: string, parts: string[][]) {
  let notes = 0;
  const note = (wave: number, n = notes++) => `
  %place${n} = atomicrmw add ptr addrspace(1) %log, i32 1 seq_cst
  %at${n} = getelementptr { i32, [0 x i32] }, ptr addrspace(1) %log, i32 0, i32 1, i32 %place${n}
  store i32 ${wave}, ptr addrspace(1) %at${n}`;
  const blocks = parts.map(
    (steps, wave) =>
      `wave${wave}:\n${steps.map((step) => (step === "note" ? note(wave) : `call void @llvm.amdgcn.${step}`)).join("\n")}\nret void`,
  );
  return `define amdgpu_kernel void @${name}(ptr addrspace(1) %log, i32 %size) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %id, label %end [${parts.map((_, wave) => `i32 ${64 * wave}, label %pick`).join(" ")}]
pick:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  switch i32 %first, label %end [${parts.map((_, wave) => `i32 ${64 * wave}, label %wave${wave}`).join(" ")}]
${blocks.join("\n")}
end:
  ret void
}`;
}

const init = (count: number) => `ds.gws.init(i32 ${count}, i32 5)`;
const arrive = (count: number) => `ds.gws.barrier(i32 ${count}, i32 5)`;
const [P, V, RELEASE_ALL] = ["p", "v", "release.all"].map((name) => `ds.gws.sema.${name}(i32 5)`);
const ROUNDS = ["note", arrive(WAVES - 1), "note", arrive(WAVES - 1), "note"];
const GWS = [
  kernel("rounds", [[init(WAVES - 1), ...ROUNDS], ROUNDS, ROUNDS]),
  kernel("one", [[init(1), P, "note", P, "note"], ["note"], ["note", V]]),
  kernel("bulk", [
    [init(0), P, "note"],
    [P, "note"],
    ["note", "ds.gws.sema.br(i32 3, i32 5)", P],
  ]),
  kernel("all", [
    [init(0), P, "note"],
    [P, "note"],
    ["note", RELEASE_ALL],
  ]),
  kernel("stuck", [[init(1), arrive(1)]]),
  kernel("unset", [[P]]),
];

const SPLIT = `define amdgpu_kernel void @first(ptr addrspace(1) %log, i32 %size) #0 {
  %is = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = udiv i32 %id, %size
  %at = getelementptr i32, ptr addrspace(1) %log, i32 %wave
  %value = select i1 %is, i32 7, i32 1
  store i32 %value, ptr addrspace(1) %at
  ret void
}`;

function built(compiler: string, cpu: string, kernels: string[]) {
  const ir = `target triple = "amdgcn-amd-amdhsa"\n${kernels.join("\n")}\nattributes #0 = { "target-cpu"="${cpu}" }`;
  const object = loadCodeObject(
    compiler === "llc" ? linkWithLld(llcObject(ir)) : compile(ir, { cpu }).codeObject(),
  );
  return (name: string, groups = 1, threads = 64 * WAVES) => {
    const log = new Int32Array(16);
    object.launch(name, { grid: [groups], block: [threads], arguments: [log, 32] });
    return [...log];
  };
}

describe.each(["wavesmith", "llc"])("from %s", (compiler) => {
  test.each(["gfx900", "gfx90a", "gfx1100"])("GWS orders the waves on %s", (cpu) => {
    const run = built(compiler, cpu, GWS);
    const order = (name: string) => {
      const [count, ...waves] = run(name);
      return waves.slice(0, count).join("");
    };
    expect(order("rounds")).toBe("012201120");
    expect(order("one")).toBe("0120");
    expect(order("bulk")).toBe("201");
    expect(order("all")).toBe("201");
    expect(() => run("stuck")).toThrow(/waits on a GWS resource that no wave is left to release/);
    expect(() => run("stuck", 2)).toThrow(/runs work-groups one after another/);
    expect(() => run("unset")).toThrow(/GWS resource 5, as no ds_gws_init/);
  });

  test("one wave is the first at a split barrier, and a named barrier is a stop", () => {
    const run = built(compiler, "gfx1200", [SPLIT, kernel("named", [["s.barrier.wait(i16 1)"]])]);
    expect(run("first", 1, 96).slice(0, 3)).toEqual([7, 1, 1]);
    expect(run("first", 1, 32)[0]).toBe(7);
    expect(() => run("named")).toThrow(/only the work-group's barrier/);
  });
});
