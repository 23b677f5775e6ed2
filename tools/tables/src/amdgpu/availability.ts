/**
 * Which CPUs have each opcode. LLVM does not say, so it is inferred, and in doubt an opcode is there.
 *
 * - A pseudo needs an encoding in the CPU's family, and the CPU's disassembler must know that encoding.
 *   A failure to disassemble counts only if the same sample succeeds on some other CPU.
 * - An encoding is there if a pseudo that is there stands for it.
 * - Any other opcode, such as an image instruction, is placed by the family that ends its name.
 */
import type { RawMachine, RawSubtarget } from "../reader.ts";

const NONE = -1;

/** The features of which a CPU needs one, by the ending of an opcode's name. */
const FAMILIES = new Map([
  ["si", ["southern-islands", "sea-islands"]],
  ["ci", ["sea-islands"]],
  ["vi", ["volcanic-islands", "gfx9"]],
  ["gfx90a", ["gfx90a-insts"]],
  ["gfx10", ["gfx10"]],
  ["gfx11", ["gfx11"]],
  ["gfx12", ["gfx12"]],
  ["gfx1250", ["gfx1250-insts"]],
]);

/** For each opcode, a bit for each of the CPUs that has it. */
export function cpusByOpcode({ opcodes }: RawMachine, cpus: readonly RawSubtarget[]): bigint[] {
  const provenSamples = new Set<number>();
  const encodingsOfPseudos = new Set<number>();
  for (const { encodings = [], decodings } of cpus) {
    encodings.forEach((encoding, opcode) => {
      if (encoding !== opcode) encodingsOfPseudos.add(encoding);
      if (decodings?.[opcode] === encoding) provenSamples.add(encoding);
    });
  }
  const bits = opcodes.map(() => 0n);
  cpus.forEach(({ encodings = [], decodings, features }, cpu) => {
    const bit = 1n << BigInt(cpu);
    encodings.forEach((encoding, opcode) => {
      if (encoding === opcode) {
        if (!encodingsOfPseudos.has(opcode) && isOfFamily(opcodes[opcode].name, features))
          bits[opcode] |= bit;
      } else if (encoding !== NONE && !(decodings?.[opcode] === NONE && provenSamples.has(encoding))) {
        bits[opcode] |= bit;
        bits[encoding] |= bit;
      }
    });
  });
  return bits;
}

function isOfFamily(opcode: string, features: readonly string[]): boolean {
  const needed = FAMILIES.get(opcode.slice(opcode.lastIndexOf("_") + 1));
  // The generic CPUs name no generation, and stand for the first two.
  const actual = features.includes("fp64") ? features : ["sea-islands"];
  return needed?.some((feature) => actual.includes(feature)) ?? true;
}
