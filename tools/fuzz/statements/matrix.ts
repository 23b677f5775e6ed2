/** AGPRs, values that may be in either bank, and matrix instructions. */
import { mir } from "../line.ts";
import { destination, source, valuesIn } from "../operands.ts";
import { def, whole } from "../values.ts";
import type { Writer } from "../writer.ts";
import { loadInto, storeFrom } from "./memory.ts";
import { buildTuple } from "./tuples.ts";

const SHAPES = [
  { dwords: 4, opcode: "V_MFMA_F32_4X4X1F32" },
  { dwords: 4, opcode: "V_MFMA_F32_16X16X4F32" },
  { dwords: 4, opcode: "V_MFMA_F32_16X16X4F32" },
  { dwords: 16, opcode: "V_MFMA_F32_16X16X1F32" },
  { dwords: 16, opcode: "V_MFMA_F32_32X32X2F32" },
  { dwords: 32, opcode: "V_MFMA_F32_32X32X1F32" },
];
export const MFMA_TAIL = "0, 0, 0, implicit $mode, implicit $exec";

export function mfma(w: Writer): void {
  if (!w.machine.hasAgprs) return;
  const { dwords, opcode } = w.dice.pick(SHAPES);
  const bank = w.machine.hasSharedFile && w.dice.oneIn(3) ? "vector" : "accumulator";
  const old = valuesIn(w, bank).filter((each) => each.dwords === dwords && each.defined !== 0);
  const sum = old.length > 0 ? whole(w.dice.pick(old)) : buildTuple(w, bank, dwords);
  const [a, b] = [source(w, "vector"), source(w, w.dice.pick(["vector", "accumulator", "either"]))];
  // A wide result either is its addend or stays clear of it.
  const [isWide, inPlace] = [dwords > 4, !w.dice.oneIn(3)];
  const to = inPlace
    ? def(sum)
    : def(w.publish(w.temporary(bank, dwords)), isWide ? "early-clobber" : undefined);
  const form = (isWide && inPlace ? "_mac" : "") + (bank === "vector" ? "_vgprcd" : "");
  w.emit(mir`${to} = ${opcode}${form}_e64 ${a}, ${b}, ${sum}, ${MFMA_TAIL}`);
}

export function accumulatorMove(w: Writer): void {
  if (!w.machine.hasAgprs) return;
  const dwords = w.dice.pick([1, 2, 4]);
  if (w.machine.hasSharedFile && w.dice.oneIn(3)) {
    const bank = w.dice.pick(["either", "accumulator"] as const);
    if (w.dice.oneIn(2)) storeFrom(w, source(w, bank, dwords));
    else loadInto(w, () => destination(w, bank, dwords));
    return;
  }
  const from = source(w, w.dice.pick(["vector", "accumulator", "either", "scalar"]), dwords);
  w.emit(
    mir`${def(destination(w, w.dice.pick(["accumulator", "vector", "either"]), dwords))} = COPY ${from}`,
  );
}
