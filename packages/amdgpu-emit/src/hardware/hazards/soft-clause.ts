/**
 * With xnack, a run of scalar accesses, or of vector ones, is replayed from its start after a page fault.
 * So no access in a run may write what any of them reads, and no store may follow a load.
 */
import { isDef } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import { Kind } from "../facts.ts";
import type { InstructionRecord } from "./recent.ts";

export interface SoftClause {
  /** `Kind.Smem`, `Kind.Vmem`, either of them where paths meet, or 0 outside a run. */
  readonly kind: number;
  readonly read: readonly PhysicalRegister[];
  readonly written: readonly PhysicalRegister[];
  /** Whether a replay would read what the run wrote. That is safe only while it is one access long. */
  readonly clobbersItself: boolean;
}

export const NO_CLAUSE: SoftClause = { kind: 0, read: [], written: [], clobbersItself: false };

const ACCESS = Kind.Smem | Kind.Vmem;

function union(
  known: readonly PhysicalRegister[],
  more: readonly PhysicalRegister[],
): readonly PhysicalRegister[] {
  const added = more.filter((each) => !known.includes(each));
  return added.length === 0 ? known : [...known, ...added];
}

function meet(a: readonly PhysicalRegister[], b: readonly PhysicalRegister[]): boolean {
  return a.some((first) => b.some((second) => overlaps(first, second)));
}

/** The run after one more instruction. */
export function extendClause(before: SoftClause, { instruction, facts }: InstructionRecord): SoftClause {
  const kind = facts.kind & ACCESS;
  if (kind === 0) return facts.kind & (Kind.Silent | Kind.Asm) ? before : NO_CLAUSE;
  const clause = before.kind & kind ? before : NO_CLAUSE;
  const newlyRead: PhysicalRegister[] = [];
  const newlyWritten: PhysicalRegister[] = [];
  for (const operand of instruction.operands)
    if (operand.kind === "physical") (isDef(operand) ? newlyWritten : newlyRead).push(operand.register);
  const read = union(clause.read, newlyRead);
  const clobbersItself = clause.clobbersItself || meet(newlyWritten, read) || meet(newlyRead, clause.written);
  return { kind, read, written: union(clause.written, newlyWritten), clobbersItself };
}

/** Whether another instruction must end the run before this one. */
export function mustBreakClause(clause: SoftClause, record: InstructionRecord): boolean {
  if (!(clause.kind & record.facts.kind) || clause.written.length === 0) return false;
  return record.facts.opcode.mayStore || extendClause(clause, record).clobbersItself;
}

/** A run that stands for both; `known` itself if it already does. */
export function joinClauses(known: SoftClause, other: SoftClause): SoftClause {
  const kind = known.kind | other.kind;
  const read = union(known.read, other.read);
  const written = union(known.written, other.written);
  const clobbersItself = known.clobbersItself || other.clobbersItself;
  const isSame = read === known.read && written === known.written && clobbersItself === known.clobbersItself;
  return isSame && kind === known.kind ? known : { kind, read, written, clobbersItself };
}
