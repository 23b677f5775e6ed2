/** Scalar and vector arithmetic: plain, tied, early-clobber, with carries, and on halves. */
import { mir } from "../line.ts";
import { constant, destination, filled, laneCondition, source } from "../operands.ts";
import { def, slice, type Part } from "../values.ts";
import type { Writer } from "../writer.ts";

const FLOAT_STATE = "implicit $mode, implicit $exec";

export function vectorOperation(w: Writer): void {
  const [a, b] = [source(w, w.dice.pick(["vector", "scalar"])), source(w, "vector")];
  const c = w.dice.oneIn(2) ? source(w, "vector") : undefined;
  const to = def(destination(w, "vector"));
  if (c) w.emit(mir`${to} = V_ADD3_U32_e64 ${a}, ${b}, ${c}, implicit $exec`);
  else w.emit(mir`${to} = V_MUL_F32_e32 ${a}, ${b}, ${FLOAT_STATE}`);
}

export function scalarOperation(w: Writer): void {
  const [opcode, dwords] = w.dice.pick([
    ["S_ADD_I32", 1],
    ["S_MIN_U32", 1],
    ["S_AND_B64", 2],
  ] as const);
  const [a, b] = [source(w, "scalar", dwords), source(w, "scalar", dwords)];
  w.emit(mir`${def(destination(w, "scalar", dwords))} = ${opcode} ${a}, ${b}, implicit-def dead $scc`);
}

export function constantMove(w: Writer): void {
  const to = destination(w, w.dice.pick(["vector", "scalar"]), w.dice.pick([1, 1, 2]));
  if (to.dwords === 1) filled(w, to);
  else if (to.value.bank === "scalar") w.emit(mir`${def(to)} = S_MOV_B64_IMM_PSEUDO ${constant(w)}`);
  else w.emit(mir`${def(to)} = V_MOV_B64_PSEUDO ${constant(w)}, implicit $exec`);
}

export function tied(w: Writer): void {
  if (w.dice.oneIn(4)) {
    const sum = source(w, "scalar");
    w.emit(mir`${def(sum)} = S_MULK_I32 ${sum}, 9`);
    return;
  }
  const [a, b, sum] = [source(w, "vector"), source(w, "vector"), source(w, "vector")];
  const opcode = w.machine.usesMac ? "V_MAC_F32_e32" : "V_FMAC_F32_e32";
  w.emit(mir`${def(sum)} = ${opcode} ${a}, ${b}, ${sum}, ${FLOAT_STATE}`);
}

export function earlyClobber(w: Writer): void {
  const [a, b, c] = [source(w, "vector", 2), source(w, "vector"), source(w, "vector", 2)];
  const tuple = w.publish(w.temporary("vector", w.dice.pick([2, 4])));
  const to = def(slice(tuple, tuple.dwords - 2, 2), "early-clobber");
  w.emit(mir`${to} = V_QSAD_PK_U16_U8_e64 ${a}, ${b}, ${c}, 0, implicit $exec`);
}

/** A 64-bit sum, whose carry is a lane mask. */
export function carry(w: Writer): void {
  const [a, b] = [source(w, "vector", 2), source(w, "vector", 2)];
  const [sum, carried, unused] = [destination(w, "vector", 2), w.temporaryMask(), w.temporaryMask()];
  w.emit(
    mir`${def(slice(sum, 0))}, ${def(carried)} = V_ADD_CO_U32_e64 ${slice(a, 0)}, ${slice(b, 0)}, 0, implicit $exec`,
  );
  w.emit(
    mir`${def(slice(sum, 1))}, dead ${def(unused)} = V_ADDC_U32_e64 ${slice(a, 1)}, ${slice(b, 1)}, ${carried}, 0, implicit $exec`,
  );
}

/** Chooses by a lane mask, in vcc or in any SGPRs. */
export function laneSelect(w: Writer): void {
  const [a, b] = [source(w, "vector"), source(w, "vector")];
  if (w.dice.oneIn(2)) {
    w.emit(mir`V_CMP_EQ_U32_e32 ${a}, ${source(w, "vector")}, implicit-def $vcc, implicit $exec`);
    w.emit(
      mir`${def(destination(w, "vector"))} = V_CNDMASK_B32_e32 ${a}, ${b}, implicit $vcc, implicit $exec`,
    );
    return;
  }
  const mask = w.publish(laneCondition(w));
  w.emit(mir`${def(destination(w, "vector"))} = V_CNDMASK_B32_e64 0, ${a}, 0, ${b}, ${mask}, implicit $exec`);
}

export function readFirstLane(w: Writer): void {
  const from = source(w, "vector");
  w.emit(mir`${def(destination(w, "scalar"))} = V_READFIRSTLANE_B32 ${from}, implicit $exec`);
}

function halfSource(w: Writer): Part {
  if (w.dice.oneIn(3)) return source(w, "half");
  return { ...source(w, "vector"), half: w.dice.pick(["lo16", "hi16"]) };
}

export function halves(w: Writer): void {
  if (!w.machine.hasHalves) return;
  const [a, b] = [halfSource(w), halfSource(w)];
  const write = (to: Part): void => {
    if (w.dice.oneIn(3)) w.emit(mir`${def(to)} = COPY ${a}`);
    else w.emit(mir`${def(to)} = V_MUL_F16_t16_e64 0, ${a}, 0, ${b}, 0, 0, 0, ${FLOAT_STATE}`);
  };
  const form = w.dice.below(3);
  if (form === 0) write(destination(w, "half"));
  else if (form === 1) write(halfSource(w));
  else {
    const packed = w.publish(w.temporary("vector"));
    write({ ...packed, half: "hi16" });
    write({ ...packed, half: "lo16" });
  }
}
