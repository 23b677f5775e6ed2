/** The CPUs that machine code can be written for. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { Target } from "@wavesmith/mir-core";

/** Each with its number in an ELF header's flags. */
const ELF_MACHINES: ReadonlyMap<string, number> = new Map([
  ["gfx900", 0x2c],
  ["gfx942", 0x4c],
  ["gfx1100", 0x41],
  ["gfx1200", 0x48],
]);

/** The CPU's number in an ELF header. Throws if machine code cannot be written for it. */
export function requireEmittable({ cpu }: Target, line?: number): number {
  const machine = ELF_MACHINES.get(cpu);
  if (machine !== undefined) return machine;
  const choices = [...ELF_MACHINES.keys()].join(" ");
  throw unsupported({
    message: `machine code cannot be written for ${cpu === "" ? "the default CPU" : printable(cpu)}, only for: ${choices}`,
    location: line ? { line } : undefined,
    hint: "write MIR, with -o framed.mir or -stop-after=prologepilog, then finish with: llc -start-after=prologepilog framed.mir",
  });
}
