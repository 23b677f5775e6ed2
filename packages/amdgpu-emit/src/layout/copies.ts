/**
 * Copy propagation within a block, on physical registers.
 *
 * Forwards, a use of a copy's result becomes a use of its source, as long as neither has been written
 * since; a copy that would change nothing goes. Backwards, the moves that this has left unused go too.
 * A copy of VGPRs holds only for the lanes that were active, so it is forgotten when exec changes, and
 * never stands in for an operand that is read across lanes.
 */
import {
  amdgpu,
  readableAnywhere,
  reservedRegisters,
  RETURN_ADDRESS,
  type AmdgpuFunction,
  type AmdgpuOpcode,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInsideBundle,
  liveOut,
  mapBlocks,
  NOT_TIED,
  physical,
  RegisterFlag,
  stepBackward,
  tiedDefIndex,
  withInstructions,
  withOperands,
  type Block,
  type Instruction,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { endUnit, overlaps, type PhysicalRegister, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { plainMove, stillLive } from "./moves.ts";

interface Copy {
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
  readonly time: number;
}

const USE_KIND = RegisterFlag.Def | RegisterFlag.Implicit | RegisterFlag.Undef | RegisterFlag.Renamable;

export function propagateCopies(fn: AmdgpuFunction): AmdgpuFunction {
  if (!fn.properties.tracksRegLiveness) return fn;
  let propagator: Propagator | undefined;
  return mapBlocks(fn, (block) => {
    const first = block.instructions.findIndex(({ opcode }) => opcode === "COPY");
    return first < 0 ? block : (propagator ??= new Propagator(fn)).run(block, first);
  });
}

class Propagator {
  private readonly target: AmdgpuTarget;
  private readonly reserved: ReadonlyRegisterSet;
  /** Live-in lists need not name these. */
  private readonly alwaysLive: ReadonlyRegisterSet;
  /** By unit: the last copy to it, and when it was last written. */
  private readonly copies = new Map<number, Copy>();
  private readonly writtenAt: Int32Array;
  private time = 0;

  constructor(private readonly fn: AmdgpuFunction) {
    this.target = amdgpu(fn);
    this.reserved = reservedRegisters(fn);
    this.alwaysLive = readableAnywhere(fn).clone().add(this.target.sgpr(RETURN_ADDRESS, 2));
    this.writtenAt = new Int32Array(this.target.registers.unitCount);
  }

  run(block: Block, first: number): Block {
    const { instructions } = block;
    const code = instructions.slice(0, first);
    this.copies.clear();
    for (let at = first; at < instructions.length; at++) {
      const each = instructions[at];
      const forwarded = this.copies.size > 0 ? this.forward(each) : each;
      if (this.record(forwarded)) code.push(forwarded);
    }
    const changed = withInstructions(block, code);
    return changed === block ? block : changeBlock(block, { instructions: this.withoutDeadMoves(changed) });
  }

  /** The register that a copy has made equal to this one. */
  private sourceOf(register: PhysicalRegister): PhysicalRegister | undefined {
    const copy = this.copies.get(register.unit);
    if (!copy || endUnit(register) > endUnit(copy.to)) return undefined;
    const source = this.target.registers.registerAt(
      copy.from.unit + register.unit - copy.to.unit,
      register.width,
    );
    if (!source || this.isWrittenSince(register, copy.time) || this.isWrittenSince(source, copy.time))
      return undefined;
    const isScalar = register.bank === this.target.banks.sgpr;
    return isScalar || !this.isWrittenSince(this.target.exec, copy.time) ? source : undefined;
  }

  private isWrittenSince({ unit, width }: PhysicalRegister, time: number): boolean {
    for (let at = unit; at < unit + width; at++) if (this.writtenAt[at] > time) return true;
    return false;
  }

  private forward(instruction: Instruction): Instruction {
    let result = instruction;
    for (let at = 0; at < instruction.operands.length; at++) {
      const use = instruction.operands[at];
      if (use.kind !== "physical" || (use.flags & USE_KIND) !== RegisterFlag.Renamable) continue;
      const source = this.sourceOf(use.register);
      if (source?.bank !== use.register.bank || !this.mayReplace(result, at, use, source)) continue;
      result = withOperands(result, result.operands.with(at, physical(source, RegisterFlag.Renamable)));
    }
    return result;
  }

  private mayReplace(
    instruction: Instruction,
    at: number,
    use: PhysicalOperand,
    source: PhysicalRegister,
  ): boolean {
    const opcode = this.target.describe(instruction.opcode);
    const isScalar = source.bank === this.target.banks.sgpr;
    const fits = instruction.opcode === "COPY" || opcode.operands.at(at)?.class?.has(source) === true;
    if (!fits || isInsideBundle(instruction) || tiedDefIndex(opcode, instruction, at) !== NOT_TIED)
      return false;
    if (opcode.isCall || opcode.isReturn || (!isScalar && readsOtherLanes(opcode))) return false;
    // A load that is replayed, and the steps of a pseudo, read operands after writing the result.
    const writesLast =
      !opcode.mayLoad && (opcode.is("SALU") || opcode.is("VALU")) && !opcode.name.includes("PSEUDO");
    return instruction.operands.every((other, index) => {
      if (index === at || other.kind !== "physical") return true;
      if (isDef(other)) {
        const mayShare = instruction.opcode === "COPY" ? other.register === source : writesLast;
        return (mayShare && !(other.flags & RegisterFlag.EarlyClobber)) || !overlaps(other.register, source);
      }
      // Two names for one SGPR's value would take two turns on the constant bus.
      return !(isScalar || other.flags & RegisterFlag.Implicit) || !overlaps(other.register, use.register);
    });
  }

  /** Notes what an instruction writes. Gives `false` for a copy that changes nothing. */
  private record(instruction: Instruction): boolean {
    const copy = instruction.opcode === "COPY" ? this.asCopy(instruction) : undefined;
    if (
      copy &&
      (copy.to === copy.from || this.sourceOf(copy.to) === copy.from || this.sourceOf(copy.from) === copy.to)
    ) {
      return false;
    }
    const time = ++this.time;
    for (let at = 0; at < instruction.operands.length; at++) {
      const operand = instruction.operands[at];
      if (operand.kind === "register-mask") this.copies.clear();
      if (operand.kind !== "physical" || !isDef(operand)) continue;
      const { unit, width } = operand.register;
      for (let written = unit; written < unit + width; written++) this.writtenAt[written] = time;
    }
    if (copy && !overlaps(copy.to, copy.from)) {
      for (let unit = copy.to.unit; unit < endUnit(copy.to); unit++) this.copies.set(unit, copy);
    }
    return true;
  }

  private asCopy(instruction: Instruction): Copy | undefined {
    const { reserved, target } = this;
    const to = plainMove(target, instruction);
    const source = instruction.operands[1];
    if (!to || source.kind !== "physical" || source.flags & RegisterFlag.Undef) return undefined;
    const from = source.register;
    if (reserved.hasAny(to) || reserved.hasAny(from) || to.width !== from.width) return undefined;
    // What is put in vcc is there so that its readers can have short encodings.
    return overlaps(to, target.vcc) || from.bank === target.banks.special
      ? undefined
      : { to, from, time: this.time + 1 };
  }

  private withoutDeadMoves(block: Block): Instruction[] {
    const live = liveOut(this.fn, block).addAll(this.alwaysLive);
    const code: Instruction[] = [];
    /** By their places in `code`, the debug instructions that name a dead register. */
    const described = new Map<number, PhysicalRegister>();
    const stale = new Set<number>();
    for (let at = block.instructions.length - 1; at >= 0; at--) {
      const each = block.instructions[at];
      const result = plainMove(this.target, each);
      if (result && !live.hasAny(result) && !this.reserved.hasAny(result)) {
        // What names the result would now find an older value there.
        for (const [place, register] of described) if (overlaps(register, result)) stale.add(place);
        continue;
      }
      const named = isDebug(each) ? each.operands.at(0) : undefined;
      if (named?.kind === "physical" && !live.hasAny(named.register))
        described.set(code.length, named.register);
      code.push(isDebug(each) ? each : stillLive(each, live));
      stepBackward(live, each);
    }
    return (stale.size > 0 ? code.filter((_, place) => !stale.has(place)) : code).reverse();
  }
}

function readsOtherLanes(opcode: AmdgpuOpcode): boolean {
  return (
    opcode.isConvergent ||
    opcode.is("DPP") ||
    opcode.is("WQM") ||
    opcode.is("MAI") ||
    opcode.is("EXP") ||
    opcode.is("spill")
  );
}
