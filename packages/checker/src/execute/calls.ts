/** What a call destroys, and what a return owes. */
import { isImplicit, physical, readsValue, registerMaskOf, type Instruction } from "@wavesmith/mir-core";
import { endUnit, RegisterSet, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { calleeOf } from "@wavesmith/mir-core/internal";
import type { Group } from "../domain/state.ts";
import { areSame } from "../domain/value-table.ts";
import { Taint, UNDEFINED, type ProgramPoint, type Value } from "../domain/value.ts";
import { undecided } from "../findings.ts";
import { contents, describeValue, expectValues } from "./explain.ts";
import type { Waiting } from "./pairing.ts";
import type { Proof } from "./proof.ts";

/** What a function may leave changed. */
export interface Clobbers {
  /** Scalars, and registers of the lanes that made the call. */
  readonly active: RegisterSet;
  /** Registers of the lanes that did not. */
  readonly inactive: RegisterSet;
}

/** The rest of the module, as one function sees it. */
export interface Surroundings {
  /** Whether all its callers are checked against its body, so that its calling convention does not bind it. */
  readonly isPrivate: boolean;
  /**
   * `undefined` for a function outside the module. For one that was not followed to its end, what its
   * calling convention allows; or `unknown` if it is private or the call claims to know better.
   */
  clobbersOf(callee: string, hasOwnMask: boolean): Clobbers | "unknown" | undefined;
}

export class Calls {
  /** What the function itself has been seen to leave changed. */
  readonly clobbers: Clobbers;
  /** The registers whose contents are followed. What callees do to the others goes straight to `clobbers`. */
  readonly #followed: RegisterSet;
  readonly #owed: RegisterSet;
  /** What callees destroy when the program calls them in its caller's lanes too. No allocation can help that. */
  readonly #forfeited: RegisterSet;

  constructor(
    private readonly proof: Proof,
    private readonly surroundings: Surroundings,
  ) {
    const { calls } = proof.model;
    const { unitCount } = calls.clobberable;
    this.clobbers = { active: new RegisterSet(unitCount), inactive: new RegisterSet(unitCount) };
    this.#forfeited = new RegisterSet(unitCount);
    this.#owed = calls.alwaysRestored.clone();
    if (!surroundings.isPrivate) this.#owed.addAll(calls.calleeSaved);
    this.#followed = proof.locations.mentioned.clone().addAll(this.#owed);
  }

  /** The callee's frame must not overlap this one. */
  checkStackPointer(point: ProgramPoint): void {
    const { proof } = this;
    const { pointer, scale, growsUp, alignment, realignment = alignment } = proof.model.stack;
    const found = proof.readScalar("allocated", pointer);
    const fromFrame = proof.offsetFrom(proof.frameBase, found, scale);
    const offset = fromFrame ?? proof.offsetFrom(proof.entryBase, found, scale);
    const padding = fromFrame === undefined ? realignment - alignment : 0;
    const far = proof.layout.far + (growsUp ? padding : -padding);
    if (offset === undefined ? found[0].taint === Taint.None : growsUp ? offset >= far : offset <= far)
      return;
    proof.findings.wrong(point.instruction, {
      line: point.instruction.line,
      message: `$${pointer.name} does not point past the frame`,
      expected: `an address at least ${Math.abs(far)} bytes from the frame's start`,
      ...contents(proof, point, pointer, found[0]),
    });
  }

  call(now: Waiting, was: Waiting | undefined, isTailCall: boolean): void {
    const { proof } = this;
    const { point } = now;
    const { pointer } = proof.model.stack;
    if (isTailCall) this.#settle(point, proof.model.calls.alwaysRestored, false);
    else this.checkStackPointer(point);
    if (was && !isTailCall) {
      const use = { point, operand: physical(pointer) };
      expectValues(proof, use, proof.readScalar("original", pointer), proof.readScalar("allocated", pointer));
    }
    const clobbers = this.#clobbersOf(point.instruction, (was ?? now).point.instruction);
    this.clobbers.active.addAll(clobbers.active.clone().deleteAll(this.#followed));
    if (proof.state.groups.some(({ isActive, isCallers }) => isActive && isCallers)) {
      this.#forfeited.addAll(clobbers.active);
      this.clobbers.inactive.addAll(clobbers.active.clone().deleteAll(this.#followed));
    }
    this.#destroy(now, clobbers);
    if (!was) return;
    const preserved =
      registerMaskOf(was.point.instruction)?.preserved ?? proof.model.calls.preservedByDefault;
    const undefinedNow = proof.model.calls.clobberable
      .clone()
      .deleteAll(preserved)
      .retainAll(proof.locations.mentionedInOriginal);
    this.#overwrite(was, undefinedNow, true, () => UNDEFINED);
  }

  /** `original` is the instruction that says which registers carry results. */
  return(point: ProgramPoint, original: Instruction, isTailCall: boolean): void {
    const { proof } = this;
    if (!proof.model.calls.hasCaller) return;
    const owed = this.#owed.clone();
    for (const operand of isTailCall ? [] : original.operands) {
      if (operand.kind === "physical" && isImplicit(operand) && readsValue(operand))
        owed.delete(operand.register);
    }
    if (!proof.original) this.#expectEntryMask(point);
    this.#settle(point, owed.addAll(proof.model.calls.alwaysRestored), true);
  }

  #clobbersOf(call: Instruction, original: Instruction): Clobbers {
    const { clobberable, preservedByDefault } = this.proof.model.calls;
    const callee = calleeOf(call);
    const hasOwnMask = registerMaskOf(call)?.name === undefined;
    const known = callee === undefined ? undefined : this.surroundings.clobbersOf(callee, hasOwnMask);
    if (known === "unknown")
      undecided(call.line, "what the callee changes is not known, as it was not proved");
    const mask = registerMaskOf(original);
    const preserved = mask?.name === undefined ? preservedByDefault : mask.preserved;
    return (
      known ?? {
        active: clobberable.clone().deleteAll(preserved),
        inactive: new RegisterSet(clobberable.unitCount),
      }
    );
  }

  #destroy(now: Waiting, { active, inactive }: Clobbers): void {
    const { table } = this.proof;
    const promised = registerMaskOf(now.point.instruction)?.preserved;
    const dropped = table.junk(now.point, "whatever was left by the callee of", Taint.Unwritten);
    const destroyed = table.junk(
      now.point,
      "whatever was left, despite its mask, by the callee of",
      Taint.Destroyed,
    );
    this.#overwrite(now, active.clone().retainAll(this.#followed), true, (unit) =>
      promised?.hasUnit(unit) ? destroyed : dropped,
    );
    this.#overwrite(now, inactive, false, () => dropped);
  }

  #overwrite(
    { runner, point }: Waiting,
    registers: ReadonlyRegisterSet,
    isActive: boolean,
    valueAt: (unit: number) => Value,
  ): void {
    const { proof } = this;
    const { locations } = proof;
    const units = registers.units();
    if (units.length === 0) return;
    const active = runner.groups.active(runner.side, point);
    const groups = isActive ? active : proof.state.groups.filter((group) => !active.includes(group));
    for (const first of new Set(units.map((unit) => unit - (unit % locations.subrangeWidth)))) {
      const range = { first, count: 1, isPerLane: locations.isPerLaneUnit(first) };
      if (!range.isPerLane && !isActive) continue;
      for (const group of range.isPerLane ? groups : [undefined])
        proof.fill(runner.side, range, valueAt(first), group);
      if (range.isPerLane) runner.cells.clear(range);
    }
  }

  /** Finds the registers that do not hold what they held on entry. Those that are `owed` are faults. */
  #settle(point: ProgramPoint, owed: ReadonlyRegisterSet, isLeaving: boolean): void {
    const { proof } = this;
    const { locations, model, state } = proof;
    if (!model.calls.hasCaller) return;
    const pointer = locations.ofRegister(model.stack.pointer);
    const entryPointer = proof.address(proof.entryBase, 0, model.stack.scale);
    for (const group of [undefined, ...state.groups]) {
      const map = (group ?? state).allocated;
      map.visitAll(map, (unit, found) => {
        if (!found || unit >= locations.firstVirtual) return;
        const wanted =
          entryPointer[(unit - pointer.first) / locations.subrangeWidth] ?? proof.table.entry(unit);
        if (found === wanted) return;
        const isCallers = isLeaving && group?.isCallers === true && !this.surroundings.isPrivate;
        const isOwed = owed.hasUnit(unit) || (isCallers && !this.#forfeited.hasUnit(unit));
        if (isOwed && !this.#isOriginalsDoing(unit, found))
          this.#reportUnrestored(point, unit, wanted, found, group);
        if (!isLeaving || !model.calls.clobberable.hasUnit(unit)) return;
        const clobbered = group?.isCallers ? this.clobbers.inactive : this.clobbers.active;
        for (let part = 0; part < locations.subrangeWidth; part++) clobbered.addUnit(unit + part);
      });
    }
  }

  /** A program that itself overwrites the stack's registers, as with assembly, is not the allocator's fault. */
  #isOriginalsDoing(unit: number, found: Value): boolean {
    const { original, model, state, algebra } = this.proof;
    const isGiven = model.givenRegisters.some(
      ({ allocated }) => unit >= allocated.unit && unit < endUnit(allocated),
    );
    if (!original || !isGiven || original.stack.some(({ type }) => type === "variable-sized")) return false;
    const isFrameAddress = algebra.asSum(found.is("subrange") ? found.inputs[0] : found).base !== undefined;
    return (
      !isFrameAddress &&
      state.original.get(unit) === found &&
      this.proof.locations.mentionedInOriginal.hasUnit(unit)
    );
  }

  #reportUnrestored(
    point: ProgramPoint,
    unit: number,
    wanted: Value,
    found: Value,
    group: Group | undefined,
  ): void {
    const { proof } = this;
    const { line } = point.instruction;
    const name = proof.locations.describe(unit);
    const message = `${name} is not restored${group?.isCallers ? " in the lanes that were inactive on entry" : ""}`;
    if (group?.isGuess)
      proof.findings.doubt(line, `${name} may not be restored in lanes whose mask cannot be followed`);
    if (group?.isGuess === true || !proof.findings.wantsMore()) return;
    const register = proof.allocated.target.registers.register(name.slice(1));
    const expected = describeValue(proof, wanted);
    proof.findings.wrong(`${point.ordinal} ${name}`, {
      line,
      message,
      expected,
      ...contents(proof, point, register, found),
    });
  }

  /** With an original, the mask is compared with its mask instead. */
  #expectEntryMask(point: ProgramPoint): void {
    const { proof } = this;
    const register = proof.model.lanes?.mask;
    if (!register) return;
    const found = proof.readScalar("allocated", register);
    const { subrangeWidth } = proof.locations;
    if (
      areSame(
        found,
        found.map((_, index) => proof.table.entry(register.unit + index * subrangeWidth)),
      )
    )
      return;
    const strays = proof.state.groups.filter(({ isActive, isCallers }) => isActive === isCallers);
    const { line } = point.instruction;
    if (strays.length === 0) return;
    if (proof.state.groups.some(({ isGuess }) => isGuess) && found[0].taint === Taint.None) {
      proof.findings.doubt(line, `$${register.name} cannot be followed to this return`);
      return;
    }
    const message = `$${register.name} is not restored`;
    const expected = "the lanes that were active on entry";
    proof.findings.wrong(`${point.ordinal} mask`, {
      line,
      message,
      expected,
      ...contents(proof, point, register, found[0]),
    });
  }
}
