/** LLVM has several opcodes for one instruction where its operands or its encoding changed between CPUs. */
import { perTargetAndKey, type AmdgpuOpcode, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";

/** The newest first. 16-bit values always have a whole VGPR here, which is what `fake16` means. */
const SUFFIXES = [
  "_gfx9_fake16_e64",
  "_fake16_e64",
  "_gfx9_e64",
  "_pseudo_e64",
  "_e64",
  "_opsel_e64",
  "_gfx9",
  "",
];

/** How the opcodes of loads and stores spell a number of bytes. */
export const SIZE_NAMES: Readonly<Record<number, string | undefined>> = {
  1: "BYTE",
  2: "SHORT",
  4: "DWORD",
  8: "DWORDX2",
  12: "DWORDX3",
  16: "DWORDX4",
};

/** This CPU's opcode for an instruction such as `V_ADD_F16`, in its long form. `A|B` takes the first that it has. */
export const findOpcode = perTargetAndKey(search);

function search(target: AmdgpuTarget, names: string): AmdgpuOpcode | undefined {
  for (const name of names.split("|")) {
    for (const suffix of name.startsWith("V_") || name.startsWith("DS_") ? SUFFIXES : [""]) {
      const opcode = target.opcode(name + suffix);
      if (opcode && target.supports(opcode)) return opcode;
    }
  }
  return undefined;
}

export function readsMode({ implicitUses }: AmdgpuOpcode): boolean {
  return implicitUses.some(({ name }) => name === "mode");
}

/** The operand of `S_TRAP`. */
export const Trap = { Abort: 2, Debug: 3 } as const;

/** The bits of a source's modifiers. */
export const Modifier = {
  Negate: 1,
  Absolute: 2,
  /** In a packed instruction, in place of `Absolute`. */
  NegateHigh: 2,
  /** The low result reads the high element. */
  LowFromHigh: 4,
  /** The high result reads the high element. */
  HighFromHigh: 8,
} as const;

/** In other than packed instructions, these pick a half or a byte. That of the result is among the first source's. */
export const OP_SEL = Modifier.LowFromHigh;
export const RESULT_OP_SEL = Modifier.HighFromHigh;

/** The modifiers of a packed integer source: each half from its own, and for `SIGNED` taken as signed. */
export const UNSIGNED = Modifier.HighFromHigh;
export const SIGNED = UNSIGNED | Modifier.Negate;

/** For messages. */
export function cpuName({ cpu }: AmdgpuTarget): string {
  return cpu || "the default CPU";
}
