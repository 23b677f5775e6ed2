/** Splits the lanes into groups as the lane mask changes, and unites them again. */
import { physical } from "@wavesmith/mir-core";
import { heldMasks, uniteGroups } from "../domain/join.ts";
import { areMatched, cloneGroup, RUNNING, type Group, type Side } from "../domain/state.ts";
import {
  acceptsAll,
  alternatives,
  isHopeless,
  UNDEFINED,
  type ProgramPoint,
  type Value,
} from "../domain/value.ts";
import { undecided } from "../findings.ts";
import { expectValues } from "./explain.ts";
import type { Proof } from "./proof.ts";

/** Far more than the deepest nest of divergent branches needs. */
const MAX_GROUPS = 256;
/** Past this many, the pieces of a group are put back together without waiting for the block's end. */
const FEW_GROUPS = 12;
/** Past this many, lanes that stopped in different places are no longer told apart unless a mask does so. */
const MANY_GROUPS = 24;

export class Groups {
  #serial = 0;
  /** The original's active groups, for as long as neither its mask nor the groups change. */
  #originalActive: readonly Group[] | undefined;
  #allocatedActive: readonly Group[] = [];

  constructor(private readonly proof: Proof) {}

  startBlock(): void {
    if (this.proof.state.groups.length > MANY_GROUPS) this.#uniteWaiting();
    const { groups } = this.proof.state;
    for (const group of groups) group.lineage = [++this.#serial];
    this.#replace(groups);
  }

  /** The groups whose lanes are active in one function. All lanes of the others are not. */
  active(side: Side, point: ProgramPoint): readonly Group[] {
    if (side === "allocated") return this.#allocatedActive;
    if (this.#originalActive) return this.#originalActive;
    const mask = this.#originalMask(point);
    this.#split(mask, point);
    return (this.#originalActive = this.proof.state.groups.filter(({ facts }) => facts.isIn(mask)));
  }

  mask(side: Side): Value[] {
    const { lanes } = this.proof.model;
    return lanes ? this.proof.readScalar(side, lanes.mask) : [];
  }

  maskWritten(side: Side, point: ProgramPoint): void {
    this.#originalActive = undefined;
    if (side === "original") return;
    const mask = this.mask(side);
    this.#split(mask, point);
    // Spill code borrows other lanes with such masks. They go back to waiting for what they waited for.
    const isBorrowing = mask[0].kind === "constant" || mask[0].is("not");
    for (const group of this.proof.state.groups) {
      group.isActive = group.facts.isIn(mask) === true;
      group.facts.keepNear(mask, group.isActive);
      if (group.isActive && !isBorrowing) group.parkedAt = RUNNING;
      else if (!group.isActive && group.parkedAt === RUNNING) group.parkedAt = point.ordinal;
    }
    this.#replace(this.proof.state.groups);
  }

  /** Both functions must have the same lanes active here. From now on they do. */
  expectSameMask(point: ProgramPoint): void {
    const { proof } = this;
    const { lanes } = proof.model;
    if (!lanes || !proof.original) return;
    const wanted = this.mask("original");
    const found = this.mask("allocated");
    if (wanted.every((each, index) => each === found[index])) return;
    expectValues(proof, { point, operand: physical(lanes.mask) }, wanted, found);
    proof.write("original", proof.locations.ofRegister(lanes.mask), found);
    this.#originalActive = undefined;
  }

  /** Makes one group of the active lanes, and one of those that each write of the mask stopped. */
  unite(): void {
    for (const group of this.#allocatedActive) group.parkedAt = RUNNING;
    this.#uniteWhere(areMatched);
  }

  /** At a stop both functions have seen the same splits, so the pieces become groups in their own right. */
  settle(): void {
    if (this.proof.state.groups.length > FEW_GROUPS)
      this.#uniteWhere((a, b) => a.isActive === b.isActive && areMatched(a, b));
    for (const group of this.proof.state.groups) group.lineage = group.lineage.slice(-1);
  }

  /** Lanes that are in just the same masks can only resume together, as those of a chain of early returns do. */
  #uniteWaiting(): void {
    const { allocated, groups } = this.proof.state;
    const masks = heldMasks(allocated);
    const signatureOf = ({ facts, isCallers, isGuess }: Group): string => {
      const positions = Array.from({ length: facts.positions }, (_, position) => position);
      return [
        isCallers,
        isGuess,
        ...masks.flatMap((mask) => positions.map((at) => facts.bit(mask, at))),
      ].join();
    };
    const waiting = groups.filter(({ isActive, parkedAt }) => !isActive && parkedAt > RUNNING);
    const signatures = new Map(waiting.map((group) => [group, signatureOf(group)]));
    this.#uniteWhere((a, b) => signatures.has(a) && signatures.get(a) === signatures.get(b));
  }

  #uniteWhere(belong: (a: Group, b: Group) => boolean): void {
    const { table, state } = this.proof;
    const families: Group[][] = [];
    for (const group of state.groups) {
      const family = families.find(([first]) => belong(first, group));
      if (family) family.push(group);
      else families.push([group]);
    }
    const united = families.map((family) => uniteGroups(table, state, family));
    // A group that stays alone has the same lanes, so a mask made from it before equals one made after.
    for (const [index, group] of united.entries())
      group.lineage = families[index].length > 1 ? [++this.#serial] : families[index][0].lineage.slice(-1);
    this.#replace(united);
  }

  #replace(groups: Group[]): void {
    this.proof.state.groups = groups;
    this.#allocatedActive = groups.filter(({ isActive }) => isActive);
    this.#originalActive = undefined;
  }

  /** Where the original leaves its mask open, it takes the other function's. */
  #originalMask(point: ProgramPoint): Value[] {
    const wanted = this.mask("original");
    const found = this.mask("allocated");
    if (wanted.some(isHopeless)) undecided(this.proof.allocated.line, lostMask(point));
    return acceptsAll(wanted, found)
      ? found
      : wanted.map((each, at) => (each === UNDEFINED ? found[at] : alternatives(each)[0]));
  }

  #split(mask: readonly Value[], point: ProgramPoint): void {
    const { groups } = this.proof.state;
    if (groups.every(({ facts }) => facts.isIn(mask) !== undefined)) return;
    const isConstant = mask.every(({ kind }) => kind === "constant");
    const pieces = groups.flatMap((outside) => {
      if (outside.facts.isIn(mask) !== undefined) return [outside];
      const inside = cloneGroup(outside);
      inside.lineage = [...outside.lineage, ++this.#serial];
      outside.lineage = [...outside.lineage, ++this.#serial];
      inside.isGuess ||= !inside.isActive && !isConstant;
      return [inside, outside].filter((piece) => piece.facts.assume(mask, piece === inside));
    });
    if (pieces.length > MAX_GROUPS) {
      undecided(
        point.isOriginal ? this.proof.allocated.line : point.instruction.line,
        "the lanes diverge in too many ways",
      );
    }
    this.#replace(pieces);
  }
}

function lostMask({ instruction }: ProgramPoint): string {
  return `the lane mask at line ${instruction.line} of the original has no counterpart`;
}
