/** Tells which of the allocator's devices a compilation used, by looking at the code that its passes added. */
import type { Instruction, MachineFunction } from "@wavesmith/mir-core";

export const DEVICES = [
  "SGPR spilled to a lane",
  "SGPR spilled to memory",
  "lane or whole-wave VGPR spilled",
  "VGPR spilled to an AGPR, or AGPR to a VGPR",
  "VGPR spilled to memory",
  "AGPR spilled to memory",
  "SGPR split by a copy",
  "VGPR or AGPR split by a copy",
  "constant rematerialised",
] as const;

export type Device = (typeof DEVICES)[number];

const BY_OPCODE: readonly (readonly [RegExp, Device])[] = [
  [/^SI_SPILL_S32_TO_VGPR$/, "SGPR spilled to a lane"],
  [/^SI_SPILL_S\d+_SAVE$/, "SGPR spilled to memory"],
  [/^SI_SPILL_WWM_V\d+_SAVE$/, "lane or whole-wave VGPR spilled"],
  [/^SI_SPILL_V\d+_SAVE$/, "VGPR spilled to memory"],
  [/^SI_SPILL_A\d+_SAVE$/, "AGPR spilled to memory"],
];

/** The label of the pass after which every register is allocated and spills are still pseudo-instructions. */
export const LAST_ALLOCATION = "greedy,2";

/** Takes a function as `LAST_ALLOCATION` left it. */
export function devicesIn({ blocks }: MachineFunction): Device[] {
  // An instruction that was not read from text has no line.
  const added = blocks.flatMap(({ instructions }) => instructions.filter(({ line }) => line === 0));
  const devices = new Set(added.flatMap((each) => deviceOf(each) ?? []));
  if (blocks.some(({ instructions }) => isOutOfOrder(instructions))) devices.add("constant rematerialised");
  return [...devices];
}

/** A rematerialised instruction keeps its line, and nothing else is moved. */
function isOutOfOrder(instructions: readonly Instruction[]): boolean {
  const lines = instructions.map(({ line }) => line).filter((line) => line > 0);
  return lines.some((line, index) => index > 0 && line <= lines[index - 1]);
}

function deviceOf({ opcode, operands: [to, from] }: Instruction): Device | undefined {
  if (opcode !== "COPY") return BY_OPCODE.find(([pattern]) => pattern.test(opcode))?.[1];
  if (to.kind !== "physical" || from.kind !== "physical") return undefined;
  if (to.register.bank !== from.register.bank) return "VGPR spilled to an AGPR, or AGPR to a VGPR";
  return to.register.bank.name === "sgpr" ? "SGPR split by a copy" : "VGPR or AGPR split by a copy";
}
