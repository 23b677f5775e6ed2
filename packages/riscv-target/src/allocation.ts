/** Register allocation: one run of the allocator for each bank, with spills straight to the stack. */
import {
  describe,
  finishAllocation,
  recomputeLiveIns,
  withLiveIns,
  refuseEarlyStages,
  type Instruction,
} from "@wavesmith/mir-core";
import { allocate, placeSpills, type RegisterPool, type SpillTiers } from "@wavesmith/regalloc-spill";
import type { PhysicalRegister, RegisterBank } from "@wavesmith/register-info";
import { refuseSpecialFunctions, reservedRegisters, SAVED } from "./abi.ts";
import { transfer } from "./instructions.ts";
import { f, x, X } from "./machine.ts";
import { EIGHT_REGISTERS, hasFeature, type RiscvFunction } from "./target.ts";

/**
 * Arguments come first, as most have short encodings; then temporaries; then those that cost a save.
 * `ra` is left out, and so is `t0`, with which frame code reaches far offsets.
 */
const ORDER = {
  x: [10, 11, 12, 13, 14, 15, 16, 17, 6, 7, 28, 29, 30, 31, ...SAVED],
  f: [15, 14, 13, 12, 11, 10, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 28, 29, 30, 31, ...SAVED],
};

/** Some of each kind. An indirect tail call needs a temporary, as it may pass all eight arguments. */
const SHORT_ORDER = { x: [10, 11, 12, 6, 7, 18, 19, 20], f: [12, 11, 10, 0, 1, 8, 9, 18] };

export function allocateRegisters(given: RiscvFunction): RiscvFunction {
  refuseEarlyStages(given);
  refuseSpecialFunctions(given);
  const reserved = reservedRegisters(given);
  const order = hasFeature(given, EIGHT_REGISTERS) ? SHORT_ORDER : ORDER;
  let fn = withLiveIns(given, reserved);
  for (const registers of [order.x.map(x), order.f.map(f)]) {
    const free = registers.filter((each) => !reserved.hasAny(each));
    fn = allocateBank(fn, poolOf(registers[0].bank, free));
  }
  return finishAllocation(recomputeLiveIns(fn, reserved));
}

function allocateBank(fn: RiscvFunction, pool: RegisterPool): RiscvFunction {
  const allocated = allocate(fn, {
    pool,
    selects: (register) => fn.virtualRegisters[register]?.class?.banks[0] === pool.bank,
    mergedSpillWidths: [],
    isRematerializable: (each) => isConstant(fn, each),
  });
  const spill: SpillTiers["store"] = (value, { object }) => transfer(value, object);
  return placeSpills(allocated, {
    source: pool,
    stackId: "default",
    slotAlignment: (bytes) => bytes,
    store: spill,
    load: spill,
  });
}

const pools = new Map<string, RegisterPool>();

/** The allocator caches what follows from a pool, so equal pools share one object. */
function poolOf(bank: RegisterBank, order: readonly PhysicalRegister[]): RegisterPool {
  const key = [bank, ...order].map(({ name }) => name).join();
  // Even a narrow value takes a whole register.
  const granule = bank.registerWidth;
  const pool = pools.get(key) ?? { bank, order, granule, alignment: () => granule };
  pools.set(key, pool);
  return pool;
}

/** Whether the instruction makes a number, or the address of a symbol or a stack object, from nothing. */
function isConstant({ target }: RiscvFunction, { opcode, operands }: Instruction): boolean {
  const { isRematerializable, mayLoad, isMeta } = describe(target, opcode);
  const readsOnlyZero = operands.every(
    (each, index) =>
      index === 0 || (each.kind === "physical" ? each.register === x(X.zero) : each.kind !== "virtual"),
  );
  return readsOnlyZero && (opcode === "COPY" || (isRematerializable && !mayLoad && !isMeta));
}
