import { applyPatches } from "immer";
import { expect, test } from "vitest";
import { readExample } from "../../../tools/examples/build.ts";
import { amdgpu, compile, edit, patchesBetween, type Pass } from "../src/index.ts";

const text = readExample("collatz.mir");

test("an edit can be undone, and leaves the original alone", () => {
  const module = amdgpu.parse(text);
  const printed = amdgpu.print(module);
  const { value, inversePatches } = edit(module, (draft) => {
    draft.functions[0].blocks[0].instructions.shift();
  });
  expect(amdgpu.print(value)).not.toBe(printed);
  expect(amdgpu.print(module)).toBe(printed);
  expect(amdgpu.print(applyPatches(value, inversePatches))).toBe(printed);
  expect(amdgpu.print(amdgpu.run(module))).toBe(compile(text).text());
});

test("every pass's patches turn its input into its output", () => {
  const module = amdgpu.parse(text);
  const print = (fn: (typeof module.functions)[0]) => amdgpu.print({ ...module, functions: [fn] });
  let changes = 0;
  amdgpu.run(module, {
    afterPass({ before, after }) {
      const patches = patchesBetween(before, after);
      changes += patches.length;
      expect(print(applyPatches(before, patches))).toBe(print(after));
    },
  });
  expect(changes).toBeGreaterThan(0);
});

test("one inserted instruction is one patch", () => {
  const [fn] = amdgpu.parse(text).functions;
  const [block] = fn.blocks;
  const added = { ...block.instructions[0] };
  const after = {
    ...fn,
    blocks: fn.blocks.with(0, { ...block, instructions: block.instructions.toSpliced(1, 0, added) }),
  };
  expect(patchesBetween(fn, after)).toEqual([
    { op: "add", path: ["blocks", 0, "instructions", 1], value: added },
  ]);
});

test.each([{ before: "greedy" }, { after: "greedy,1" }, { after: "prologepilog" }])(
  "a pass added %o runs there, callees first",
  (place) => {
    const seen: string[] = [];
    const labels: string[] = [];
    const spy: Pass<never> = { name: "spy", run: (fn) => (seen.push(fn.name), fn) };
    amdgpu.withPass(spy, place).compile(text, { afterPass: ({ label }) => labels.push(label) });
    expect(seen).toEqual(["next", "walk", "collatz"]);
    expect(labels[labels.indexOf("spy") + (place.before ? 1 : -1)]).toBe(place.before ?? place.after);
  },
);

test("a target of one's own is chosen by the triple", () => {
  const own = { ...amdgpu.backend, report: () => [] };
  expect(compile(text, { backends: [own] }).reports()).toEqual([]);
  expect(compile(text, { backends: [{ ...own, architectures: ["toy"] }] }).reports()).toHaveLength(3);
});

const EMPTY_FUNCTION = "define void @f() {\n  ret void\n}\n";

test.each(["\uFEFFtarget triple = ", "target triple=", "target\ttriple  =  "])(
  "IR keeps the triple that it names after %j",
  (opening) => {
    const { module } = compile(`${opening}"amdgcn-amd-amdpal"\n${EMPTY_FUNCTION}`, { cpu: "gfx942" });
    expect(module.functions[0].target.triple).toBe("amdgcn-amd-amdpal");
  },
);

test("IR is recognised behind a byte order mark", () => {
  expect(compile(`\uFEFF${EMPTY_FUNCTION}`, { cpu: "gfx942" }).text()).toContain("SI_RETURN");
});

test.each(["\n", "\r\n", "\r"])("an llc command names the CPU when lines end in %j", (end) => {
  const lines = ["# A test.", "# RUN: llc -mcpu=gfx942", "name: f", "body: |", "  bb.0:", "    S_ENDPGM 0"];
  expect(compile(lines.join(end)).module.functions[0].target.cpu).toBe("gfx942");
});
