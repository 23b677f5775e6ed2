/** The data behind the page's chart and listing. */
import { UNITS_PER_DWORD } from "@wavesmith/amdgpu-machine";
import { demangle } from "@wavesmith/diagnostics";
import { isDef, isImplicit, isRegister, type Instruction, type Operand } from "@wavesmith/mir-core";
import type { BankTimeline, LiveRange, Timeline, Value } from "./model.ts";
import type { ValueNames } from "./names/values.ts";
import { inRegisters, type BankPressure } from "./pressure.ts";
import type { Spill } from "./spills/spilled-values.ts";
import type { Move } from "./spills/trace.ts";

const MOST_UNSPILLED_RANGES = 300;

/** `fileIndex` numbers the files that lines are in. */
export function timelineOf(
  banks: readonly BankPressure[],
  spills: readonly Spill[],
  names: ValueNames,
  fileIndex: (file: string) => number,
): Timeline {
  const { instructions, loopDepths } = banks[0].listing;
  const places = instructions.map((each) => names.debug.placeOf(each));
  const rows = new Map(instructions.map((each, row) => [each, row]));
  return {
    code: instructions.map((each) => inBrief(each, names)),
    files: places.map((place) => (place ? fileIndex(place.file) : -1)),
    lines: places.map((place) => place?.line ?? 0),
    loopDepths,
    banks: banks.map((bank) => ({
      bank: bank.bank,
      peakAt: bank.rowAt(bank.peakPosition),
      ...curvesOf(bank),
      ranges: rangesOf(bank, spills, rows),
    })),
  };
}

/** An instruction with its values' names, and without what is implicit. */
function inBrief({ opcode, operands }: Instruction, names: ValueNames): string {
  const textOf = (operand: Operand): string | [] => {
    if (operand.kind === "virtual") return names.of(operand.register, operand.part?.offset ?? 0).name;
    if (operand.kind === "physical") return isImplicit(operand) ? [] : `$${operand.register.name}`;
    if (operand.kind === "immediate" || operand.kind === "float") return String(operand.value);
    if (operand.kind === "block") return `bb.${operand.block}`;
    if (operand.kind === "stack") return `stack.${operand.object}`;
    return operand.kind === "global" ? `@${demangle(operand.name, { signature: false })}` : [];
  };
  const isResult = (operand: Operand): boolean => isRegister(operand) && isDef(operand);
  const results = operands.filter(isResult).flatMap(textOf).join(", ");
  const sources = operands
    .filter((each) => !isResult(each))
    .flatMap(textOf)
    .join(", ");
  return `${results && `${results} = `}${opcode} ${sources}`.trimEnd();
}

/** Each instruction shows the tighter of its positions. One that has none shows what is live after the one before. */
function curvesOf(bank: BankPressure): Pick<BankTimeline, "live" | "available"> {
  const { pressure, limit } = bank.curve;
  const shown = new Int32Array(bank.listing.instructions.length).fill(-1);
  const excess = (position: number): number => pressure[position] - limit[position];
  for (let position = 0; position < pressure.length; position++) {
    const row = bank.rowAt(position);
    if (shown[row] < 0 || excess(position) > excess(shown[row])) shown[row] = position;
  }
  shown[bank.rowAt(bank.peakPosition)] = bank.peakPosition;
  for (let row = shown.length - 1, next = pressure.length - 1; row >= 0; row--) {
    if (shown[row] < 0) shown[row] = next;
    else for (next = shown[row]; next > 0 && bank.rowAt(next - 1) === row;) next--;
  }
  return {
    live: Array.from(shown, (at) => inRegisters(pressure[at])),
    available: Array.from(shown, (at) => inRegisters(limit[at])),
  };
}

/** At a position, a value takes or frees some units. */
type Change = readonly [position: number, units: number];

function rangesOf(
  bank: BankPressure,
  spills: readonly Spill[],
  rows: ReadonlyMap<Instruction, number>,
): LiveRange[] {
  const values = new Map<Value, { area: number; changes: Change[] }>();
  for (const life of bank.profile.lives) {
    bank.forEachPiece(life, (value, units) => {
      const own = values.get(value) ?? { area: 0, changes: [] };
      values.set(value, own);
      own.area += units * (life.end - life.start);
      own.changes.push([life.start, units], [life.end, -units]);
    });
  }
  const spilled = new Map<Value, Move[]>();
  for (const { value, moves } of spills) {
    const own = moves.filter(({ dword }) => dword.virtual && bank.holds(dword.virtual.register));
    if (own.length > 0) spilled.set(value, own.concat(spilled.get(value) ?? []));
  }
  const ranked = [...values].sort(
    ([a, ofA], [b, ofB]) => Number(spilled.has(b)) - Number(spilled.has(a)) || ofB.area - ofA.area,
  );
  return ranked.slice(0, spilled.size + MOST_UNSPILLED_RANGES).map(([value, { changes }]) => {
    const moves = spilled.get(value) ?? [];
    const marks = (wanted: boolean): number[] => [
      ...new Set(
        moves.flatMap(({ isStore, after }) => (isStore === wanted && after ? (rows.get(after) ?? []) : [])),
      ),
    ];
    return { name: value.name, ...sweep(bank, changes), stores: marks(true), reloads: marks(false) };
  });
}

function sweep(bank: BankPressure, changes: Change[]): Pick<LiveRange, "registers" | "spans"> {
  const spans: [number, number][] = [];
  let held = 0;
  let most = UNITS_PER_DWORD;
  for (const [position, units] of changes.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    if (units < 0) spans[spans.length - 1][1] = bank.rowAt(position - 1);
    else if (held === 0) {
      const row = bank.rowAt(position);
      if (row > (spans.at(-1)?.[1] ?? -Infinity) + 1) spans.push([row, row]);
    }
    most = Math.max(most, (held += units));
  }
  return { registers: inRegisters(most), spans };
}
