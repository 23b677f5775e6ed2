/** Random scalar programs with any control flow must compute in the emulator what they compute on the host. */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { amdgpu, compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { Random } from "../../../../tools/testing/random.ts";
import { amdgpuEmitter } from "../../src/index.ts";

const VALUES = [8, 9, 10, 11];
const [HASH, FUEL] = [12, 13];
const LIVE = `liveins: $sgpr0_sgpr1, ${[...VALUES, HASH, FUEL].map((each) => `$sgpr${each}`).join(", ")}`;
const s = (index: number) => `renamable $sgpr${index}`;

interface Step {
  readonly text: string;
  readonly run: (registers: Int32Array) => void;
}

function randomStep(random: Random): Step {
  const [to, from] = [random.pick(VALUES), random.pick(VALUES)];
  const value = random.below(2);
  const steps: Step[] = [
    { text: `${s(to)} = COPY ${s(from)}`, run: (r) => (r[to] = r[from]) },
    { text: `${s(to)} = S_MOV_B32 ${value}`, run: (r) => (r[to] = value) },
    {
      text: `${s(to)} = S_ADD_I32 ${s(from)}, ${s(HASH)}, implicit-def dead $scc`,
      run: (r) => (r[to] = r[from] + r[HASH]),
    },
    {
      text: `${s(HASH)} = S_LSHL3_ADD_U32 ${s(HASH)}, ${s(from)}, implicit-def dead $scc\n${s(HASH)} = S_MUL_HI_U32 ${s(HASH)}, -3`,
      run: (r) => (r[HASH] = Number((BigInt((r[HASH] * 8 + r[from]) >>> 0) * 0xfffffffdn) >> 32n)),
    },
  ];
  return random.pick(steps);
}

/** A block that can branch backwards uses up fuel, and goes forwards once there is none. */
function randomProgram(random: Random, blockCount: number, padding: (id: number) => number) {
  const blocks = Array.from({ length: blockCount }, (_, id) => ({
    steps: Array.from({ length: random.below(3) * random.below(4) }, () => randomStep(random)),
    taken: random.oneIn(3) ? undefined : random.below(blockCount),
    next: random.between(id + 1, Math.min(id + 3, blockCount)),
    bit: random.below(4),
  }));

  const lines = blocks.flatMap(({ steps, taken, next, bit }, id) => {
    const fuel = [`$sgpr${FUEL} = S_LSHR_B32 $sgpr${FUEL}, 1, implicit-def $scc`];
    const condition = taken <= id ? fuel : [`S_BITCMP1_B32 $sgpr${HASH}, ${bit}, implicit-def $scc`];
    const fork = taken === undefined ? [] : [...condition, `S_CBRANCH_SCC1 %bb.${taken + 1}, implicit $scc`];
    const filler = Array(padding(id)).fill(`$sgpr20 = S_MUL_I32 $sgpr${HASH}, 1234567`);
    const code = [...steps.flatMap(({ text }) => text.split("\n")), ...filler, ...fork];
    return [`bb.${id + 1}:`, LIVE, ...code, `S_BRANCH %bb.${next + 1}`];
  });
  const start = [...VALUES, HASH, FUEL].map((each) => [each, each === FUEL ? 0xffff : random.word() | 0]);
  const store = [...VALUES, HASH].flatMap((each, place) => [
    `$vgpr1 = COPY $sgpr${each}`,
    `GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr1, $sgpr2_sgpr3, ${4 * place}, 0, implicit $exec :: (store (s32), addrspace 1)`,
  ]);
  const body = [
    ...[
      "bb.0:",
      "liveins: $sgpr0_sgpr1",
      ...start.map(([each, value]) => `$sgpr${each} = S_MOV_B32 ${value}`),
    ],
    ...lines,
    ...[`bb.${blockCount + 1}:`, LIVE, "$sgpr2_sgpr3 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 0, 0"],
    ...["$vgpr0 = V_MOV_B32_e32 0, implicit $exec", ...store, "S_ENDPGM 0"],
  ];

  const registers = new Int32Array(FUEL + 1);
  for (const [each, value] of start) registers[each] = value;
  for (let id = 0; id < blockCount;) {
    const { steps, taken, next, bit } = blocks[id];
    for (const { run } of steps) run(registers);
    const isTaken =
      taken !== undefined && (taken <= id ? (registers[FUEL] >>>= 1) : (registers[HASH] >> bit) & 1) !== 0;
    id = isTaken ? taken : next;
  }
  return { text: kernel(body), expected: registers.slice(VALUES[0], HASH + 1) };
}

function kernel(body: string[]) {
  return `--- |
  target triple = "amdgcn-amd-amdhsa"
  define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-no-implicitarg-ptr" { ret void }
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo: { isEntryFunction: true, argumentInfo: { kernargSegmentPtr: { reg: '$sgpr0_sgpr1' } } }
body: |
  ${body.join("\n  ")}
`;
}

function run(code: { codeObject(): Uint8Array }) {
  const out = new Int32Array(VALUES.length + 1);
  loadCodeObject(code.codeObject()).launch("k", { grid: 1, block: 1, arguments: [out] });
  return out;
}

test("small programs give the host's answer", () => {
  for (let seed = 0; seed < 100; seed++) {
    const random = new Random(seed);
    const { text, expected } = randomProgram(random, random.between(1, 16), () => 0);
    const cpu = seed % 2 ? "gfx900" : "gfx1200";
    const result = compile(text, { cpu, passes: { startAfter: "prologepilog" }, verifyEach: true });
    expect(run(result), `seed ${seed}`).toEqual(expected);
  }
});

test.each([
  ["many blocks", 40, () => 900],
  ["a block that is longer than a branch reaches", 8, (id: number) => (id === 3 ? 17_000 : 0)],
])("branches reach across %s", (_, blockCount, padding) => {
  const { text, expected } = randomProgram(new Random(3), blockCount, padding);
  const unrelaxed = amdgpu.run(amdgpu.parse(text, { cpu: "gfx900" }), {
    passes: ["postrapseudos", "si-insert-waitcnts"],
  });
  const relaxed = amdgpu.run(unrelaxed, { passes: ["branch-relaxation"], verifyEach: true });
  expect(() => amdgpuEmitter.codeObject(unrelaxed)).toThrow(/cannot reach/);
  expect(run({ codeObject: () => amdgpuEmitter.codeObject(relaxed) })).toEqual(expected);
});
