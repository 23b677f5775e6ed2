/** Values that are written in lanes that are switched off. */
import { mir } from "../line.ts";
import { destination, source } from "../operands.ts";
import { def, type Bank, type Part } from "../values.ts";
import type { Writer } from "../writer.ts";

function wholeWaveTemporary(w: Writer, bank: Bank = "vector", dwords = 1): Part {
  const part = w.temporary(bank, dwords);
  part.value.isWholeWave = true;
  return part;
}

/** Converts a whole-wave value to 64 or 16 bits. Gives what converts it back, which comes later. */
function convert(w: Writer, from: Part): () => void {
  const state = "implicit $mode, implicit $exec";
  const isHalf = w.machine.hasHalves && w.dice.oneIn(2);
  const to = isHalf ? wholeWaveTemporary(w, "half") : wholeWaveTemporary(w, "vector", 2);
  if (isHalf) w.emit(mir`${def(to)} = V_CVT_F16_F32_t16_e64 0, ${from}, 0, 0, 0, ${state}`);
  else w.emit(mir`${def(to)} = V_CVT_F64_F32_e32 ${from}, ${state}`);
  return () => {
    const result = def(destination(w, "vector"));
    if (isHalf) w.emit(mir`${result} = V_CVT_F32_F16_t16_e64 0, ${to}, 0, 0, 0, ${state}`);
    else w.emit(mir`${result} = V_CVT_F32_F64_e32 ${to}, ${state}`);
  };
}

/** A scan across the wave. `between` writes code that runs while its result is still a whole-wave value. */
export function wholeWave(w: Writer, between: () => void): void {
  const input = source(w, "vector");
  const [saved, padded, sum] = [w.temporaryMask(), wholeWaveTemporary(w), wholeWaveTemporary(w)];
  const inWholeWave = (write: (mask: Part) => void, mask: Part): void => {
    w.unbroken(() => {
      w.emit(mir`${def(mask)} = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec`);
      write(mask);
      w.emit(mir`${w.exec} = EXIT_STRICT_WWM ${mask}`);
    });
  };
  const shift = (to: Part, from: Part): void => {
    const old = to === from ? "" : "undef ";
    w.emit(mir`${def(to)} = V_ADD_U32_dpp ${old}${to}, ${from}, ${from}, 273, 15, 15, 1, implicit $exec`);
  };
  const afterwards: (() => void)[] = [];
  inWholeWave((mask) => {
    w.emit(mir`${def(padded)} = V_SET_INACTIVE_B32 0, ${input}, 0, 0, undef ${mask}, implicit $exec`);
    shift(sum, padded);
    if (w.dice.oneIn(3)) afterwards.push(convert(w, sum));
  }, saved);
  const goesOn = w.dice.oneIn(2);
  between();
  for (const write of afterwards) write();
  if (goesOn) {
    inWholeWave(() => {
      shift(sum, sum);
    }, w.temporaryMask());
  }
  if (w.dice.oneIn(2))
    w.emit(mir`${def(destination(w, "scalar"))} = V_READLANE_B32 ${sum}, ${w.machine.waveSize - 1}`);
  w.emit(mir`${def(destination(w, "vector"), "early-clobber")} = V_MOV_B32_e32 ${sum}, implicit $exec`);
}

/** Sets one lane of a copy of a value, whether or not that lane is on. */
export function writeLane(w: Writer): void {
  const [from, scalar, to] = [source(w, "vector"), source(w, "scalar"), wholeWaveTemporary(w)];
  w.emit(mir`${def(to)} = COPY ${from}`);
  w.emit(mir`${def(to)} = V_WRITELANE_B32 ${scalar}, ${w.dice.below(w.machine.waveSize)}, ${to}`);
  w.publish(to);
}
