import { expect, test } from "vitest";
import { Random } from "../../testing/random.ts";
import { chooseGraph, dominators } from "../control-flow.ts";
import { ALL_FEATURES, type Feature } from "../features.ts";
import { generate } from "../generate.ts";
import { reachable } from "../program.ts";
import { render } from "../render.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const text = (count: number, features = ALL_FEATURES) =>
  render(
    seeds(count).map((seed) => generate(seed, { size: 16, features })),
    "gfx942",
  );

test("a seed always gives the same program", () => {
  expect(text(5)).toBe(text(5));
});

test("every kind of thing turns up", () => {
  const all = text(200);
  const kinds = [
    ...[
      "phi i1",
      "switch i32",
      "unreachable",
      "i128",
      "bfloat",
      "<3 x ",
      "insertvalue",
      "sdiv",
      "fdiv",
      "fptosi",
    ],
    ...[
      "llvm.fshl",
      "llvm.fma",
      "llvm.memcpy",
      "llvm.memset",
      "atomicrmw",
      "cmpxchg",
      "ptr addrspace(3)",
      "align 1\n",
    ],
    ...["inreg", "byval", "sret", "tail call", "<16 x i32> %a1", ", ptr @p"],
    ...["freeze i32", "freeze <", "freeze {", "undef", "!range", "llvm.trap"],
    ...["add nuw", "shl nsw", "div exact", "or disjoint", "zext nneg", "samesign"],
  ];
  expect(kinds.filter((kind) => !all.includes(kind))).toEqual([]);
});

test("features that are left out do not", () => {
  expect(text(30, [])).not.toMatch(/\bphi\b|br i1|float|i64 %v|alloca|atomic|div /);
});

function graphs(features: Feature[]) {
  return seeds(200).map((seed) => chooseGraph(new Random(seed), new Set(features), 2 + (seed % 12)));
}

test("every block is reached, and every cycle takes a counted edge", () => {
  for (const graph of graphs(ALL_FEATURES)) {
    expect(reachable(graph).size).toBe(graph.length);
    const uncounted = graph.map((each) =>
      each.kind === "counted" ? { ...each, targets: each.targets.slice(1) } : each,
    );
    for (const block of reachable(uncounted))
      expect(uncounted[block].targets.filter((to) => to <= block)).toEqual([]);
  }
});

test("loops are irreducible only on request", () => {
  const irreducible = (features: Feature[]) =>
    graphs(features).filter((graph) => {
      const above = dominators(graph);
      return graph.some(({ targets }, from) => targets.some((to) => to < from && !above[from].includes(to)));
    });
  expect(irreducible(["branches", "switches", "loops"])).toEqual([]);
  expect(irreducible(["branches", "loops", "irreducible"]).length).toBeGreaterThan(20);
});
