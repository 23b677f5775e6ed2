/** What goes before `S_ENDPGM`. */
import { amdgpu, assemble, vectorFileOf, waveSlots, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, type Instruction } from "@wavesmith/mir-core";
import { endUnit } from "@wavesmith/register-info";
import { Event, STORES } from "./events.ts";
import { control } from "../listing.ts";

const DEALLOCATE_VGPRS = 3;

export class Endings {
  private isWorthReleasing: boolean | undefined;

  constructor(private readonly fn: AmdgpuFunction) {}

  /** The instructions that end a wave with these events outstanding. */
  before(events: number): Instruction[] {
    const target = amdgpu(this.fn);
    // The next wave may be given the same scratch memory.
    if (events & Event.ScalarCacheDirty) return [assemble(target, "S_DCACHE_WB", [])];
    // A wave lingers until its stores are done. It can give up its VGPRs sooner, but its scratch goes with them.
    if (!target.code.counters.releasesVgprsEarly || (events & STORES) !== Event.Store) return [];
    this.isWorthReleasing ??= this.fn.frame.hasCalls || vgprsLimitOccupancy(this.fn);
    if (!this.isWorthReleasing) return [];
    return [control("S_NOP", 0), assemble(target, "S_SENDMSG", [DEALLOCATE_VGPRS])];
  }
}

function vgprsLimitOccupancy(fn: AmdgpuFunction): boolean {
  const target = amdgpu(fn);
  const { vgpr } = target.banks;
  const end = vgpr.firstUnit + vectorFileOf(fn).mostFor(waveSlots(target)) * vgpr.registerWidth;
  for (const { instructions } of fn.blocks) {
    for (const instruction of instructions) {
      for (const operand of instruction.operands) {
        if (operand.kind !== "physical" || operand.register.bank !== vgpr) continue;
        if (endUnit(operand.register) > end && !isDebug(instruction)) return true;
      }
    }
  }
  return false;
}
