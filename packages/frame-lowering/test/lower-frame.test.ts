import { immediate, stackSlot, virtual } from "@wavesmith/mir-core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { block, def, listing, lower, object, op, r, set, use } from "./toy.ts";

const ret = op("RET");
const call = (preserved) =>
  op("CALL", { kind: "register-mask", mask: { name: undefined, preserved: set(preserved) } });
const offsets = (fn) => fn.stack.map(({ offset }) => offset);

describe("layout", () => {
  const objects = fc.array(
    fc.record({
      size: fc.nat(40),
      alignment: fc.constantFrom(1, 4, 8, 32),
      type: fc.constantFrom("default", "spill-slot"),
    }),
    { maxLength: 8 },
  );

  it.each(["up", "down"])("keeps objects aligned, apart and inside a frame that grows %s", (growth) => {
    const fixed = object(0, 12, { offset: growth === "up" ? 0 : -12 });
    const property = fc.property(objects, (shapes) => {
      const stack = shapes.map(({ size, ...more }, id) => object(id, size, more));
      const fn = lower({ growth, stack, fixedStack: [fixed], blocks: [block(0, [call([]), ret])] });
      const [low, high] = growth === "up" ? [0, fn.frame.stackSize] : [-fn.frame.stackSize, 0];
      expect(fn.frame.stackSize % 16).toBe(0);
      let end = low;
      for (const each of [...fn.stack, fixed].sort((a, b) => a.offset - b.offset || a.size - b.size)) {
        expect(Math.abs(each.offset % each.alignment)).toBe(0);
        expect(each.offset).toBeGreaterThanOrEqual(end);
        end = each.offset + each.size;
      }
      expect(end).toBeLessThanOrEqual(high);
    });
    fc.assert(property, { seed: 1 });
  });

  it("puts spill slots within reach when the frame is not", () => {
    const laidOut = (size) =>
      lower({
        growth: "up",
        stack: [object(0, size), object(1, 4, { type: "spill-slot" })],
        blocks: [block(0, [ret])],
      });
    expect(offsets(laidOut(8))).toEqual([0, 8]);
    expect(offsets(laidOut(800))).toEqual([4, 0]);
  });

  it("keeps the distances within a block of locals", () => {
    const stack = [object(0, 4, { localOffset: -24 }), object(1, 8, { localOffset: -8, alignment: 8 })];
    const [first, second] = offsets(lower({ stack, localFrameSize: 24, blocks: [block(0, [ret])] }));
    expect(second - first).toBe(16);
  });

  it("refuses a frame past the limit", () => {
    expect(() => lower({ stack: [object(0, 5000)], blocks: [block(0, [ret])] })).toThrow(
      /5008 bytes, and the limit is 4096/,
    );
  });
});

describe("saves", () => {
  it("cover what the body and its calls overwrite, at every exit", () => {
    const fn = lower({
      blocks: [
        block(0, [op("SET", def(r[4])), op("SET", def(r[0])), call([r[4], r[5]])], [], [1, 2]),
        block(1, [ret]),
        block(2, [ret]),
      ],
    });
    expect(listing(fn).slice(0, 2)).toEqual(["STORE r4 r7 -4", "STORE r6 r7 -8"]);
    expect(fn.blocks[0].liveIns.map(({ register }) => register.name)).toEqual(["r4", "r6"]);
    for (const exit of [1, 2]) expect(listing(fn, exit)).toEqual(["LOAD r4 r7 -4", "LOAD r6 r7 -8", "RET"]);
  });

  it("are left out of a function that never returns", () => {
    expect(listing(lower({ blocks: [block(0, [op("SET", def(r[4]))])] }))).toEqual(["SET r4"]);
  });

  it("cannot go in an entry block that is also a loop", () => {
    const blocks = [block(0, [op("SET", def(r[4]))], [], [0, 1]), block(1, [ret])];
    expect(() => lower({ blocks })).toThrow(/a branch leads back to its entry block/);
  });
});

describe("temporaries", () => {
  const stack = [object(0, 100)];
  const store = op("STORE", use(r[0]), stackSlot(0));

  it("avoid what a successor needs, though no flag says that it is live", () => {
    const fn = lower({ stack, blocks: [block(0, [store], [r[0], r[1]], [1]), block(1, [ret], [r[1]])] });
    expect(listing(fn)).toEqual(["ADD r2 r7 -100", "STORE r0 r2 0"]);
    expect(fn.stack).toHaveLength(1);
  });

  it("include a callee-saved register only if it is saved anyway", () => {
    const body = [store, op("USE", ...r.slice(1, 4).map(use)), op("SET", def(r[5])), ret];
    expect(listing(lower({ stack, blocks: [block(0, body, r.slice(0, 4))] }))).toContain("STORE r0 r5 0");
  });

  it("are borrowed through an emergency slot, within reach, when none is free", () => {
    const body = [store, op("USE", ...r.slice(1, 4).map(use)), ret];
    const fn = lower({ stack, blocks: [block(0, body, r.slice(0, 4))] });
    expect(listing(fn).slice(0, 4)).toEqual([
      "STORE r1 r7 -4",
      "ADD r1 r7 -104",
      "STORE r0 r1 0",
      "LOAD r1 r7 -4",
    ]);
  });
});

describe("call frames", () => {
  const body = [op("CALLFRAME", immediate(32)), call(r), op("CALLFRAME", immediate(-32)), ret];

  it("are part of a fixed frame", () => {
    const fn = lower({ blocks: [block(0, body)] });
    expect(listing(fn)).toEqual(["CALL register-mask", "RET"]);
    expect(fn.frame).toMatchObject({ stackSize: 32, maxCallFrameSize: 32, hasCalls: true });
  });

  it("move the stack pointer if the frame's size varies", () => {
    const fn = lower({ stack: [object(0, 0, { type: "variable-sized" })], blocks: [block(0, body)] });
    expect(listing(fn)).toEqual(["ADD r7 r7 -32", "CALL register-mask", "ADD r7 r7 32", "RET"]);
  });
});

describe("debug values", () => {
  const node = (text) => ({ kind: "metadata", node: text });
  const none = { kind: "no-register", flags: 0, tiedTo: -1 };
  const relocated = (value) => listing(lower({ stack: [object(0, 8)], blocks: [block(0, [value, ret])] }))[0];
  const single = (indirection, terms) =>
    relocated(op("DBG_VALUE", stackSlot(0), indirection, node("!1"), node(`!DIExpression(${terms})`)));

  it("find a spilled variable through the base register", () => {
    expect(single(immediate(0), "")).toBe("DBG_VALUE r7 0 !1 !DIExpression(DW_OP_constu, 8, DW_OP_minus)");
  });

  it("keep an address a value, and its fragment last", () => {
    expect(single(none, "DW_OP_LLVM_fragment, 0, 32")).toContain(
      "DW_OP_minus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32)",
    );
  });

  it.each(["DBG_VALUE", "DBG_VALUE_LIST"])("drop a %s that lacks operands", (opcode) => {
    const fn = lower({ stack: [object(0, 8)], blocks: [block(0, [op(opcode, stackSlot(0)), ret])] });
    expect(listing(fn)).toEqual(["RET"]);
  });

  it("extend only the stack arguments of a list", () => {
    const terms = node("!DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus)");
    expect(relocated(op("DBG_VALUE_LIST", node("!1"), terms, use(r[0]), stackSlot(0)))).toBe(
      "DBG_VALUE_LIST !1 !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_constu, 8, DW_OP_minus, DW_OP_plus) r0 r7",
    );
  });
});

it("refuses a function that still has virtual registers", () => {
  expect(() => lower({ blocks: [block(0, [op("USE", virtual(3)), ret])] })).toThrow(/%3 is still virtual/);
});
