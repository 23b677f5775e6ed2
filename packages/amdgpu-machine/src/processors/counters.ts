/** The counters of outstanding operations, the instructions that wait on them, and what must wait. */

/** The counters of gfx12. Earlier CPUs count several of them as one. */
export const Counter = { Load: 0, Ds: 1, Export: 2, Store: 3, Sample: 4, Bvh: 5, Scalar: 6 } as const;
export const COUNTER_COUNT = 7;
const { Load, Ds, Export, Store, Sample, Bvh, Scalar } = Counter;

/** Where an immediate holds a counter. gfx9 and gfx10 keep the two high bits of the load counter apart, at `highShift`. */
export interface WaitField {
  readonly counter: number;
  readonly shift: number;
  readonly bits: number;
  readonly highShift?: number;
}

export interface WaitForm {
  readonly opcode: string;
  readonly fields: readonly WaitField[];
  /** Whether it also takes a register, to add to the count. */
  readonly hasRegister?: boolean;
  /** Whether it is worth writing only to wait on all its counters. */
  readonly isPair?: boolean;
}

export interface WaitCounters {
  /** The CPU's counter that stands for each of gfx12's. */
  readonly counterOf: readonly number[];
  /** In the order in which they are tried. */
  readonly forms: readonly WaitForm[];
  /** Whether a flat access leaves the counter that it did not need at once, out of turn. */
  readonly hasEarlyFlat: boolean;
  /** Whether the load counter counts cache invalidations, which write no register. */
  readonly countsInvalidations: boolean;
  /** Whether the message that ends a geometry shader must wait for the shader's accesses. */
  readonly waitsBeforeGeometryDone: boolean;
  /** Whether a wave can give up its VGPRs while its last stores are outstanding. */
  readonly releasesVgprsEarly: boolean;
  /** The counter that may be worth draining before a loop, so that the loop need not wait on it. */
  readonly drainedBeforeLoops: typeof Load | typeof Ds;
}

function field(counter: number, shift: number, bits: number): WaitField {
  return { counter, shift, bits };
}

function single(name: string, counter: number, bits: number): WaitForm {
  return { opcode: `S_WAIT_${name}CNT`, fields: [field(counter, 0, bits)] };
}

const SPLIT_LOAD_FIELD = { ...field(Load, 0, 6), highShift: 14 };
const STORE_WAIT = { opcode: "S_WAITCNT_VSCNT", fields: [field(Store, 0, 6)], hasRegister: true };

export const GFX9_COUNTERS: WaitCounters = {
  counterOf: [Load, Ds, Export, Load, Load, Load, Ds],
  forms: [{ opcode: "S_WAITCNT", fields: [SPLIT_LOAD_FIELD, field(Export, 4, 3), field(Ds, 8, 4)] }],
  hasEarlyFlat: true,
  countsInvalidations: false,
  waitsBeforeGeometryDone: true,
  releasesVgprsEarly: false,
  drainedBeforeLoops: Load,
};

export const RDNA1_COUNTERS: WaitCounters = {
  ...GFX9_COUNTERS,
  counterOf: [Load, Ds, Export, Store, Load, Load, Ds],
  forms: [
    { opcode: "S_WAITCNT", fields: [SPLIT_LOAD_FIELD, field(Export, 4, 3), field(Ds, 8, 6)] },
    STORE_WAIT,
  ],
  hasEarlyFlat: false,
};

export const RDNA3_COUNTERS: WaitCounters = {
  ...RDNA1_COUNTERS,
  forms: [
    { opcode: "S_WAITCNT", fields: [field(Export, 0, 3), field(Ds, 4, 6), field(Load, 10, 6)] },
    STORE_WAIT,
  ],
  waitsBeforeGeometryDone: false,
  releasesVgprsEarly: true,
};

export const RDNA4_COUNTERS: WaitCounters = {
  ...RDNA3_COUNTERS,
  counterOf: [Load, Ds, Export, Store, Sample, Bvh, Scalar],
  forms: [
    { opcode: "S_WAIT_LOADCNT_DSCNT", fields: [field(Ds, 0, 6), field(Load, 8, 6)], isPair: true },
    { opcode: "S_WAIT_STORECNT_DSCNT", fields: [field(Ds, 0, 6), field(Store, 8, 6)], isPair: true },
    single("LOAD", Load, 6),
    single("DS", Ds, 6),
    single("EXP", Export, 3),
    single("STORE", Store, 6),
    single("SAMPLE", Sample, 6),
    single("BVH", Bvh, 3),
    single("KM", Scalar, 5),
  ],
  countsInvalidations: true,
  // LDS is counted apart from scalar loads, but vector loads of one register may finish out of order.
  drainedBeforeLoops: Ds,
};
