/** Each CPU's caches, as the memory model of LLVM's AMDGPUUsage describes them. */
import { perTarget, Scope, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";

export type Operation = "load" | "store" | "update";

/** An instruction that acts on a cache, with its immediates. */
export type CacheCommand = readonly [opcode: string, ...immediates: number[]];

type ByScope<Value> = Readonly<Partial<Record<number, Value>>>;

export interface Caches {
  /** The narrowest scope whose waves may reach global memory through different caches. */
  readonly splitScope: number;
  /** The narrowest scope at which a release must wait for global memory. */
  readonly releaseScope: number;
  /** False if a work-group is spread over compute units, and so has no LDS. */
  readonly hasLds: boolean;
  readonly copiesToLds: boolean;
  /** The `cpol` bits that take an atomic access to where the whole scope sees it. */
  readonly atomic: Readonly<Record<Operation, ByScope<number>>>;
  readonly volatile: Readonly<Record<"load" | "store", number>>;
  readonly nontemporal: Readonly<Record<"load" | "store", number>>;
  /** Set if `cpol` holds two numbers, not separate bits. A volatile access then keeps its hint. */
  readonly fields?: { readonly hint: number; readonly scope: number; readonly lastUse: number };
  /** Before a release. */
  readonly writeBack: ByScope<readonly CacheCommand[]>;
  /** After an acquire. */
  readonly invalidate: ByScope<readonly CacheCommand[]>;
}

const { WorkGroup, Agent, System } = Scope;

const GLC = 1;
const SLC = 2;
const DLC = 4;

function gfx900(): Caches {
  const invalidate: CacheCommand[] = [["BUFFER_WBINVL1_VOL"]];
  return {
    splitScope: Agent,
    releaseScope: Agent,
    hasLds: true,
    copiesToLds: true,
    atomic: { load: { [Agent]: GLC, [System]: GLC }, store: {}, update: {} },
    volatile: { load: GLC, store: 0 },
    nontemporal: { load: GLC | SLC, store: GLC | SLC },
    writeBack: {},
    invalidate: { [Agent]: invalidate, [System]: invalidate },
  };
}

/** Outside HSA and its like, memory is not marked as volatile, so the whole cache must go. */
function gfx900ForGraphics(): Caches {
  const invalidate: CacheCommand[] = [["BUFFER_WBINVL1"]];
  return { ...gfx900(), invalidate: { [Agent]: invalidate, [System]: invalidate } };
}

const SC0 = 1;
const NT = 2;
const SC1 = 16;

function gfx942(isSplit: boolean): Caches {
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
    writeBack: { [Agent]: [["BUFFER_WBL2", bits[Agent]]], [System]: [["BUFFER_WBL2", bits[System]]] },
    invalidate: {
      [WorkGroup]: isSplit ? [["BUFFER_INV", bits[WorkGroup]]] : [],
      [Agent]: [["BUFFER_INV", bits[Agent]]],
      [System]: [["BUFFER_INV", bits[System]]],
    },
  };
}

function gfx11(isSplit: boolean): Caches {
  const both: CacheCommand[] = [["BUFFER_GL1_INV"], ["BUFFER_GL0_INV"]];
  return {
    splitScope: isSplit ? WorkGroup : Agent,
    releaseScope: WorkGroup,
    hasLds: true,
    copiesToLds: false,
    atomic: { load: { [WorkGroup]: isSplit ? GLC : 0, [Agent]: GLC, [System]: GLC }, store: {}, update: {} },
    volatile: { load: GLC | DLC, store: DLC },
    nontemporal: { load: SLC | DLC, store: GLC | SLC | DLC },
    writeBack: {},
    invalidate: { [WorkGroup]: isSplit ? [["BUFFER_GL0_INV"]] : [], [Agent]: both, [System]: both },
  };
}

const SCOPE_SE = 8;
const SCOPE_DEV = 16;
const SCOPE_SYS = 24;
const TH_NT = 1;
const TH_LU = 3;
const TH_FIELD = 7;

function gfx12(isSplit: boolean): Caches {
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

export const cachesOf = perTarget((target: AmdgpuTarget): Caches => {
  if (target.generation >= 12) return gfx12(!target.has("cumode"));
  if (target.generation >= 11) return gfx11(!target.has("cumode"));
  if (target.has("gfx940-insts")) return gfx942(target.has("tgsplit"));
  return target.os === "amdpal" || target.os === "mesa3d" ? gfx900ForGraphics() : gfx900();
});
