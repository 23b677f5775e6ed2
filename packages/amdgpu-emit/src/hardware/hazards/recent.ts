/** The instructions that were issued a short while ago, on any path to this point. */
import type { Instruction } from "@wavesmith/mir-core";
import type { Facts } from "../facts.ts";
import { ANYTHING, type Anything } from "../flow.ts";

export interface InstructionRecord {
  readonly instruction: Instruction;
  readonly facts: Facts;
  /** The opcode's `Kind` bits, and those that the pass adds for this instruction. */
  readonly kind: number;
}

export interface Issued extends InstructionRecord {
  /** The time just after it was issued. */
  readonly at: number;
  /** The time at which it stops mattering. */
  readonly until: number;
}

/** Between blocks, times count from the boundary. */
export type History = readonly Issued[];

/** Only a block with very many predecessors inherits more than this. */
const MAX_HISTORY = 256;

/** All that is in either; `known` itself if the other adds nothing. */
export function joinHistories(known: History, other: History): History | Anything {
  const isKnown = ({ instruction, kind, at }: Issued): boolean =>
    known.some((each) => each.instruction === instruction && each.at === at && each.kind === kind);
  const added = other.filter((each) => !isKnown(each));
  if (added.length === 0) return known;
  return known.length + added.length > MAX_HISTORY ? ANYTHING : [...known, ...added];
}

/** A history that moves on through a block. The pass chooses what its clock counts. */
export class Recent {
  readonly issued: Issued[];
  private now = 0;

  constructor(history: History) {
    this.issued = [...history];
  }

  /** The time that has passed since an instruction. */
  age({ at }: Issued): number {
    return this.now - at;
  }

  add(instruction: Instruction, facts: Facts, kind: number, lifetime: number): void {
    this.issued.push({ instruction, facts, kind, at: this.now, until: this.now + lifetime });
  }

  advance(time: number): void {
    const { issued } = this;
    const now = (this.now += time);
    let kept = 0;
    for (let index = 0; index < issued.length; index++)
      if (issued[index].until > now) issued[kept++] = issued[index];
    while (issued.length > kept) issued.pop();
  }

  /** Whether so many instructions that take no time have piled up that it is best to let them all finish. */
  get isCrowded(): boolean {
    return this.issued.length > 2 * MAX_HISTORY;
  }

  save(): History {
    const now = this.now;
    return Array.from(this.issued, ({ instruction, facts, kind, at, until }) => {
      return { instruction, facts, kind, at: at - now, until: until - now };
    });
  }
}
