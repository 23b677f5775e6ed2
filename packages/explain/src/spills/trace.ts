/**
 * Finds out whose dwords the spill code of a framed function moves, whoever allocated it.
 *
 * One walk in reverse postorder follows each dword from the instruction that computes it, through copies,
 * stores and reloads. The dword is identified by the first instruction that has an original and writes or
 * reads it. A value is in the same place along every edge into a block, so one edge is enough to follow.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { controlFlow, findLoops, isDebug, isDef, readsValue, type Instruction } from "@wavesmith/mir-core";
import type { Tier } from "../model.ts";
import type { Matches } from "./match.ts";
import { cellsOf, Transfers, type Cell, type Transfer } from "./transfers.ts";

export interface Dword {
  /** `undefined` for one that the function was entered with. */
  readonly writer: Instruction | undefined;
  /** Whether it was computed into an AGPR. */
  readonly isInAgpr: boolean;
  /** Where it stood before allocation; the offset is in units. */
  virtual?: { readonly register: number; readonly offset: number };
  /** The first debug instruction that speaks of it. */
  record?: Instruction;
}

/** One dword's store or reload. */
export interface Move {
  readonly dword: Dword;
  readonly tier: Tier;
  readonly isStore: boolean;
  readonly loopDepth: number;
  /** The original of the closest instruction before it that has one. */
  readonly after: Instruction | undefined;
}

type Contents = Map<Cell, Dword>;

export function traceSpills(fn: AmdgpuFunction, matches: Matches): Move[] {
  const cfg = controlFlow(fn);
  const { depth } = findLoops(cfg);
  const walk = new Walk(fn, matches);
  const entries = new Map<number, Contents>();
  const reached = new Set<number>();
  for (const block of cfg.reversePostorder) {
    reached.add(block);
    const contents = entries.get(block) ?? new Map<Cell, Dword>();
    entries.delete(block);
    walk.block(fn.blocks[block].instructions, contents, depth[block]);
    for (const successor of cfg.successors[block]) {
      if (!reached.has(successor) && !entries.has(successor)) entries.set(successor, new Map(contents));
    }
  }
  return walk.moves;
}

class Walk {
  readonly moves: Move[] = [];
  private readonly transfers: Transfers;
  private contents: Contents = new Map();
  private after: Instruction | undefined;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly matches: Matches,
  ) {
    this.transfers = new Transfers(fn);
  }

  block(instructions: readonly Instruction[], contents: Contents, loopDepth: number): void {
    this.contents = contents;
    this.after =
      this.matches.get(instructions.find((each) => this.matches.has(each)) ?? instructions[0]) ?? this.after;
    for (const each of instructions) {
      const original = this.matches.get(each);
      const transfer = original || isDebug(each) ? undefined : this.transfers.of(each);
      if (transfer) this.transfer(transfer, loopDepth);
      else if (isDebug(each)) this.describe(each);
      else if (each.opcode !== "KILL") this.compute(each, original);
      this.after = original ?? this.after;
    }
  }

  private at(cell: Cell): Dword {
    let dword = this.contents.get(cell);
    if (!dword) this.contents.set(cell, (dword = { writer: undefined, isInAgpr: false }));
    return dword;
  }

  private transfer({ from, to, tier, isStore }: Transfer, loopDepth: number): void {
    from
      .map((cell) => this.at(cell))
      .forEach((dword, index) => {
        if (index < to.length) this.contents.set(to[index], dword);
        // Between the vector banks, a store is the copy that leads away from where the dword was computed.
        const leaves = tier === "registers" ? isStore !== dword.isInAgpr : isStore;
        if (tier) this.moves.push({ dword, tier, isStore: leaves, loopDepth, after: this.after });
      });
  }

  private describe(record: Instruction): void {
    const operand = record.operands.at(0);
    if (operand?.kind === "physical")
      for (const cell of cellsOf(operand.register)) this.at(cell).record ??= record;
  }

  private compute(writer: Instruction, original: Instruction | undefined): void {
    const { agpr } = amdgpu(this.fn).banks;
    for (const isWriting of [false, true]) {
      writer.operands.forEach((operand, index) => {
        if (operand.kind !== "physical" || !(isWriting ? isDef(operand) : readsValue(operand))) return;
        const before = original?.operands.at(index);
        cellsOf(operand.register).forEach((cell, dword) => {
          if (isWriting) this.contents.set(cell, { writer, isInAgpr: operand.register.bank === agpr });
          if (before?.kind !== "virtual") return;
          this.at(cell).virtual ??= {
            register: before.register,
            offset: (before.part?.offset ?? 0) + dword * UNITS_PER_DWORD,
          };
        });
      });
    }
  }
}
