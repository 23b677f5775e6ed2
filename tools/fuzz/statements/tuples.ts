/** Tuples that are built piece by piece, left partly undefined, copied, and used whole. */
import { mir } from "../line.ts";
import { destination, filled, source, valuesIn } from "../operands.ts";
import { def, partsOf, slice, whole, type Bank, type Part } from "../values.ts";
import type { Writer } from "../writer.ts";
import { loadInto } from "./memory.ts";

const WIDTHS = [2, 3, 4, 4, 4, 5, 8, 8, 16, 32];
/** The index of `sub0` among the sub-register indices, which indexed instructions take as an operand. */
const FIRST_DWORD = 3;

/** Defines a new tuple in pieces, and leaves some out. */
export function buildTuple(w: Writer, bank: Bank, dwords: number): Part {
  const tuple = w.temporary(bank, dwords);
  const pieceWidth = dwords > 8 ? 4 : w.dice.pick([1, 2]);
  const pieces = partsOf(w.machine, tuple.value, pieceWidth).filter(
    ({ offset }) => offset % pieceWidth === 0,
  );
  const surely = w.dice.pick(pieces);
  for (const piece of w.dice.oneIn(2) ? pieces.toReversed() : pieces) {
    if (piece !== surely && w.dice.oneIn(3)) continue;
    const canLoad = bank !== "accumulator" || w.machine.hasSharedFile;
    const form = w.dice.below(3);
    if (form === 0 && canLoad) loadInto(w, () => piece);
    else if (form === 1 && pieceWidth < 4) filled(w, piece);
    else w.emit(mir`${def(piece)} = COPY ${source(w, bank === "scalar" ? bank : "vector", pieceWidth)}`);
  }
  return w.publish(tuple);
}

export function tuple(w: Writer): void {
  buildTuple(w, w.dice.pick(["vector", "vector", "scalar"]), w.dice.pick(WIDTHS));
}

/** Several wide scalars at once: enough of these fill the lanes of a VGPR. */
export function scalarTable(w: Writer): void {
  for (let count = 2 + w.dice.below(4); count > 0; count--) {
    w.publish(
      loadInto(w, () => w.temporary("scalar", 8)),
      true,
    );
  }
}

export function copy(w: Writer): void {
  const [toBank, fromBank] = w.dice.pick([
    ["vector", "vector"],
    ["scalar", "scalar"],
    ["vector", "scalar"],
  ] as const);
  const from = source(w, fromBank, w.dice.pick([1, 1, 2, 4]));
  w.emit(mir`${def(destination(w, toBank, from.dwords))} = COPY ${from}`);
}

/** A tuple of which any dwords but one may be undefined. */
function someTuple(w: Writer, bank: Bank): Part {
  const tuples = valuesIn(w, bank).filter(({ dwords, defined }) => dwords > 1 && defined !== 0);
  return tuples.length > 0 ? whole(w.dice.pick(tuples)) : buildTuple(w, bank, 4);
}

export function wholeCopy(w: Writer): void {
  const bank = w.dice.pick(["vector", "vector", "scalar"] as const);
  const from = someTuple(w, bank);
  const to = w.publish(w.temporary(bank, from.dwords));
  w.emit(mir`${def(to)} = COPY ${from}`);
  to.value.defined = from.value.defined;
}

/** Starts a tuple afresh from one dword. */
export function restart(w: Writer): void {
  const bank = w.dice.pick(["vector", "scalar"] as const);
  const [old, from] = [someTuple(w, bank), source(w, bank)];
  w.emit(mir`${def(slice(old, w.dice.below(old.dwords)), "restart")} = COPY ${from}`);
}

/** Reads or writes an element chosen at run time, which needs the whole tuple in registers. */
export function indexed(w: Writer): void {
  const [array, index, element] = [someTuple(w, "vector"), source(w, "scalar"), source(w, "vector")];
  const [size, writes] = [`B32_V${array.dwords}`, w.dice.oneIn(2)];
  if (w.machine.hasIndexMode) {
    const rest = `${FIRST_DWORD}, implicit-def $m0, implicit $m0, implicit $exec`;
    if (writes)
      w.emit(
        mir`${def(array)} = V_INDIRECT_REG_WRITE_GPR_IDX_${size} ${array}, ${element}, ${index}, ${rest}`,
      );
    else
      w.emit(
        mir`${def(destination(w, "vector"))} = V_INDIRECT_REG_READ_GPR_IDX_${size} ${array}, ${index}, ${rest}`,
      );
    return;
  }
  w.emit(mir`$m0 = COPY ${index}`);
  const state = "implicit $m0, implicit $exec";
  if (writes) {
    w.emit(
      mir`${def(array)} = V_INDIRECT_REG_WRITE_MOVREL_${size} ${array}, ${element}, ${FIRST_DWORD}, ${state}`,
    );
    return;
  }
  const flag = array.value.defined & 1 ? "" : "undef ";
  w.emit(
    mir`${def(destination(w, "vector"))} = V_MOVRELS_B32_e32 ${flag}${slice(array, 0)}, ${state}, implicit ${array}`,
  );
}
