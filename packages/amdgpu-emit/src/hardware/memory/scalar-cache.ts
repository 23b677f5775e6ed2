/**
 * An acquire leaves the scalar cache as it is, yet llc reads global memory through it after one, and marks
 * such loads `amdgpu-noclobber`. Our own selection makes none that an acquire could concern.
 *
 * Invariant: on every path from an acquire that may bring news to such a load, the cache is emptied. The
 * work-group's other waves run this same code, so an acquire from them brings news only if some write
 * comes before some place where waves synchronize.
 */
import {
  amdgpu,
  assemble,
  Counter,
  Scope,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import type { Block, Instruction } from "@wavesmith/mir-core";
import { factTable, Kind, type Facts, type FactTable } from "../facts.ts";
import { ANYTHING, rewriteAlongFlow, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { assemblyText } from "../hazards/assembly.ts";
import { Listing } from "../listing.ts";
import { softWait } from "../waits/counters.ts";
import { Order, type Synchronisation } from "./access.ts";
import { Space, spacesOf } from "./spaces.ts";

/** What a fence or an atomic access orders; `undefined` for any other instruction. */
export type SynchronisationOf = (instruction: Instruction, facts: Facts) => Synchronisation | undefined;

/** What may have happened on the way here. */
const Past = { Write: 1, Acquire: 2 } as const;
const BARRIER = /^(S|WAVE)_BARRIER/;

function isUnclobbered({ memory }: Instruction): boolean {
  return memory.some(({ flags }) => flags.includes("amdgpu-noclobber") && !flags.includes("invariant"));
}

export function refreshScalarCache(fn: AmdgpuFunction, synchronisationOf: SynchronisationOf): AmdgpuFunction {
  if (!fn.blocks.some(({ instructions }) => instructions.some(isUnclobbered))) return fn;
  const refresher = new Refresher(amdgpu(fn), synchronisationOf);
  const first = rewriteAlongFlow(fn, refresher);
  return refresher.publishes ? rewriteAlongFlow(fn, refresher) : first;
}

class Refresher implements BlockRewriter<number> {
  readonly entry = 0;
  /** Whether a write has been seen to come before a place where waves synchronize. */
  publishes = false;
  private readonly table: FactTable;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly synchronisationOf: SynchronisationOf,
  ) {
    this.table = factTable(target);
  }

  join(known: number, other: number): number {
    return known | other;
  }

  rewrite({ instructions }: Block, state: number | Anything): Rewritten<number> {
    const out = new Listing();
    let past = state === ANYTHING ? Past.Write | Past.Acquire : state;
    for (const instruction of instructions) {
      const facts = this.table.of(instruction);
      if (past & Past.Acquire && facts.kind & Kind.Smem && isUnclobbered(instruction)) {
        for (const each of this.invalidation()) out.add(each);
        past &= ~Past.Acquire;
      }
      out.keep(instruction, facts);
      past = this.after(instruction, facts, past);
    }
    return { instructions: out.instructions, exit: past };
  }

  /** The caches behind it must be emptied first, and scalar instructions finish in any order. */
  private invalidation(): Instruction[] {
    const { target } = this;
    return [
      ...softWait(target, [Counter.Load]),
      assemble(target, "S_DCACHE_INV", []),
      ...softWait(target, [Counter.Scalar]),
    ];
  }

  private after(instruction: Instruction, facts: Facts, before: number): number {
    const { kind, opcode } = facts;
    const sync = this.synchronisationOf(instruction, facts);
    const isBarrier = BARRIER.test(opcode.name);
    const acquires = sync ? (sync.order & Order.Acquire) !== 0 : isBarrier;
    const mayBeAnything =
      kind & Kind.Call || (kind & Kind.Asm && /inv|barrier/i.test(assemblyText(instruction)));
    if (mayBeAnything || (acquires && sync && sync.scope > Scope.WorkGroup)) {
      this.publishes = true;
      return Past.Write | Past.Acquire;
    }
    const writes = kind & Kind.Vmem && opcode.mayStore && spacesOf(instruction) & Space.Global;
    const past = writes ? before | Past.Write : before;
    if ((sync || isBarrier) && past & Past.Write) this.publishes = true;
    return acquires && this.publishes ? past | Past.Acquire : past;
  }
}
