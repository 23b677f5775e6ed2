/** What holds when a function is entered. */
import { LaneFacts } from "../domain/lane-facts.ts";
import { RUNNING, type Group } from "../domain/state.ts";
import { Taint } from "../domain/value.ts";
import type { GivenRegister } from "../target.ts";
import type { Proof } from "./proof.ts";

/** The `parkedAt` of the lanes that are inactive on entry. */
const BEFORE_ENTRY = -1;

export function enter(proof: Proof): void {
  const { allocated, model, locations, table, state } = proof;
  const { lanes, stack, calls } = model;
  if (proof.entryBase) {
    proof.write(
      "allocated",
      locations.ofRegister(stack.pointer),
      proof.address(proof.entryBase, 0, stack.scale),
    );
  }
  if (lanes) {
    const mask = proof.readScalar("allocated", lanes.mask);
    proof.write("allocated", locations.ofRegister(lanes.mask), mask);
    state.groups = [true, false].map((isActive): Group => {
      const facts = LaneFacts.none(mask.length, proof.algebra.subrangeBits);
      facts.assume(mask, isActive);
      return {
        original: proof.emptyMap(),
        allocated: proof.emptyMap(),
        facts,
        isActive,
        isCallers: !isActive && calls.hasCaller,
        parkedAt: isActive ? RUNNING : BEFORE_ENTRY,
        isGuess: false,
        lineage: [0],
      };
    });
  }

  const written = calls.alwaysRestored.clone();
  for (const { register } of [...allocated.blocks[0].liveIns, ...allocated.liveIns]) written.add(register);
  for (const first of locations.mentioned.units()) {
    if (first % locations.subrangeWidth !== 0) continue;
    const isArgument = written.hasUnit(first) || !allocated.properties.tracksRegLiveness;
    if (isArgument || !calls.clobberable.hasUnit(first)) table.entry(first).taint = Taint.None;
    const range = { first, count: 1, isPerLane: locations.isPerLaneUnit(first) };
    if (!locations.mentionedInOriginal.hasUnit(first)) continue;
    for (const group of range.isPerLane ? state.groups : [undefined]) {
      proof.write("original", range, proof.read("allocated", range, group), group);
    }
  }
  const isBumped = model.givenRegisters.every(
    (given) => given.allocated !== stack.pointer || given.readyAfter > 0,
  );
  if (!isBumped && proof.layout.far !== 0 && allocated.stack.some(({ type }) => type === "variable-sized")) {
    const message = `the prologue does not move $${stack.pointer.name} past the frame, where run-time objects go`;
    proof.findings.wrong(message, { line: allocated.line, message });
  }
  for (const register of lanes ? [stack.pointer, lanes.mask] : [stack.pointer]) {
    hand(proof, { original: register, allocated: register, readyAfter: 0 });
  }
}

/** Gives the original a register that the prologue has set up. */
export function hand(proof: Proof, { original, allocated, startsWithEvenAddress }: GivenRegister): void {
  if (startsWithEvenAddress) {
    const word = proof.address(proof.table.timeless("base", 2n), 0, 1);
    const rest = proof.readScalar("allocated", allocated).slice(word.length);
    proof.write("allocated", proof.locations.ofRegister(allocated), [...word, ...rest]);
  }
  proof.write("original", proof.locations.ofRegister(original), proof.readScalar("allocated", allocated));
}
