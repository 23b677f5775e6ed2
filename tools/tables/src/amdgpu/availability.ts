/** Which CPUs have each opcode. */
import type { RawMachine, RawSubtarget } from "../reader.ts";

/** For each opcode, a bit for each of the subtargets that has it. */
export function cpusByOpcode({ opcodes }: RawMachine, cpus: readonly RawSubtarget[]): bigint[] {
  return opcodes.map((_, opcode) =>
    cpus.reduce(
      (bits, { encodings = [] }, index) => (encodings[opcode] < 0 ? bits : bits | (1n << BigInt(index))),
      0n,
    ),
  );
}
