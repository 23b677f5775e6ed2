/** Stops a kernel before each instruction, and compares its variables with those of the same program in TypeScript. */
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { fileFrom, withFile } from "../../../../tools/testing/code-objects.ts";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { readLocations, stepThrough } from "./debugger.ts";

const registers = (bank: string, first: number, end: number) =>
  Array.from({ length: end - first }, (_, index) => `"${bank}${first + index}"`).join();
const SPILL = `__asm volatile("" ::: ${registers("v", 0, 250)}, ${registers("s", 0, 32)}, ${registers("s", 34, 102)});`;
const N = 9;
const INPUT = Uint32Array.from({ length: 256 }, (_, index) => index * 1009 + 17);
const SIZES = {
  n: 4,
  id: 4,
  same: 4,
  wide: 8,
  four: 16,
  narrow: 2,
  pair: 8,
  stacked: 8,
  answer: 4,
  sum: 4,
  i: 4,
  step: 4,
  last: 4,
  chosen: 4,
  half_: 4,
};

type State = Partial<Record<keyof typeof SIZES, number[]>>;
type Statement = readonly [source: string, effect?: (id: number, state: State, i: number) => State];

const BEFORE: Statement[] = [
  ["uint id = __builtin_amdgcn_workitem_id_x();", (id) => ({ id: [id] })],
  ['uint same = n * n + 1; __asm volatile("" :: "v"(same));', () => ({ same: [N * N + 1] })],
  [
    "ulong wide = ((global ulong *)in)[id] ^ 0x500000003;",
    (id) => ({ wide: [INPUT[2 * id] ^ 3, INPUT[2 * id + 1] ^ 5] }),
  ],
  ["uint4 four = ((global uint4 *)in)[id];", (id) => ({ four: [...INPUT.subarray(4 * id, 4 * id + 4)] })],
  ["ushort narrow = ((global ushort *)in)[2 * id];", (id) => ({ narrow: [INPUT[id]] })],
  ["struct { uint a, b; } pair = { in[id + 5], id * n };", (id) => ({ pair: [INPUT[id + 5], id * N] })],
  [
    'uint stacked[2] = { id + 1, 7 }; __asm volatile("" :: "v"(stacked) : "memory");',
    (id) => ({ stacked: [id + 1, 7] }),
  ],
  ["uint answer = 42;", () => ({ answer: [42] })],
  ["uint sum = 0, i = 0, last;", () => ({ sum: [0], i: [0] })],
  ["do {"],
];
const LOOP: Statement[] = [
  ["uint step = (i * n + 3) & 63;", (_, __, i) => ({ step: [(i * N + 3) & 63] })],
  [
    "sum = sum * 3 + in[step + id];",
    (id, { sum = [], step = [] }) => ({ sum: [sum[0] * 3 + INPUT[step[0] + id]] }),
  ],
  ["last = step;", (_, { step }) => ({ last: step })],
  ["IN_LOOP"],
  ["} while (i++ < (id & 3));", (_, __, i) => ({ i: [i + 1] })],
];
const AFTER: Statement[] = [["uint chosen = sum;", (_, { sum }) => ({ chosen: sum })], ["if (id & 1) {"]];
const BRANCH: Statement[] = [
  [
    'uint half_; __asm volatile("v_lshrrev_b32 %0, 1, %1" : "=v"(half_) : "v"(id));',
    (id) => ({ half_: [id >> 1] }),
  ],
  ["chosen = half_ * same;", (id) => ({ chosen: [(id >> 1) * (N * N + 1)] })],
];
const END: Statement[] = [
  ["}"],
  ["out[id] = chosen;"],
  [SPILL],
  [
    "out[id + 64] = same + (wide * wide >> 37) + four.x * four.y + four.z * four.w + narrow + pair.a * pair.b + answer;",
  ],
  ["out[id + 128] = sum * chosen + stacked[id & 1] + n;"],
];
const STATEMENTS = [BEFORE, LOOP, AFTER, BRANCH, END].flat();
const FIRST_LINE = 2;
const SOURCE = `__attribute__((CALL)) static void work(global uint *in, global uint *out, uint n) {
${STATEMENTS.map(([source]) => source).join("\n")}
}
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void run(global uint *a, global uint *b, uint c) { work(a, b, c); }`;

/** Each time that a lane runs a line, with its variables before and after. */
function trace(id: number) {
  let state: State = { n: [N] };
  const run = (statements: Statement[], i = 0) =>
    statements.map((statement) => {
      const before = state;
      state = { ...state, ...statement[1]?.(id, state, i) };
      return { line: STATEMENTS.indexOf(statement) + FIRST_LINE, states: [before, state] };
    });
  return [
    run(BEFORE),
    ...Array.from({ length: (id & 3) + 1 }, (_, i) => run(LOOP, i)),
    run(AFTER),
    run(id & 1 ? BRANCH : []),
    run(END),
  ].flat();
}

function irOf(cpu: string, ...flags: string[]) {
  const target = ["-target", "amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-nogpulib"];
  return runLlvm(
    "clang",
    [...target, "-x", "cl", "-g", ...flags, "-S", "-emit-llvm", "-o", "-", "-"],
    SOURCE,
  );
}

function agrees(found: (number | undefined)[], words: number[]) {
  const bytes = new Uint8Array(Uint32Array.from(words).buffer);
  return found.every((byte, at) => byte === undefined || byte === bytes[at]);
}

/** Gives the expressions that were found right, by variable. */
function debug(codeObject: Uint8Array) {
  const locations = readLocations(codeObject, SIZES);
  const traces = Array.from({ length: 64 }, (_, id) => trace(id));
  const seen = new Map<string, Set<string>>();
  const wrong = new Set<string>();
  const launch = { grid: 1, block: 64, arguments: [INPUT, new Uint32Array(256), N] };
  stepThrough(codeObject, "run", launch, (wave, line) => {
    if (wave.index > 0 || line < FIRST_LINE || line >= FIRST_LINE + STATEMENTS.length) return;
    const here = locations.filter(({ start, end }) => start <= wave.pc && wave.pc < end);
    const exec = wave.scalars[126];
    for (let lane = 0; lane < 8; lane++) {
      // Code may be run early for a line that the lane never reaches.
      const visits = traces[lane].filter((each) => each.line === line);
      if (!((exec >> lane) & 1) || visits.length === 0) continue;
      const found = here.map((each) => ({ ...each, found: each.bytes(wave, lane) }));
      const misfits = visits.map(({ states }) =>
        found.filter(({ name, found }) => {
          const valuesIn = (some: State[]) =>
            some.map((state) => state[name as keyof State]).filter((each) => !!each);
          if (valuesIn(states).some((words) => agrees(found, words))) return false;
          if (states[0][name as keyof State]) return true;
          // Before its first value a variable may show a later one, and memory anything.
          const later = valuesIn(traces[lane].flatMap((each) => each.states));
          return name !== "stacked" && !later.some((words) => agrees(found, words));
        }),
      );
      const [fewest] = misfits.sort((a, b) => a.length - b.length);
      for (const { name, expression } of fewest)
        wrong.add(`${name} on line ${line} at ${wave.pc.toString(16)}: ${expression}`);
      for (const { name, expression } of found)
        seen.set(name, (seen.get(name) ?? new Set<string>()).add(expression));
    }
  });
  expect([...wrong]).toEqual([]);
  return Object.fromEntries([...seen].map(([name, expressions]) => [name, [...expressions].join("\n")]));
}

const tool = (name: string, object: Uint8Array, ...flags: string[]) =>
  withFile(object, (path) => runLlvm(name, [...flags, path]).replaceAll(path, ""));

const code = (object: Uint8Array) => tool("llvm-readelf", object, "-x", ".text");

const IN_SCRATCH = "form_aspace_address";
const IN_LANE = "offset_uconst";

test.each([
  { cpu: "gfx900", level: "-O2", call: "noinline", inLoop: SPILL, spilled: IN_SCRATCH },
  { cpu: "gfx942", level: "-O2", call: "always_inline", inLoop: "", spilled: "AGPR" },
  { cpu: "gfx1200", level: "-O2", call: "always_inline", inLoop: SPILL, spilled: IN_SCRATCH },
  { cpu: "gfx1100", level: "-O0", call: "noinline", inLoop: "", spilled: IN_SCRATCH },
])("the variables have their values on $cpu at $level, $call", ({ cpu, level, call, inLoop, spilled }) => {
  const ir = irOf(cpu, level, `-DCALL=${call}`, `-DIN_LOOP=${inLoop}`);
  const result = compile(ir, { cpu });
  expect(tool("llvm-dwarfdump", result.codeObject(), "--verify")).toContain("No errors.");
  const seen = debug(result.codeObject());
  const wanted = ["n", "id", "same", "wide", "four", "narrow", "sum", "i", "step", "chosen", "half_"];
  expect(wanted.filter((name) => !(name in seen))).toEqual([]);
  expect(seen.answer).toContain("implicit_value");
  expect(seen.stacked).toContain(IN_SCRATCH);
  expect(seen.four).toContain(spilled);
  if (cpu.startsWith("gfx9")) expect(seen.n + seen.i).toContain(IN_LANE);
  expect(code(result.object())).toBe(
    code(compile(runLlvm("opt", ["-S", "-strip-debug"], ir), { cpu }).object()),
  );
});

test("assembly and MIR keep the locations", () => {
  const cpu = "gfx942";
  const ir = irOf(cpu, "-O2", "-DCALL=always_inline", "-DIN_LOOP=");
  const result = compile(ir, { cpu });
  const expected = tool("llvm-dwarfdump", result.object());
  expect(expected).toContain("DW_AT_location");
  const assembled = fileFrom((path) => {
    runLlvm(
      "llvm-mc",
      ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", path],
      result.assembly(),
    );
  });
  expect(tool("llvm-dwarfdump", assembled)).toBe(expected);
  for (const pass of ["finalize-isel", "prologepilog"]) {
    const mir = compile(ir, { cpu, passes: { stopAfter: pass } }).text();
    expect(tool("llvm-dwarfdump", compile(mir, { cpu, passes: { startAfter: pass } }).object())).toBe(
      expected,
    );
    runLlvm("llc", ["-x", "mir", `-start-after=${pass}`, "-verify-machineinstrs"], mir);
  }
});

test("a pass that moves marks before their values only loses locations", () => {
  const cpu = "gfx900";
  const mir = compile(irOf(cpu, "-O2", "-DCALL=always_inline", "-DIN_LOOP="), { cpu }).text();
  const moved = mir.replace(/(^ +(?:renamable )?\$\w+ = [SV]_(?!LOAD).*\n)((?: +DBG_VALUE .*\n)+)/gm, "$2$1");
  expect(moved).not.toBe(mir);
  expect(debug(compile(moved, { cpu }).codeObject())).toHaveProperty("answer");
});
