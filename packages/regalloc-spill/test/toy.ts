/** A machine with four lanes, two banks of per-lane registers, and tuples that start at even numbers. */
import { immediate, instruction, physical, RegisterFlag, virtual } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { allocate, placeSpills } from "../src/index.ts";

export const LANES = 4;
const BANK_SIZE = 32;
const bank = (name, firstUnit, unitCount) => ({ name, firstUnit, unitCount, registerWidth: 1 });
export const banks = [
  bank("v", 0, BANK_SIZE),
  bank("a", BANK_SIZE, BANK_SIZE),
  bank("mask", 2 * BANK_SIZE, 1),
];
const UNIT_COUNT = 2 * BANK_SIZE + 1;

function interned(make) {
  const known = new Map();
  return (a, b) => known.get(`${a} ${b}`) ?? known.set(`${a} ${b}`, make(a, b)).get(`${a} ${b}`);
}

const registerAt = interned((unit, width) => {
  const home = banks.findLast(({ firstUnit }) => firstUnit <= unit);
  return home && { name: `${home.name}${unit - home.firstUnit}x${width}`, bank: home, unit, width };
});
export const part = interned((offset, width) => ({ name: `at${offset}x${width}`, offset, width }));
export const v = (index, width = 1) => registerAt(index, width);
const mask = registerAt(2 * BANK_SIZE, 1);
const alignment = (width) => (width > 1 ? 2 : 1);
const classOf = interned((width) => ({
  name: `v${width}`,
  width,
  banks: [banks[0]],
  has: (register) => register.bank === banks[0] && register.unit % alignment(width) === 0,
}));

const TERMINATORS = ["STOP", "FLIP", "LEAVE", "SKIP_IF_NONE", "REPEAT_IF_ANY", "END"];
const target = {
  registers: { banks, unitCount: UNIT_COUNT, registerAt, partAt: part },
  opcode: (name) => ({
    name,
    operands: [],
    isTerminator: TERMINATORS.includes(name),
    isMeta: name === "IMPLICIT_DEF" || name === "DBG_VALUE",
  }),
};

export const def = (register, piece, flags = 0) => virtual(register, RegisterFlag.Def | flags, piece);
export const use = (register, piece, tiedTo) => virtual(register, 0, piece, tiedTo);
export const op = (opcode, ...operands) =>
  instruction(
    opcode,
    operands.map((each) => (typeof each === "number" ? immediate(each) : each)),
  );
export const writesMask = physical(mask, RegisterFlag.Def | RegisterFlag.Implicit);
/** Clobbers the registers below this one. */
export const call = (firstKept) => {
  const preserved = new RegisterSet(UNIT_COUNT).addRange(firstKept, UNIT_COUNT - firstKept);
  return op("CALL", { kind: "register-mask", mask: { name: undefined, preserved } });
};

/** `blocks` are `{ code, next }`, where `next` lists places in `blocks`. */
export function toyFunction(widths, blocks) {
  return {
    name: "f",
    target,
    ir: {},
    stack: [],
    line: 1,
    virtualRegisters: widths.map((width) => ({ class: classOf(width), flags: [] })),
    blocks: blocks.map(({ code, next = [] }, id) => ({
      id,
      instructions: code,
      liveIns: [],
      successors: next.map((block) => ({ block })),
    })),
  };
}

const CHANGES = { STOP: "narrows", NARROW: "narrows", LEAVE: "narrows", FLIP: "sets", RESUME: "widens" };
export const lanes = {
  mask,
  maskChange: ({ opcode }) => CHANGES[opcode],
  skipTarget({ instructions, successors }) {
    const last = instructions.at(-1).opcode;
    return last === "SKIP_IF_NONE" || last === "REPEAT_IF_ANY" ? successors[1].block : undefined;
  },
};

export const poolOf = (home, size) => ({
  bank: home,
  order: Array.from({ length: size }, (_, index) => registerAt(home.firstUnit + index, 1)),
  granule: 1,
  alignment,
});

export function compile(fn, { size, spare = 0, goals = [], latency = 0, shadow = 0 }) {
  const pool = poolOf(banks[0], size);
  const allocated = allocate(fn, {
    pool,
    lanes,
    goals: goals.map((each) => poolOf(banks[0], each)),
    lingering: {
      ofWrites: ({ opcode }) => (opcode === "MIX" ? shadow : 0),
      ofReads: ({ opcode }) => (opcode === "OUT" ? shadow : 0),
      rooms: [pool],
    },
    selects: () => true,
    mergedSpillWidths: [4, 2],
    timing: latency ? { reloadLatency: latency, costOf: () => ({ busy: 1, latency: 1 }) } : undefined,
    isCheap: ({ opcode, operands }) => opcode === "MIX" && operands.every(({ kind }) => kind !== "physical"),
    isRematerializable: ({ opcode }) => opcode === "CONST",
  });
  const transfer = (opcode) => (value, address) => op(opcode, value, address.slot, address.offsetBytes / 2);
  return placeSpills(allocated, {
    source: pool,
    spare: poolOf(banks[1], spare),
    lanes,
    stackId: "default",
    slotAlignment: () => 2,
    store: transfer("STORE"),
    load: transfer("LOAD"),
  });
}

export const code = (fn) => fn.blocks.flatMap(({ instructions }) => instructions);
export const count = (instructions, opcode) => instructions.filter((each) => each.opcode === opcode).length;
export const highestRegister = (fn) =>
  Math.max(
    ...code(fn).flatMap(({ operands }) =>
      operands.flatMap(({ register }) =>
        register?.bank === banks[0] ? register.unit + register.width - 1 : [],
      ),
    ),
  );
