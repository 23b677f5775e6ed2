/**
 * `si-memory-legalizer`.
 *
 * A release writes caches back and waits for earlier accesses. An acquire waits for its own access and
 * invalidates caches. An atomic access itself bypasses the caches that its scope does not share. The
 * waits are soft: `si-insert-waitcnts` drops those that have nothing to wait for.
 */
import {
  amdgpu,
  cachesOf,
  assemble,
  Counter,
  immediateAt,
  NO_OPERAND,
  Scope,
  syncScopeNames,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
  type CacheCommand,
  type Caches,
  type MemoryOperation,
} from "@wavesmith/amdgpu-machine";
import {
  immediate,
  isInsideBundle,
  locate,
  withOperands,
  type Instruction,
  type MachineModule,
  type Pass,
} from "@wavesmith/mir-core";
import { locatedAs, unbundled } from "@wavesmith/mir-core/internal";
import { factTable, Kind, namedImmediate, type Facts, type FactTable } from "../facts.ts";
import { rewriteEach } from "../flow.ts";
import { softWait } from "../waits/counters.ts";
import { ScalarLoads } from "../waits/scalar-loads.ts";
import {
  accessSynchronisation,
  fenceSynchronisation,
  hintsOf,
  mayBeAtomic,
  Order,
  type Hints,
  type Synchronisation,
} from "./access.ts";
import { refreshScalarCache } from "./scalar-cache.ts";
import { Space } from "./spaces.ts";

export const legalizeMemory: Pass<AmdgpuFunctionInfo> = {
  name: "si-memory-legalizer",
  run(fn, { module }) {
    const legalizer = new Legalizer(fn, module);
    const refreshed = refreshScalarCache(fn, (each, facts) => legalizer.synchronisationOf(each, facts));
    return rewriteEach(refreshed, ({ instructions }) => legalizer.rewrite(instructions));
  },
};

/** The counters of the global accesses that a wait is for. */
const ATOMIC_LOADS = [Counter.Load];
const LOADS = [Counter.Load, Counter.Sample, Counter.Bvh];
const STORES = [Counter.Store];
const ATOMICS = [...ATOMIC_LOADS, ...STORES];
const EVERYTHING = [...LOADS, ...STORES];

const knownScopeNames = new WeakMap<MachineModule, readonly string[]>();

function scopeNamesOf(module: MachineModule): readonly string[] {
  let names = knownScopeNames.get(module);
  if (!names) knownScopeNames.set(module, (names = syncScopeNames(module.irText)));
  return names;
}

function isAccess({ kind, opcode }: Facts): boolean {
  return (kind & (Kind.Vmem | Kind.Ds)) !== 0 && (opcode.mayLoad || opcode.mayStore);
}

function operationOf({ kind, opcode, copiesToLds }: Facts): MemoryOperation {
  if (kind & Kind.LdsDma) return copiesToLds ? "load" : "store";
  return !opcode.mayStore ? "load" : opcode.mayLoad ? "update" : "store";
}

/** The instruction with bits of its `cpol` cleared, then set. */
function withPolicy(instruction: Instruction, { opcode }: Facts, set: number, cleared = 0): Instruction {
  const index = opcode.operandIndex("cpol");
  if (index === NO_OPERAND || set === 0) return instruction;
  const policy = (immediateAt(instruction, index) & ~cleared) | set;
  return withOperands(instruction, instruction.operands.with(index, immediate(policy)));
}

class Legalizer {
  private readonly target: AmdgpuTarget;
  private readonly table: FactTable;
  private readonly caches: Caches;
  private readonly scalarLoads: ScalarLoads;
  private out: Instruction[] = [];

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly module: MachineModule,
  ) {
    this.target = amdgpu(fn);
    this.table = factTable(this.target);
    this.caches = cachesOf(this.target);
    this.scalarLoads = new ScalarLoads(fn);
  }

  rewrite(instructions: readonly Instruction[]): Instruction[] {
    this.out = [];
    for (let at = 0; at < instructions.length;) {
      const first = instructions[at];
      let end = at + 1;
      while (end < instructions.length && isInsideBundle(instructions[end])) end++;
      if (end === at + 1) this.visit(first);
      else this.visitBundle(instructions.slice(at, end));
      at = end;
    }
    return this.out;
  }

  /** Accesses are bundled only to keep a scheduler from parting them, and now waits must go between them. */
  private visitBundle(bundle: readonly Instruction[]): void {
    const hasAccess = bundle.some((each) => this.table.of(each).kind & (Kind.Vmem | Kind.Ds | Kind.Smem));
    for (const member of bundle) {
      if (!hasAccess) this.out.push(member);
      else if (member.opcode !== "BUNDLE") this.visit(unbundled(member));
    }
  }

  /** `undefined` for all but fences and accesses that may be atomic. */
  synchronisationOf(instruction: Instruction, facts: Facts): Synchronisation | undefined {
    if (instruction.opcode === "ATOMIC_FENCE")
      return fenceSynchronisation(instruction, scopeNamesOf(this.module), locate(this.fn, instruction));
    if (!isAccess(facts) || !mayBeAtomic(instruction) || facts.kind & Kind.LdsDma) return undefined;
    return accessSynchronisation(instruction, locate(this.fn, instruction));
  }

  private visit(instruction: Instruction): void {
    const facts = this.table.of(instruction);
    const sync = this.synchronisationOf(instruction, facts);
    if (!isAccess(facts)) {
      if (sync) this.fence(instruction, sync);
      else this.out.push(instruction);
    } else if (sync) {
      this.atomic(instruction, facts, sync);
    } else {
      this.plain(instruction, facts);
    }
  }

  private fence(fence: Instruction, sync: Synchronisation): void {
    const start = this.out.length;
    if (sync.order & Order.Release) this.release(sync);
    else this.wait(sync, sync.ordered, ATOMICS, false);
    if (sync.order & Order.Acquire) this.command(sync, this.caches.invalidate[sync.scope]);
    this.out.push(...this.out.splice(start).map((each) => locatedAs(fence, each)));
  }

  private atomic(instruction: Instruction, facts: Facts, sync: Synchronisation): void {
    const { order, scope, ordered } = sync;
    const operation = operationOf(facts);
    if (operation === "load" && order & Order.Sequential) this.wait(sync, ordered, EVERYTHING, true);
    if (operation !== "load" && order & Order.Release) this.release(sync);
    const bits = order & Order.Atomic && ordered & Space.Global ? this.caches.atomic[operation][scope] : 0;
    this.out.push(withPolicy(instruction, facts, bits ?? 0, this.caches.fields?.scope));
    if (operation === "store" || !(order & Order.Acquire)) return;
    const returns = operation === "load" || facts.opcode.is("atomicWithReturn");
    this.wait(sync, sync.reached, returns ? ATOMIC_LOADS : STORES, (order & Order.Release) !== 0);
    this.command(sync, this.caches.invalidate[scope]);
  }

  private plain(instruction: Instruction, facts: Facts): void {
    const operation = operationOf(facts);
    if (operation === "update" || !(facts.kind & Kind.Vmem)) {
      this.out.push(instruction);
      return;
    }
    const hints = hintsOf(instruction.memory);
    const access = hints ? this.withHints(instruction, facts, operation, hints) : instruction;
    if (operation === "store" && this.isUnorderedSystemStore(access, facts))
      this.softWait([...EVERYTHING, Counter.Scalar]);
    this.out.push(access);
    // Volatile accesses must reach memory in their order.
    if (hints?.isVolatile) this.softWait(operation === "load" ? LOADS : STORES);
  }

  private withHints(
    instruction: Instruction,
    facts: Facts,
    operation: "load" | "store",
    hints: Hints,
  ): Instruction {
    const { volatile, nontemporal, fields } = this.caches;
    const coherence = hints.isVolatile ? volatile[operation] : 0;
    const reuse = hints.isNontemporal ? nontemporal[operation] : 0;
    if (!fields) return withPolicy(instruction, facts, hints.isVolatile ? coherence : reuse);
    const hint = hints.isLastUse && operation === "load" ? fields.lastUse : reuse;
    return withPolicy(withPolicy(instruction, facts, hint, fields.hint), facts, coherence, fields.scope);
  }

  /** On gfx12.0 a store that is not atomic but has the system's scope may overtake earlier accesses. */
  private isUnorderedSystemStore(store: Instruction, facts: Facts): boolean {
    const system = this.caches.fields?.scope;
    if (system === undefined || ((namedImmediate(facts, store, "cpol") ?? 0) & system) !== system)
      return false;
    return this.target.has("waits-before-system-scope-stores");
  }

  private release(sync: Synchronisation): void {
    this.command(sync, this.caches.writeBack[sync.scope]);
    this.wait(sync, sync.ordered, EVERYTHING, true);
    // A scalar load that is still under way could see what another wave stores in answer.
    if (sync.ordered & Space.Global && sync.scope >= Scope.WorkGroup && this.scalarLoads.mayChange())
      this.softWait([Counter.Scalar]);
  }

  /** Waits for the accesses to these spaces that others in the scope could see out of order. */
  private wait(sync: Synchronisation, spaces: number, global: readonly number[], isRelease: boolean): void {
    const { scope, crossesSpaces } = sync;
    const { splitScope, releaseScope, hasLds, copiesToLds } = this.caches;
    const isGlobal =
      spaces & (Space.Global | Space.Scratch) && scope >= (isRelease ? releaseScope : splitScope);
    const isLds = hasLds && spaces & Space.Lds && scope >= Scope.WorkGroup;
    const isGds = spaces & Space.Gds && scope >= (hasLds ? Scope.Agent : Scope.WorkGroup);
    // All waves see LDS, and GDS, in one order. They need a wait only to be ordered against other spaces.
    const shared = crossesSpaces && (isLds || isGds) ? [Counter.Ds] : [];
    this.softWait(isGlobal ? [...global, ...shared] : shared);
    if (isRelease && isLds && copiesToLds && scope === Scope.WorkGroup)
      this.out.push(assemble(this.target, "S_WAITCNT_lds_direct", []));
  }

  private softWait(awaited: readonly number[]): void {
    this.out.push(...softWait(this.target, awaited));
  }

  private command({ ordered }: Synchronisation, commands: readonly CacheCommand[] = []): void {
    if (!(ordered & Space.Global)) return;
    for (const [opcode, ...immediates] of commands) this.out.push(assemble(this.target, opcode, immediates));
  }
}
