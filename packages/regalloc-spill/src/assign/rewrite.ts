/** Writes a finished assignment into the function, and drops the code that it has made needless. */
import {
  instruction,
  isDef,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type MachineFunction,
  type Operand,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { NO_REGISTER } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { liveInLister } from "../analysis/live-ins.ts";
import { keptValue, mergingWrites } from "../analysis/merging.ts";
import { rebuild } from "../analysis/rebuild.ts";
import { writePosition } from "../analysis/slot-indexes.ts";
import type { View } from "../analysis/view.ts";
import { carriedSubranges, type Web } from "../analysis/webs.ts";
import type { AllocationRequest } from "../contract.ts";
import { SlotRegisters } from "../slots/slot-registers.ts";
import { UNPLACED, type Assignment } from "./assignment.ts";
import { registerAt, splitCode } from "./split-code.ts";

const KEPT_FLAGS =
  RegisterFlag.Def | RegisterFlag.Implicit | RegisterFlag.Internal | RegisterFlag.EarlyClobber;

export function rewrite<Info>(
  fn: MachineFunction<Info>,
  assignment: Assignment,
  request: AllocationRequest,
): MachineFunction<Info> {
  const slots = new SlotRegisters(fn, request.pool.bank);
  const { insertions, needless } = splitCode(assignment, slots, request);
  const rewriter = new Rewriter(assignment, request, needless);
  const { view, webs } = assignment.problem;
  const baseOf = (web: Web): number | undefined =>
    assignment.bases[web.index] === UNPLACED ? undefined : assignment.bases[web.index];
  const rewritten = rebuild(
    fn,
    view,
    insertions,
    (each, access) => rewriter.instruction(each, access),
    // Whole-wave registers are reserved, so no list names them.
    request.isWholeWave ? undefined : liveInLister(view, webs, baseOf),
  );
  return slots.declareIn(rewritten);
}

class Rewriter {
  private readonly view: View;
  /** A whole-wave register is reserved from here on, so later passes may not swap it for another. */
  private readonly renamable: number;
  private readonly useBases = new Map<number, number>();
  /** For each access, its `carriedSubranges`; 0 for a write that is needless. */
  private readonly liveSubranges: Int32Array;
  private readonly merging: ReadonlySet<number>;

  constructor(
    private readonly assignment: Assignment,
    private readonly request: AllocationRequest,
    needless: readonly number[],
  ) {
    this.view = assignment.problem.view;
    this.renamable = request.isWholeWave ? 0 : RegisterFlag.Renamable;
    for (const uses of assignment.usesOfWeb.values()) {
      for (const { accesses, base } of uses) for (const access of accesses) this.useBases.set(access, base);
    }
    this.merging = mergingWrites(this.view, assignment.problem.webs);
    this.liveSubranges = carriedSubranges(this.view, assignment.problem.webs);
    for (const write of needless) this.liveSubranges[write] = 0;
  }

  instruction(original: Instruction, firstAccess: number): Instruction | undefined {
    const { events, indexes } = this.view;
    if (original.opcode === "IMPLICIT_DEF") return undefined;
    const isAlone = indexes.soleInstruction(events.accessIndexes[firstAccess]) === original;
    const definesFirst = original.operands[0] === events.operands[firstAccess] && events.isWrite(firstAccess);
    const isCopy = original.opcode === "COPY" && original.operands.every(isPlainCopyOperand);
    if (isAlone && definesFirst && this.liveSubranges[firstAccess] === 0) {
      if (isCopy || this.request.isRematerializable(original)) return undefined;
    }

    let access = firstAccess;
    const operands = original.operands.slice();
    for (let at = 0; at < operands.length && access < events.operands.length; at++) {
      if (operands[at] !== events.operands[access]) continue;
      operands[at] = events.isWeightless(access) ? this.location(access++) : this.operand(access++, isAlone);
    }
    for (let each = firstAccess; each < access && this.merging.size > 0; each++) {
      // A split web keeps its stopped lanes in memory instead.
      if (!this.merging.has(each) || this.useBases.has(each)) continue;
      operands.push(keptValue(this.register(events.operands[each], this.base(each))));
    }
    const rewritten = withOperands(original, operands);
    if (!isAlone || !isCopy) return rewritten;
    const source = original.operands[1] === events.operands[access - 1] ? access - 1 : undefined;
    return this.tidyCopy(rewritten, source);
  }

  private operand(access: number, isAlone: boolean): Operand {
    const operand = this.view.events.operands[access];
    const idle = isDef(operand) ? RegisterFlag.Dead : RegisterFlag.Undef;
    // A value may pass unseen between instructions that share a slot index.
    const isIdle = isAlone ? this.liveSubranges[access] === 0 : this.isIdleInCompound(access);
    const flags = (operand.flags & KEPT_FLAGS) | this.renamable | (isIdle ? idle : 0);
    return physical(this.register(operand, this.base(access)), flags, operand.tiedTo);
  }

  private isIdleInCompound(access: number): boolean {
    const { events } = this.view;
    const { flags, register } = events.operands[access];
    if (events.isWrite(access) || this.liveSubranges[access] > 0) return false;
    if (flags & RegisterFlag.Undef) return true;
    for (let other = events.firstAccess[events.accessIndexes[access]]; other < access; other++) {
      if (events.isWrite(other) && events.operands[other].register === register) return false;
    }
    return true;
  }

  /** Where a debug instruction's variable is: in its register if that still holds it, else nowhere. */
  private location(access: number): Operand {
    const { events } = this.view;
    const web = this.assignment.problem.webs.ofAccess[access];
    const base = web ? this.assignment.bases[web.index] : UNPLACED;
    if (!web) return NO_REGISTER;
    if (base === UNPLACED) return this.justWritten(access);
    const operand = events.operands[access];
    const { offset, width } = operand.part ?? { offset: 0, width: web.value.class.width };
    const position = writePosition(events.accessIndexes[access]);
    const isInside = offset >= web.offset && offset + width <= web.end;
    if (!isInside || !this.assignment.file.isHeldBy(web, base + offset, width, position)) return NO_REGISTER;
    const register = this.view.fn.target.registers.registerAt(base + offset, width);
    return register ? physical(register, operand.flags & RegisterFlag.Debug) : NO_REGISTER;
  }

  /** A split web is in a register after each write, until it is stored. */
  private justWritten(access: number): Operand {
    const { events, indexes } = this.view;
    const slotIndex = events.accessIndexes[access];
    const operand = events.operands[access];
    const write = events.firstAccess[slotIndex];
    const { register, part } = events.operands[write];
    const named = operand.part;
    const covers =
      !part ||
      (named && part.offset <= named.offset && named.offset + named.width <= part.offset + part.width);
    const base = this.useBases.get(write);
    const isWritten =
      events.isWrite(write) && this.liveSubranges[write] > 0 && indexes.soleInstruction(slotIndex);
    return isWritten && register === operand.register && covers && base !== undefined
      ? physical(this.register(operand, base), operand.flags & RegisterFlag.Debug)
      : NO_REGISTER;
  }

  private base(access: number): number {
    const web = this.assignment.problem.webs.ofAccess[access];
    const base = web ? this.assignment.bases[web.index] : UNPLACED;
    return base === UNPLACED ? (this.useBases.get(access) ?? UNPLACED) : base;
  }

  private register({ register, part }: VirtualOperand, base: number): PhysicalRegister {
    const width = part?.width ?? this.view.subranges.valueOfRegister(register)?.class.width ?? 0;
    return registerAt(this.view, base + (part?.offset ?? 0), width);
  }

  /** A copy of nothing, or onto itself, leaves at most a marker that its result counts as defined. */
  private tidyCopy(copy: Instruction, source: number | undefined): Instruction | undefined {
    const [to, from] = copy.operands;
    if (to.kind !== "physical") return copy;
    if ("flags" in from && from.flags & RegisterFlag.Undef) return instruction("IMPLICIT_DEF", [to]);
    if (from.kind !== "physical" || to.register !== from.register) return copy;
    const { events } = this.view;
    const isWhole = source === undefined || this.liveSubranges[source] === events.subrangeCount(source);
    return isWhole ? undefined : withOperands(copy, copy.operands, "KILL");
  }
}

/** Whether an operand leaves a `COPY` with no effect beyond its two registers. */
function isPlainCopyOperand(operand: Operand, index: number): boolean {
  return index < 2 || (operand.kind === "physical" && !isDef(operand));
}
