/** Each CPU's caches, as the memory model of LLVM's AMDGPUUsage describes them. */
import { Scope } from "../abi/sync-scopes.ts";

export type MemoryOperation = "load" | "store" | "update";

/** An instruction that acts on a cache, with its immediates. */
export type CacheCommand = readonly [opcode: string, ...immediates: number[]];

type ByScope<Value> = Readonly<Partial<Record<number, Value>>>;

/** What the caches depend on, other than the CPU. */
export interface CacheMode {
  /** The feature `tgsplit`: a work-group's waves may run on any compute units. */
  readonly tgsplit: boolean;
  /** The feature `cumode`: they keep to one of a pair of compute units. */
  readonly cumode: boolean;
  /** Whether the driver marks shared memory as volatile, so that an acquire can leave the rest in the cache. */
  readonly marksVolatile: boolean;
}

export interface Caches {
  /** The narrowest scope whose waves may reach global memory through different caches. */
  readonly splitScope: number;
  /** The narrowest scope at which a release must wait for global memory. */
  readonly releaseScope: number;
  /** False if a work-group is spread over compute units, and so has no LDS. */
  readonly hasLds: boolean;
  readonly copiesToLds: boolean;
  /** The `cpol` bits that take an atomic access to where the whole scope sees it. */
  readonly atomic: Readonly<Record<MemoryOperation, ByScope<number>>>;
  readonly volatile: Readonly<Record<"load" | "store", number>>;
  readonly nontemporal: Readonly<Record<"load" | "store", number>>;
  /** Set if `cpol` holds two numbers, not separate bits. A volatile access then keeps its hint. */
  readonly fields: { readonly hint: number; readonly scope: number; readonly lastUse: number } | undefined;
  /** Before a release. */
  readonly writeBack: ByScope<readonly CacheCommand[]>;
  /** After an acquire. */
  readonly invalidate: ByScope<readonly CacheCommand[]>;
}

const { WorkGroup, Agent, System } = Scope;

const GLC = 1;
const SLC = 2;
const DLC = 4;

function firstLevelInvalidation({ marksVolatile }: CacheMode): CacheCommand[] {
  return [[marksVolatile ? "BUFFER_WBINVL1_VOL" : "BUFFER_WBINVL1"]];
}

export function gfx9Caches(mode: CacheMode): Caches {
  const invalidate = firstLevelInvalidation(mode);
  return {
    splitScope: Agent,
    releaseScope: Agent,
    hasLds: true,
    copiesToLds: true,
    atomic: { load: { [Agent]: GLC, [System]: GLC }, store: {}, update: {} },
    volatile: { load: GLC, store: 0 },
    nontemporal: { load: GLC | SLC, store: GLC | SLC },
    fields: undefined,
    writeBack: {},
    invalidate: { [Agent]: invalidate, [System]: invalidate },
  };
}

const SC0 = 1;
const NT = 2;
const SC1 = 16;

/** Its second-level cache is not coherent with the rest of the system. */
export function cdna2Caches(mode: CacheMode): Caches {
  const isSplit = mode.tgsplit;
  const invalidate = firstLevelInvalidation(mode);
  return {
    ...gfx9Caches(mode),
    splitScope: isSplit ? WorkGroup : Agent,
    releaseScope: isSplit ? WorkGroup : Agent,
    hasLds: !isSplit,
    atomic: { load: { [WorkGroup]: isSplit ? GLC : 0, [Agent]: GLC, [System]: GLC }, store: {}, update: {} },
    writeBack: { [System]: [["BUFFER_WBL2", SC0 | SC1]] },
    invalidate: {
      [WorkGroup]: isSplit ? invalidate : [],
      [Agent]: invalidate,
      [System]: [["BUFFER_INVL2"], ...invalidate],
    },
  };
}

export function cdna3Caches({ tgsplit: isSplit }: CacheMode): Caches {
  const bits = { [WorkGroup]: SC0, [Agent]: SC1, [System]: SC0 | SC1 };
  return {
    splitScope: isSplit ? WorkGroup : Agent,
    releaseScope: isSplit ? WorkGroup : Agent,
    hasLds: !isSplit,
    copiesToLds: true,
    // On an update, sc0 says whether the old value is returned.
    atomic: { load: bits, store: bits, update: { [System]: SC1 } },
    volatile: { load: bits[System], store: bits[System] },
    nontemporal: { load: NT, store: NT },
    fields: undefined,
    writeBack: { [Agent]: [["BUFFER_WBL2", bits[Agent]]], [System]: [["BUFFER_WBL2", bits[System]]] },
    invalidate: {
      [WorkGroup]: isSplit ? [["BUFFER_INV", bits[WorkGroup]]] : [],
      [Agent]: [["BUFFER_INV", bits[Agent]]],
      [System]: [["BUFFER_INV", bits[System]]],
    },
  };
}

export function rdna1Caches({ cumode }: CacheMode): Caches {
  const both: CacheCommand[] = [["BUFFER_GL1_INV"], ["BUFFER_GL0_INV"]];
  return {
    splitScope: cumode ? Agent : WorkGroup,
    releaseScope: WorkGroup,
    hasLds: true,
    copiesToLds: true,
    atomic: {
      load: { [WorkGroup]: cumode ? 0 : GLC, [Agent]: GLC | DLC, [System]: GLC | DLC },
      store: {},
      update: {},
    },
    volatile: { load: GLC | DLC, store: 0 },
    nontemporal: { load: SLC, store: GLC | SLC },
    fields: undefined,
    writeBack: {},
    invalidate: { [WorkGroup]: cumode ? [] : [["BUFFER_GL0_INV"]], [Agent]: both, [System]: both },
  };
}

/** Here `glc` bypasses both near caches, and `dlc` keeps data out of the last-level one. */
export function rdna3Caches(mode: CacheMode): Caches {
  return {
    ...rdna1Caches(mode),
    copiesToLds: false,
    atomic: {
      load: { [WorkGroup]: mode.cumode ? 0 : GLC, [Agent]: GLC, [System]: GLC },
      store: {},
      update: {},
    },
    volatile: { load: GLC | DLC, store: DLC },
    nontemporal: { load: SLC | DLC, store: GLC | SLC | DLC },
  };
}

const SCOPE_SE = 8;
const SCOPE_DEV = 16;
const SCOPE_SYS = 24;
const TH_NT = 1;
const TH_LU = 3;
const TH_FIELD = 7;

export function rdna4Caches({ cumode }: CacheMode): Caches {
  const isSplit = !cumode;
  const bits = { [WorkGroup]: isSplit ? SCOPE_SE : 0, [Agent]: SCOPE_DEV, [System]: SCOPE_SYS };
  return {
    splitScope: isSplit ? WorkGroup : Agent,
    releaseScope: WorkGroup,
    hasLds: true,
    copiesToLds: false,
    atomic: { load: bits, store: bits, update: bits },
    volatile: { load: SCOPE_SYS, store: SCOPE_SYS },
    nontemporal: { load: TH_NT, store: TH_NT },
    fields: { hint: TH_FIELD, scope: SCOPE_SYS, lastUse: TH_LU },
    writeBack: { [System]: [["GLOBAL_WB", SCOPE_SYS]] },
    invalidate: {
      [WorkGroup]: isSplit ? [["GLOBAL_INV", SCOPE_SE]] : [],
      [Agent]: [["GLOBAL_INV", SCOPE_DEV]],
      [System]: [["GLOBAL_INV", SCOPE_SYS]],
    },
  };
}
