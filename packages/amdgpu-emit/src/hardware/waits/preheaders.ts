/**
 * A loop that reads a value loaded before it would wait for that load on every trip, and with it for
 * the loop's own loads and stores. Where those need no wait of their own, one wait before the loop is cheaper.
 */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-target/internal";
import { findLoops, isDebug, isDef, type Loop, type LoopForest } from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { factTable, isVector, Kind } from "../facts.ts";
import { graphOf } from "../flow.ts";

/** Each instruction is looked at once for each loop around it, down to this depth. */
const MAX_DEPTH = 8;

export class Preheaders {
  #forest: LoopForest | undefined;
  readonly #known = new Map<number, readonly PhysicalRegister[]>();

  constructor(private readonly fn: AmdgpuFunction) {}

  /** The registers whose loads are best waited for at the end of a block. */
  earlyWaits(block: number): readonly PhysicalRegister[] {
    let registers = this.#known.get(block);
    if (!registers) {
      const loop = this.#loopAfter(block);
      this.#known.set(block, (registers = loop ? this.#inputsWorthAWait(loop) : []));
    }
    return registers;
  }

  #loopAfter(block: number): Loop | undefined {
    const graph = graphOf(this.fn);
    if (graph.successors[block].length !== 1) return undefined;
    const [header] = graph.successors[block];
    const loop = (this.#forest ??= findLoops(graph)).innermost[header];
    if (loop?.header !== header || loop.depth > MAX_DEPTH || loop.contains(block)) return undefined;
    return graph.predecessors[header].every((each) => each === block || loop.contains(each))
      ? loop
      : undefined;
  }

  #inputsWorthAWait(loop: Loop): PhysicalRegister[] {
    const target = amdgpu(this.fn);
    const table = factTable(target);
    const read = new Set<PhysicalRegister>();
    const loaded = new RegisterSet(target.registers.unitCount);
    let [loads, stores] = [false, false];
    for (const block of loop.blocks) {
      for (const instruction of this.fn.blocks[block].instructions) {
        if (isDebug(instruction)) continue;
        const { kind, opcode } = table.of(instruction);
        const isLoad = (kind & Kind.Vmem) !== 0 && opcode.mayLoad;
        loads ||= isLoad;
        stores ||= (kind & Kind.Vmem) !== 0 && opcode.mayStore;
        for (const operand of instruction.operands) {
          if (operand.kind !== "physical" || !isVector(operand.register)) continue;
          if (!isDef(operand)) read.add(operand.register);
          else if (isLoad) loaded.add(operand.register);
        }
      }
    }
    const sharesCounter = loads ? target.has("vmem-write-vgpr-in-order") : stores && !target.has("vscnt");
    const inputs = [...read];
    return sharesCounter && !inputs.some((each) => loaded.hasAny(each)) ? inputs : [];
  }
}
