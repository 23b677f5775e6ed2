/** The phrases that several sections share. */
import { demangle } from "@wavesmith/diagnostics";
import type { Bank, Figures, FunctionExplanation, Place, Tier } from "../model.ts";
import { counted } from "./rows.ts";

export const BANK_NAMES: Readonly<Record<Bank, string>> = { sgpr: "SGPR", vgpr: "VGPR", agpr: "AGPR" };
const TIER_NAMES: Readonly<Record<Tier, string>> = {
  scratch: "scratch",
  registers: "spare registers",
  lanes: "lanes",
};
const TIERS = Object.keys(TIER_NAMES) as Tier[];

/** A function's figures in a line. */
export function summaryOf(fn: Figures): string {
  const { vgpr, agpr, sgpr } = fn.registers;
  const registers = [
    counted(vgpr, "VGPR"),
    ...(agpr > 0 ? [counted(agpr, "AGPR")] : []),
    counted(sgpr, "SGPR"),
  ];
  return `${registers.join(", ")}, ${spillsOf(fn)}, occupancy ${fn.occupancy}`;
}

export function spillsOf({ spills }: Pick<Figures, "spills">): string {
  const used = TIERS.filter((tier) => spills[tier] > 0).map(
    (tier) => `${counted(spills[tier], "dword")} to ${TIER_NAMES[tier]}`,
  );
  return used.length === 0 ? "no spills" : `spills ${used.join(" and ")}`;
}

export type PlaceWriter = (place: Place | undefined) => string;

/** The file of the main peak goes without saying, once the peak has named it. */
export function placeWriter({ peaks }: FunctionExplanation): PlaceWriter {
  return (place) => {
    if (!place) return "";
    return place.file === peaks.at(0)?.place?.file ? `line ${place.line}` : fileAndLine(place);
  };
}

export function fileAndLine({ file, line }: Place): string {
  return `${baseName(file)}:${line}`;
}

export function baseName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1);
}

/** A C++ name without its signature. */
export function calleeName(symbol: string): string {
  return demangle(symbol, { signature: false });
}
