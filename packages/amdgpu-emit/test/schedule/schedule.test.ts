import fc from "fast-check";
import { expect, test } from "vitest";
import { instructionSet } from "@wavesmith/amdgpu-machine";
import { checkOrder } from "../../src/check/order.ts";
import { scheduleAllocated } from "../../src/schedule/schedule.ts";
import {
  FENCE,
  functionOf,
  ldsLoad,
  ldsStore,
  load,
  NARROW,
  reload,
  spill,
  store,
  sub,
  xor,
} from "./code.ts";

const END = "S_ENDPGM 0, implicit $vgpr0";

function scheduled(lines, options) {
  const fn = functionOf([...lines, END], options);
  const after = scheduleAllocated.run(fn);
  expect(checkOrder(fn, after)).toEqual([]);
  return after.blocks[0].instructions.slice(0, -1);
}

/** Each instruction's first word, and its result. */
const outline = (lines, options) =>
  scheduled(lines, options).map(({ opcode, operands: [first] }) =>
    `${opcode.split("_", 2).join("_")} ${first?.register?.name ?? ""}`.trim(),
  );

test("reloads start together, past a spill to another slot", () => {
  expect(outline([reload(1, 0), xor(0, 0, 1), spill(0, 0), reload(2, 1), xor(0, 0, 2)]).slice(0, 2)).toEqual([
    "SCRATCH_LOAD vgpr1",
    "SCRATCH_LOAD vgpr2",
  ]);
});

const TWO_LOADS = [load(1, 2), xor(0, 0, 1), load(1, 3), xor(0, 0, 1)];

test("a load takes an idle register so that it need not wait for its own", () => {
  expect(outline(TWO_LOADS).slice(0, 2)).toEqual([
    "GLOBAL_LOAD vgpr1",
    expect.stringMatching(/^GLOBAL_LOAD vgpr[4-9]/),
  ]);
});

test.each([
  ["in a callee that has none", TWO_LOADS, { isKernel: false }],
  ["in a whole-wave section", ["$exec_lo = S_MOV_B32 -1", ...TWO_LOADS], {}],
  ["past a store", TWO_LOADS.toSpliced(2, 0, store(2, 0)), {}],
])("it does not %s", (_, lines, options) => {
  expect(scheduled(lines, options)).toEqual(functionOf([...lines, END]).blocks[0].instructions.slice(0, -1));
});

test("other work fills the wait states after a comparison", () => {
  const isa = instructionSet(functionOf([END], { cpu: "gfx942" }).target);
  const lines = [
    load(7, 2),
    "$sgpr4_sgpr5 = V_CMP_EQ_U32_e64 $vgpr7, $vgpr3, implicit $exec",
    "$vgpr0 = V_CNDMASK_B32_e64 0, $vgpr2, 0, $vgpr3, $sgpr4_sgpr5, implicit $exec",
    xor(5, 7, 3),
    xor(6, 7, 2),
  ];
  const code = scheduled(lines, { cpu: "gfx942" }).map((each) => isa.print(isa.lower(each)));
  expect(code.at(-1)).toMatch(/^v_cndmask/);
});

test("random code keeps its dependences", () => {
  const register = fc.nat(7);
  const slot = fc.nat(2);
  const line = fc.oneof(
    ...[xor, sub, load, store, ldsLoad, ldsStore].map((make) =>
      fc.tuple(register, register, register).map(([a, b, c]) => (make === load ? load(a, b) : make(a, b, c))),
    ),
    fc.tuple(register, slot).map(([a, b]) => reload(a, b)),
    fc.tuple(slot, register).map(([a, b]) => spill(a, b)),
    fc.constantFrom(NARROW, FENCE, "S_BARRIER", "S_SLEEP 1", load(1, 2, "volatile load")),
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 8, maxLength: 40 }), fc.boolean(), (lines, isKernel) => {
      expect(scheduled(lines, { isKernel })).toHaveLength(lines.length);
    }),
    { seed: 1, numRuns: 150 },
  );
});
