/** Choosing what an instruction reads and writes. Where no value will do, one is made on the spot. */
import { mir } from "./line.ts";
import { def, isDefined, partsOf, slice, type Bank, type Part, type Value } from "./values.ts";
import type { Writer } from "./writer.ts";

/** Some are inline constants, and some need a literal. */
const CONSTANTS = [0, 1, -1, 7, 64, 1000, 123456];

export function constant(w: Writer): number {
  return w.dice.pick(CONSTANTS);
}

export function valuesIn(w: Writer, bank: Bank): Value[] {
  return w.visible.filter((each) => each.bank === bank);
}

function choosePart(w: Writer, bank: Bank, dwords: number, suits: (part: Part) => boolean): Part | undefined {
  const values = valuesIn(w, bank).filter((each) => each.dwords >= dwords);
  const start = w.dice.below(values.length);
  for (let tried = 0; tried < values.length; tried++) {
    const parts = partsOf(w.machine, values[(start + tried) % values.length], dwords).filter(suits);
    if (parts.length > 0) return w.dice.pick(parts);
  }
  return undefined;
}

/** A part whose every dword has been written. Making one touches neither SCC nor exec. */
export function source(w: Writer, bank: Bank, dwords = 1): Part {
  return choosePart(w, bank, dwords, isDefined) ?? w.publish(filled(w, w.temporary(bank, dwords)));
}

/** A new value, or a part of an old one. Choose an instruction's sources first. */
export function destination(w: Writer, bank: Bank, dwords = 1): Part {
  const old = w.dice.oneIn(2) ? choosePart(w, bank, dwords, () => true) : undefined;
  return old ?? w.publish(w.temporary(bank, dwords));
}

/** Moves a constant, which the allocator may rematerialise, into each dword of a part. */
export function filled(w: Writer, part: Part): Part {
  for (let index = 0; index < part.dwords; index++) {
    const to = def(slice(part, index));
    const { bank } = part.value;
    if (bank === "scalar") w.emit(mir`${to} = S_MOV_B32 ${constant(w)}`);
    else if (bank === "vector") w.emit(mir`${to} = V_MOV_B32_e32 ${constant(w)}, implicit $exec`);
    else if (bank === "half") w.emit(mir`${to} = V_MOV_B16_t16_e64 0, ${index}, 0, implicit $exec`);
    else w.emit(mir`${to} = AV_MOV_B32_IMM_PSEUDO ${index}, implicit $exec`);
  }
  return part;
}

/** A mask of the lanes that are on and pass some test. */
export function laneCondition(w: Writer): Part {
  const [left, right] = [source(w, w.dice.pick(["vector", "scalar"])), source(w, "vector")];
  const mask = w.temporaryMask();
  w.emit(mir`${def(mask)} = V_CMP_LT_U32_e64 ${left}, ${right}, implicit $exec`);
  return mask;
}

export function setScc(w: Writer): void {
  w.emit(mir`S_CMP_LT_U32 ${source(w, "scalar")}, ${source(w, "scalar")}, implicit-def $scc`);
}
