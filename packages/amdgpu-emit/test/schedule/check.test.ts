import { expect, test } from "vitest";
import { checkOrder } from "../../src/check/order.ts";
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
  withCode,
  xor,
} from "./code.ts";

const END = "S_ENDPGM 0, implicit $vgpr0, implicit $vgpr1";

function faultsOfSwap(first, second) {
  const fn = functionOf([first, second, END]);
  const [a, b, end] = fn.blocks[0].instructions;
  return checkOrder(fn, withCode(fn, [b, a, end]));
}

function faultsOfChange(old, changed, options) {
  const fn = functionOf([...old, END], options);
  const end = fn.blocks[0].instructions.at(-1);
  return checkOrder(fn, withCode(fn, [...functionOf(changed).blocks[0].instructions, end]));
}

test.each([
  ["a write and its read", xor(0, 2, 3), xor(1, 0, 3)],
  ["a read and the next write", xor(1, 0, 3), xor(0, 2, 3)],
  ["two writes", xor(0, 2, 3), xor(0, 4, 5)],
  ["a vector instruction and a change of exec", xor(0, 2, 3), NARROW],
  [
    "a float instruction and a change of mode",
    sub(0, 2, 3),
    "S_DENORM_MODE 3, implicit-def $mode, implicit $mode",
  ],
  [
    "two writes of scc",
    "S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc",
    "S_CMP_EQ_U32 $sgpr1, 0, implicit-def $scc",
  ],
  [
    "a comparison and the select that reads vcc",
    "V_CMP_EQ_U32_e32 $vgpr2, $vgpr3, implicit-def $vcc_lo, implicit $exec",
    "$vgpr0 = V_CNDMASK_B32_e32 $vgpr2, $vgpr3, implicit $vcc_lo, implicit $exec",
  ],
  ["a store and a load", store(2, 3), load(0, 4)],
  ["a load and a store", ldsLoad(0, 4), ldsStore(2, 3)],
  ["two stores", store(2, 3), store(4, 5)],
  ["two volatile loads", load(0, 2, "volatile load"), load(1, 3, "volatile load")],
  ["a spill and its reload", spill(0, 2), reload(0, 0)],
  ["two slots that share memory", reload(0, 0), spill(2, 2)],
  ["a fence and a load", FENCE, load(0, 2)],
  ["a store and a barrier", ldsStore(2, 3), "S_BARRIER"],
  ["anything and a side effect", xor(0, 2, 3), "S_SLEEP 1"],
])("%s may not change places", (_, first, second) => {
  expect(faultsOfSwap(first, second)).toHaveLength(1);
});

test.each([
  ["two readers", xor(0, 2, 3), xor(1, 2, 3)],
  ["two loads", load(0, 2), load(1, 3)],
  ["accesses to different memories", ldsStore(2, 3), load(0, 4)],
  ["a store and a load of constants", store(2, 3), load(0, 4, "invariant load")],
  ["different slots", spill(1, 2), reload(0, 0)],
  ["arithmetic and a barrier", xor(0, 2, 3), "S_BARRIER"],
])("%s may change places", (_, first, second) => {
  expect(faultsOfSwap(first, second)).toEqual([]);
});

test("nothing may be lost or done twice", () => {
  expect(faultsOfChange([xor(0, 2, 3), xor(1, 2, 4)], [xor(0, 2, 3)])).toEqual([
    "in bb.0, V_XOR_B32_e32 is lost",
  ]);
  expect(faultsOfChange([xor(0, 2, 3)], [xor(0, 2, 3), xor(0, 2, 3)])).toHaveLength(1);
});

test("a value may go to a dead register, and to no other", () => {
  const through = (register) => [xor(register, 2, 3), xor(0, register, 4)];
  expect(faultsOfChange(through(5), through(6))).toEqual([]);
  expect(faultsOfChange(through(5), through(1))).toEqual([
    "in bb.0, $vgpr1 is left with another value than it was",
  ]);
  expect(faultsOfChange(through(5), through(4))).toHaveLength(1);
  expect(faultsOfChange(through(5), through(6), { isKernel: false })).toHaveLength(1);
});

test("the halves of a pair read before either writes", () => {
  const pair = (x, y) => [
    `$vgpr0, $vgpr1 = V_DUAL_SUB_F32_e32_X_${x}_gfx11 $vgpr2, $vgpr3, ${y}, implicit $mode, implicit $exec`,
  ];
  const old = [sub(0, 2, 3), sub(1, 5, 4)];
  expect(faultsOfChange(old, pair("SUB_F32_e32", "$vgpr5, $vgpr4"))).toEqual([]);
  expect(faultsOfChange(old, pair("SUBREV_F32_e32", "$vgpr4, $vgpr5"))).toEqual([]);
  expect(faultsOfChange(old, pair("SUB_F32_e32", "$vgpr4, $vgpr5"))).toHaveLength(1);
  expect(faultsOfChange([sub(0, 2, 3), sub(1, 0, 4)], pair("SUB_F32_e32", "$vgpr0, $vgpr4"))).toHaveLength(1);
});
