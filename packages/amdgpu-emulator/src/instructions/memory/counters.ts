/** `ds_append` and `ds_consume`: the wave changes one counter in LDS by the number of its active lanes. */
import { Scalar } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { type Builder, operandOf, rowOf, type Table } from "../behaviour.ts";

const STEPS: Table<number> = { DS_APPEND: 1, DS_CONSUME: -1 };
const ADDRESS_MASK = 0xffff;

export const ldsCounter: Builder = (instruction) => {
  const step = STEPS[instruction.operation];
  if (step === undefined) return undefined;
  const { offset = 0, gds } = instruction.fields;
  if (gds) throw notEmulated("the counters of the global data share");
  const row = rowOf(operandOf(instruction, "vdst"));
  return (wave) => {
    const { count, list } = wave.activeLanes();
    const { lds } = wave.surroundings;
    const address = (wave.scalars[Scalar.M0] & ADDRESS_MASK) + offset;
    const old = lds.load(address, 4);
    lds.store(address, 4, old + step * count);
    for (let at = 0; at < count; at++) wave.rows[row][list[at]] = old;
  };
};
