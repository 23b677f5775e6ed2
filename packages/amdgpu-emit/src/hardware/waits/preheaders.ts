/**
 * A loop that reads a value loaded before it would wait for that load on every trip, and with it for
 * the loop's own accesses. Where those need no wait of their own, one wait before the loop is cheaper.
 */
import { amdgpu, Counter, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  isDebug,
  isDef,
  type Block,
  type ControlFlow,
  type Loop,
  type LoopForest,
} from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { factTable, isVector, Kind } from "../facts.ts";

/** Each instruction is looked at once for each loop around it, down to this depth. */
const MAX_DEPTH = 8;

/** If any of the inputs is still being loaded on this counter, the counter is best drained before the loop. */
export interface EarlyWait {
  readonly counter: number;
  readonly inputs: readonly PhysicalRegister[];
}

export class Preheaders {
  private graph: ControlFlow | undefined;
  private forest: LoopForest | undefined;
  private readonly known = new Map<Loop, EarlyWait | undefined>();

  constructor(private readonly fn: AmdgpuFunction) {}

  /** `undefined` unless the block is the one way into a loop that would gain. */
  earlyWait(block: number): EarlyWait | undefined {
    const loop = this.loopAfter(block);
    if (!loop) return undefined;
    if (!this.known.has(loop)) {
      const survey = new Survey(this.fn);
      for (const member of loop.blocks) survey.add(this.fn.blocks[member]);
      this.known.set(loop, survey.earlyWait());
    }
    return this.known.get(loop);
  }

  private loopAfter(block: number): Loop | undefined {
    const graph = (this.graph ??= controlFlow(this.fn));
    if (graph.successors[block].length !== 1) return undefined;
    const [header] = graph.successors[block];
    if (graph.predecessors[header].length < 2) return undefined;
    const loop = (this.forest ??= findLoops(graph)).innermost[header];
    if (loop?.header !== header || loop.depth > MAX_DEPTH || loop.contains(block)) return undefined;
    return graph.predecessors[header].every((each) => each === block || loop.contains(each))
      ? loop
      : undefined;
  }
}

/** What a loop reads, and what it does to memory. */
class Survey {
  private readonly read = new Set<PhysicalRegister>();
  private readonly loaded: RegisterSet;
  private loads = false;
  private stores = false;
  /** Whether it writes LDS, or reads LDS for use on the same trip. */
  private needsLdsWaits = false;

  constructor(private readonly fn: AmdgpuFunction) {
    this.loaded = new RegisterSet(fn.target.registers.unitCount);
  }

  add({ instructions }: Block): void {
    const table = factTable(amdgpu(this.fn));
    const fromLds = new RegisterSet(this.loaded.unitCount);
    for (const instruction of instructions) {
      if (isDebug(instruction)) continue;
      const { kind, opcode } = table.of(instruction);
      this.loads ||= (kind & Kind.Vmem) !== 0 && opcode.mayLoad;
      this.stores ||= (kind & Kind.Vmem) !== 0 && opcode.mayStore;
      this.needsLdsWaits ||= (kind & Kind.Ds) !== 0 && opcode.mayStore;
      const results = !opcode.mayLoad ? undefined : kind & Kind.Vmem ? this.loaded : fromLds;
      // From the last, so that sources come before results.
      for (let index = instruction.operands.length - 1; index >= 0; index--) {
        const operand = instruction.operands[index];
        if (operand.kind !== "physical" || !isVector(operand.register)) continue;
        if (isDef(operand)) {
          results?.add(operand.register);
        } else {
          this.read.add(operand.register);
          this.needsLdsWaits ||= fromLds.hasAny(operand.register);
        }
      }
    }
  }

  earlyWait(): EarlyWait | undefined {
    const target = amdgpu(this.fn);
    const inputs = [...this.read];
    const counter = target.code.counters.drainedBeforeLoops;
    if (counter === Counter.Ds) return this.needsLdsWaits ? undefined : { counter, inputs };
    const sharesCounter = this.loads || (this.stores && !target.has("vscnt"));
    const needsWaits = inputs.some((each) => this.loaded.hasAny(each));
    return sharesCounter && !needsWaits ? { counter, inputs } : undefined;
  }
}
