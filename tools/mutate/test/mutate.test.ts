import { expect, test } from "vitest";
import { readExample } from "../../examples/build.ts";
import { MUTATIONS } from "../mutations.ts";
import { Random } from "../../testing/random.ts";
import { runTrials } from "../trial.ts";

const COUNT = 50;
const DWORDS = 40;

/** A function that keeps scalars and vectors across a call, and so saves some to lanes and some to the stack. */
function caller() {
  const each = (line: (index: number) => string) =>
    Array.from({ length: DWORDS }, (_, index) => `    ${line(index)}\n`).join("");
  const loads = each((i) => `%${i}:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, ${4 * i}, 0, implicit $exec`);
  const scalars = each(
    (i) => `%${DWORDS + i}:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM $sgpr4_sgpr5, ${4 * i}, 0`,
  );
  const uses = each((i) => `S_NOP 0, implicit %${i}, implicit %${DWORDS + i}`);
  return `--- |
  declare void @g()
  define void @f() "target-cpu"="gfx942" { ret void }
...
---
name: f
tracksRegLiveness: true
frameInfo: { adjustsStack: true, hasCalls: true }
machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }
body: |
  bb.0:
    liveins: $vgpr0, $sgpr4_sgpr5
${loads}${scalars}    dead $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @g, csr_amdgpu_gfx90ainsts
${uses}    SI_RETURN
...
`;
}

test("the checker finds nearly all of a seeded sample of mutations", () => {
  const random = new Random(1);
  const trials = [caller(), readExample("collatz.mir")].flatMap((text) => [
    ...runTrials(text, {}, COUNT, random),
  ]);
  expect(trials).toHaveLength(2 * COUNT);
  expect(new Set(trials.map(({ role }) => role)).size).toBe(4);
  expect(new Set(trials.map(({ mutation }) => mutation))).toEqual(new Set(Object.keys(MUTATIONS)));
  expect(trials.filter(({ verdict }) => verdict === "wrong").length).toBeGreaterThanOrEqual(
    0.9 * trials.length,
  );
  expect(trials.filter(({ verdict }) => verdict === "undecided")).toEqual([]);
});
