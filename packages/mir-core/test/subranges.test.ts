import { parseMir } from "@wavesmith/mir-core";
import {
  controlFlowOf,
  excess,
  findLiveness,
  LivenessSolver,
  LiveSet,
  PressureSum,
} from "@wavesmith/mir-core/internal";
import { amdgpuDialect } from "@wavesmith/amdgpu-machine";
import fc from "fast-check";
import { expect, test } from "vitest";

const BLOCKS = 6;
/** More than the solver takes in one batch. */
const SUBRANGES = 40;

const event = fc.record({
  kind: fc.constantFrom("read" as const, "write" as const, "undefine" as const),
  subrange: fc.nat(SUBRANGES - 1),
});
const block = fc.record({
  successors: fc.array(fc.nat(BLOCKS - 1), { maxLength: 2 }),
  events: fc.array(event, { maxLength: 60, size: "max" }),
});

test("a subrange is live into a block if a write reaches it and it reaches a read", () => {
  const property = fc.property(fc.array(block, { minLength: BLOCKS, maxLength: BLOCKS }), (blocks) => {
    const cfg = controlFlowOf(blocks.map(({ successors }) => successors));
    const solver = new LivenessSolver(cfg, SUBRANGES);
    blocks.forEach(({ events }, at) => {
      for (const { kind, subrange } of events) solver[kind](at, subrange);
    });

    const expected = blocks.map((): number[] => []);
    for (let subrange = 0; subrange < SUBRANGES; subrange++) {
      const kinds = blocks.map(({ events }) =>
        events.filter((each) => each.subrange === subrange).map(({ kind }) => kind),
      );
      const definitions = kinds.map((own) => own.filter((kind) => kind !== "read"));
      const needed = new Set([...kinds.keys()].filter((at) => kinds[at][0] === "read"));
      for (const at of needed)
        for (const from of cfg.predecessors[at]) if (definitions[from].length === 0) needed.add(from);
      const reached = new Set(cfg.successors.filter((_, at) => definitions[at].at(-1) === "write").flat());
      for (const at of reached)
        if (definitions[at].length === 0) for (const to of cfg.successors[at]) reached.add(to);
      for (const at of needed) if (reached.has(at)) expected[at].push(subrange);
    }
    expect(solver.solve()).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

function subrangesOf(...lines: string[]) {
  const text = `name: f\nbody: |\n  bb.0:\n    ${lines.join("\n    ")}\n    S_ENDPGM 0\n`;
  const [fn] = parseMir(text, { dialect: amdgpuDialect, cpu: "gfx1100" }).functions;
  return findLiveness(fn, 2).subranges;
}

test("registers are cut finer only if an operand needs that", () => {
  const pair = "%0:vreg_64 = IMPLICIT_DEF";
  expect(subrangesOf(pair, "S_NOP 0, implicit %0.sub1").count).toBe(2);
  expect(subrangesOf(pair, "S_NOP 0, implicit %0.hi16").count).toBe(4);
});

test("a live set counts each subrange once, in its own bank", () => {
  const subranges = subrangesOf("%0:vreg_64 = IMPLICIT_DEF", "%1:sreg_32 = IMPLICIT_DEF");
  const live = new LiveSet(subranges, Uint8Array.of(0, 0, 1), 2);
  const state = () => [live.pressure(0), live.pressure(1), live.members.toSorted()];
  for (const subrange of [0, 1, 2, 1]) live.add(subrange);
  expect(state()).toEqual([4, 2, [0, 1, 2]]);
  live.delete(0);
  live.delete(0);
  expect(state()).toEqual([2, 2, [1, 2]]);
  live.clear();
  live.add(2);
  expect(state()).toEqual([0, 2, [2]]);
});

test("an interval counts from its start to just before its end", () => {
  const sum = new PressureSum(4);
  sum.add(0, 2, 2);
  sum.add(1, 4, 4);
  const curve = { pressure: sum.finish(), limit: new PressureSum(4, 5).finish() };
  expect([...curve.pressure]).toEqual([2, 6, 4, 4, 0]);
  expect([excess(curve), excess(curve, 2, 4)]).toEqual([1, -1]);
});
