import { physical, RegisterFlag } from "@wavesmith/mir-core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { programs, WIDEST_NEED } from "./programs.ts";
import { run } from "./run.ts";
import {
  call,
  code,
  compile,
  count,
  def,
  highestRegister,
  op,
  part,
  toyFunction,
  use,
  v,
  writesMask,
} from "./toy.ts";

const range = (length) => [...Array(length).keys()];
const straight = (widths, instructions) => toyFunction(widths, [{ code: [...instructions, op("END")] }]);
const defineAll = (registers) => registers.map((each) => op("MIX", def(each), each));
const readAll = (registers) => registers.map((each) => op("OUT", use(each)));

function allocated(fn, options) {
  const result = compile(fn, options);
  expect(run(result)).toEqual(run(fn));
  expect(highestRegister(result)).toBeLessThan(options.size);
  return result;
}

test("every lane of a random divergent program puts out what it did before", () => {
  const budgets = fc.record({
    size: fc.integer({ min: WIDEST_NEED, max: 24 }),
    spare: fc.constantFrom(0, 0, 4),
    latency: fc.constantFrom(0, 3, 20),
    shadow: fc.constantFrom(0, 2, 8),
  });
  let spilling = 0;
  fc.assert(
    fc.property(programs, budgets, (fn, options) => {
      if (count(code(allocated(fn, options)), "LOAD") > 0) spilling++;
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(spilling).toBeGreaterThan(150);
});

describe("assignment", () => {
  test("values that fit take no more registers than are live at once", () => {
    const fn = straight(
      [1, 2, 1, 1],
      [...defineAll([0, 1]), ...readAll([0]), ...defineAll([2]), ...readAll([1, 2])],
    );
    expect(highestRegister(allocated(fn, { size: 16 }))).toBe(2);
  });

  test("the dead parts of a tuple hold other values", () => {
    const fn = straight(
      [4, 1, 1, 1],
      [...defineAll([0, 1, 2, 3]), ...readAll([1, 2, 3]), op("OUT", use(0, part(2, 1)))],
    );
    expect(count(code(allocated(fn, { size: 4 })), "STORE")).toBe(0);
  });

  test("copies to and from physical registers vanish", () => {
    const fn = straight(
      [1, 1],
      [
        op("MIX", physical(v(5), RegisterFlag.Def), 1),
        op("COPY", def(0), physical(v(5))),
        op("MIX", def(1), 2, use(0)),
        op("COPY", physical(v(3), RegisterFlag.Def), use(1)),
        op("OUT", physical(v(3))),
      ],
    );
    expect(count(code(allocated(fn, { size: 8 })), "COPY")).toBe(0);
  });

  test("a value stays across a call in a register that the call keeps", () => {
    const result = allocated(straight([1], [...defineAll([0]), call(6), ...readAll([0])]), { size: 8 });
    expect(code(result).map(({ opcode }) => opcode)).toEqual(["MIX", "CALL", "OUT", "END"]);
  });

  test("pressure that fits, in registers that do not line up, costs a copy and no memory", () => {
    // Parts 0 of %0 and of %1 pin both pairs until %2 needs one of them whole.
    const first = (register) => op("OUT", use(register, part(0, 1)));
    const fn = straight(
      [2, 2, 2],
      [
        ...defineAll([0, 1]),
        op("OUT", use(0, part(1, 1))),
        op("OUT", use(1, part(1, 1))),
        first(0),
        ...defineAll([2]),
        ...readAll([2]),
        first(0),
        first(1),
      ],
    );
    const result = code(allocated(fn, { size: 4 }));
    expect(count(result, "COPY")).toBeGreaterThan(0);
    expect(count(result, "STORE")).toBe(0);
  });

  test("an instruction that needs more than the pool is named, with what it needs", () => {
    const fn = straight(
      [4, 2],
      [...defineAll([0, 1]), { ...op("MIX", def(0), 1, use(0), use(1)), line: 7 }, ...readAll([0])],
    );
    expect(() => compile(fn, { size: 5 })).toThrow(
      "line 7: MIX in f needs 6 v registers at once, but the budget leaves 5",
    );
  });
});

describe("spilling", () => {
  test("the value that is needed last goes, and is stored once", () => {
    const fn = straight([1, 1, 1], [...defineAll([0, 1, 2]), ...readAll([2, 1, 2, 1, 0])]);
    const result = code(allocated(fn, { size: 2 }));
    expect([count(result, "STORE"), count(result, "LOAD")]).toEqual([1, 1]);
  });

  test("a constant is computed again instead", () => {
    const fn = straight([1, 1, 1], [op("CONST", def(0), 9), ...defineAll([1, 2]), ...readAll([1, 2, 0])]);
    const result = code(allocated(fn, { size: 2 }));
    expect([count(result, "STORE"), count(result, "CONST")]).toEqual([0, 1]);
  });

  test("what a loop does not use is spilled around it, not in it", () => {
    const fn = toyFunction(range(6).fill(1), [
      { code: defineAll([0, 1, 2]), next: [1] },
      {
        code: [
          ...defineAll([3, 4]),
          ...readAll([0, 3, 4]),
          op("LEAVE", 0, 1, writesMask),
          op("REPEAT_IF_ANY"),
        ],
        next: [1, 2],
      },
      { code: [op("RESUME", 0, writesMask), ...readAll([1, 2]), op("END")] },
    ]);
    const [before, loop, after] = allocated(fn, { size: 3 }).blocks.map(({ instructions }) => instructions);
    expect([
      count(before, "STORE"),
      count(loop, "STORE") + count(loop, "LOAD"),
      count(after, "LOAD"),
    ]).toEqual([2, 0, 2]);
    expect(after[0].opcode).toBe("RESUME");
  });

  test("what only one arm spills is stored and reloaded in that arm", () => {
    const fn = toyFunction(range(3).fill(1), [
      { code: [...defineAll([0]), op("STOP", 0, 5, writesMask), op("SKIP_IF_NONE")], next: [1, 2] },
      {
        code: [
          ...defineAll([1, 2]),
          ...readAll([1, 2]),
          op("MIX", def(0), 1, use(0)),
          ...defineAll([1, 2]),
          ...readAll([1, 2]),
        ],
        next: [2],
      },
      { code: [op("RESUME", 0, writesMask), ...readAll([0]), op("END")] },
    ]);
    const blocks = allocated(fn, { size: 2 }).blocks.map(({ instructions }) => instructions);
    expect(blocks.map((each) => count(each, "LOAD"))).toEqual([0, 2, 0]);
  });

  test("spills that are never live together share a slot", () => {
    const round = (registers) => [...defineAll(registers), ...readAll(registers.toReversed())];
    const result = allocated(straight(range(6).fill(1), [...round([0, 1, 2]), ...round([3, 4, 5])]), {
      size: 2,
    });
    expect([count(code(result), "STORE"), result.stack.length]).toEqual([2, 1]);
  });

  test("a slow reload starts as soon as it needs to and a register is free, but not across a call", () => {
    const work = (length) => range(length).map(() => op("OUT", use(1)));
    const lead = (...between) => {
      const fn = straight(
        [1, 1, 1],
        [...defineAll([0, 1, 2]), ...readAll([2]), ...work(10), ...between, ...work(2), ...readAll([0])],
      );
      const opcodes = code(allocated(fn, { size: 2, latency: 5 })).map(({ opcode }) => opcode);
      return opcodes.lastIndexOf("OUT") - opcodes.lastIndexOf("LOAD") - 1;
    };
    expect([lead(), lead(call(2))]).toEqual([6, 2]);
  });

  test("a tuple that is written and read by parts is stored and reloaded whole", () => {
    const parts = range(4).map((at) => part(at, 1));
    const fn = straight(
      [4, 4],
      [
        ...parts.map((each) => op("MIX", def(0, each), 1)),
        ...defineAll([1]),
        ...readAll([1, 1, 1, 1]),
        ...parts.map((each) => op("OUT", use(0, each))),
        ...readAll([1]),
      ],
    );
    const result = code(allocated(fn, { size: 7, latency: 5 }));
    expect(result.find(({ opcode }) => opcode === "STORE").operands[0].register.width).toBe(4);
  });

  describe("values derived from one base", () => {
    const derived = [1, 2, 3, 4];
    const program = (...between) =>
      straight(range(8).fill(1), [
        ...defineAll([0]),
        ...derived.map((each) => op("MIX", def(each), each, use(0))),
        ...between,
        ...defineAll([5, 6, 7]),
        ...range(8).flatMap(() => readAll([5, 6, 7])),
        ...readAll(derived),
      ]);
    const stores = (fn) => count(code(allocated(fn, { size: 4 })), "STORE");

    test("are computed where they are read, instead of being spilled", () => {
      expect(stores(program())).toBe(0);
    });

    test("are spilled if the base changes meanwhile", () => {
      expect(stores(program(...defineAll([0]), ...readAll([0])))).toBeGreaterThan(0);
    });
  });

  test("the spare bank fills before memory", () => {
    const fn = straight(range(6).fill(1), [...defineAll(range(6)), ...readAll(range(6).toReversed())]);
    expect(count(code(allocated(fn, { size: 2, spare: 3 })), "STORE")).toBe(1);
  });

  test("debug instructions change nothing else, and lose their register when the value does", () => {
    const instructions = [...defineAll([0, 1, 2]), ...readAll([2, 1, 0])];
    const watched = instructions.flatMap((each) => [each, op("DBG_VALUE", use(0))]);
    const [plain, described] = [instructions, watched].map((each) =>
      code(compile(straight([1, 1, 1], each), { size: 2 })),
    );
    expect(described.filter(({ opcode }) => opcode !== "DBG_VALUE")).toEqual(plain);
    const places = described
      .filter(({ opcode }) => opcode === "DBG_VALUE")
      .map(({ operands }) => operands[0].kind);
    expect(places.slice(0, 3)).toEqual(["physical", "no-register", "no-register"]);
  });
});

test("a value keeps out of the unread part of a slow result, if there is room", () => {
  const fn = straight([2, 1], [...defineAll([0, 1]), op("OUT", use(0, part(0, 1)), use(1))]);
  expect(highestRegister(allocated(fn, { size: 4 }))).toBe(1);
  expect(highestRegister(allocated(fn, { size: 4, shadow: 4 }))).toBe(2);
  expect(count(code(allocated(fn, { size: 2, shadow: 4 })), "STORE")).toBe(0);
});

test("loops that are nested past the limit are refused", () => {
  const depth = 1001;
  const headers = range(depth).map((at) => ({ code: [], next: [at + 2] }));
  const latches = range(depth).map((at) => ({ code: [], next: [depth - at, depth + at + 2] }));
  const fn = toyFunction(
    [1],
    [{ code: defineAll([0]), next: [1] }, ...headers, ...latches, { code: readAll([0]) }],
  );
  expect(() => compile(fn, { size: 2 })).toThrow("nested more than 1000 deep");
});
