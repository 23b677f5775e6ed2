/** Packs the registers, parts, classes and masks of any target, given where its registers sit. */
import { UNIT_BITS } from "@wavesmith/register-info";
import type {
  LoneRegister,
  PackedBank,
  PackedRegisters,
  RegisterSeries,
} from "../../../packages/mir-core/src/tables/format.ts";
import { seriesName } from "../../../packages/mir-core/src/tables/register-series.ts";
import { packDictionary, packRow, sortedByName, toRuns, type Entry } from "./packing.ts";
import type { RawClass, RawMachine } from "./reader.ts";

export interface Place {
  readonly unit: number;
  readonly width: number;
}

/** How a target lays its registers out in units. */
export interface RegisterLayout {
  readonly banks: readonly PackedBank[];
  /** Indexed by LLVM's register number. */
  readonly places: readonly Place[];
  /** A bank that no value is given. A class counts as being in it only if it is in no other. */
  readonly specialBank?: string;
}

export function packRegisters(machine: RawMachine, layout: RegisterLayout): PackedRegisters {
  const parts = sortedByName(machine.parts);
  const unitsOf = (number: number): number[] => {
    const { unit, width } = layout.places[number];
    return Array.from({ length: width }, (_, offset) => unit + offset);
  };
  return {
    banks: layout.banks,
    numberCount: machine.registers.length,
    ...findSeries(machine, layout.places),
    parts: packDictionary(parts.map(({ name }) => ({ name, row: [] }))),
    partPlaces: packRow(parts.flatMap(({ offset, bits }) => [offset / UNIT_BITS, bits / UNIT_BITS])),
    classes: packDictionary(machine.classes.map((each) => classEntry(each, layout))),
    masks: Object.fromEntries(
      machine.masks.map(({ name, preserved }) => [name, packRow(toRuns(preserved.flatMap(unitsOf)))]),
    ),
  };
}

function classEntry(
  { name, bits, allocatable, members }: RawClass,
  { banks, places, specialBank }: RegisterLayout,
): Entry {
  const used = new Set(
    members.map((number) => banks.findLastIndex(({ firstUnit }) => firstUnit <= places[number].unit)),
  );
  if (used.size > 1) used.delete(banks.findIndex((bank) => bank.name === specialBank));
  const bankBits = [...used].reduce((all, bank) => all | (1 << bank), 0);
  return { name, row: [Math.ceil(bits / UNIT_BITS), Number(allocatable), bankBits, ...toRuns(members)] };
}

function findSeries(
  { registers }: RawMachine,
  places: readonly Place[],
): Pick<PackedRegisters, "series" | "lone"> {
  const names = registers.map(({ name }) => name);
  const series: RegisterSeries[] = [];
  const lone: LoneRegister[] = [];
  for (let number = 1; number < names.length;) {
    const found = seriesFrom(number, names, places);
    if (found) series.push(found.series);
    else lone.push([names[number], number, places[number].unit, places[number].width]);
    number += found?.count ?? 1;
  }
  return { series, lone };
}

/** The series of two or more registers that starts with this one, if there is one. */
function seriesFrom(
  first: number,
  names: readonly string[],
  places: readonly Place[],
): { series: RegisterSeries; count: number } | undefined {
  const match = /^([a-z]+)0((?:_\1\d+)*)(.*)$/.exec(names[first]);
  const second = /^[a-z]+(\d+)/.exec(names.at(first + 1) ?? "");
  if (!match || !second) return undefined;
  const [, prefix, others, suffix] = match;
  const length = others.split("_").length;
  const step = Number(second[1]);
  const { unit, width } = places[first];
  const unitStep = places[first + 1].unit - unit;
  const fits = (member: number): boolean =>
    names[first + member] === seriesName(prefix, suffix, member * step, length) &&
    places[first + member].unit === unit + member * unitStep &&
    places[first + member].width === width;
  let count = 1;
  while (fits(count)) count++;
  return count > 1
    ? { series: [prefix, suffix, length, step, count, first, unit, unitStep, width], count }
    : undefined;
}
