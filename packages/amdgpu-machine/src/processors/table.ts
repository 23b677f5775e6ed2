/** Every amdgcn CPU of LLVM 22, a row each. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import { GFX6_UNIT } from "./compute-unit.ts";
import * as families from "./families.ts";
import type { MachineCode, Processor } from "./processor.ts";
import { RDNA2_FILES } from "./register-files.ts";

const { GFX6, GFX7, GFX8, GFX9, CDNA1, CDNA2, CDNA3, CDNA4, RDNA1, RDNA2, RDNA3, RDNA3_5, RDNA4, GFX1250 } =
  families;

function row(
  name: string,
  elfMachine: number,
  family: families.Family,
  ...differences: Partial<families.Family>[]
): Processor {
  return differences.reduce<Processor>((all, each) => ({ ...all, ...each }), { name, elfMachine, ...family });
}

/** A family, but with more instructions or fewer. */
function withInstructions(family: families.EmittedFamily, instructions: string): families.Family {
  return { ...family, code: { ...family.code, instructions } };
}

const CDNA3_AND_4 = { ...CDNA3, code: { ...CDNA3.code, hazards: CDNA4.code.hazards } };
const SGPR_INIT = { errata: ["sgpr-init-bug"] } as const;
const PADDED_USER_SGPRS = { errata: [...RDNA3.errata, "user-sgpr-init16-bug"] } as const;
const SMALL_FILE = { registerFiles: RDNA2_FILES };

export const PROCESSORS: readonly Processor[] = [
  row("gfx600", 0x20, GFX6),
  row("gfx601", 0x21, GFX6),
  row("gfx602", 0x3a, GFX6),
  row("gfx700", 0x22, GFX7),
  row("gfx701", 0x23, GFX7),
  row("gfx702", 0x24, GFX7),
  row("gfx703", 0x25, GFX7),
  row("gfx704", 0x26, GFX7),
  row("gfx705", 0x3b, GFX7),
  row("gfx801", 0x28, GFX8),
  row("gfx802", 0x29, GFX8, SGPR_INIT),
  row("gfx803", 0x2a, GFX8),
  row("gfx805", 0x3c, GFX8, SGPR_INIT),
  row("gfx810", 0x2b, GFX8, { errata: ["image-gather4-d16-bug", "image-store-d16-bug"] }),

  row("gfx900", 0x2c, GFX9),
  row("gfx902", 0x2d, GFX9),
  row("gfx904", 0x2e, withInstructions(GFX9, "gfx904")),
  row("gfx906", 0x2f, withInstructions(GFX9, "gfx906"), { timing: CDNA1.timing }),
  row("gfx908", 0x30, CDNA1),
  row("gfx909", 0x31, GFX9),
  row("gfx90a", 0x3f, CDNA2),
  row("gfx90c", 0x32, GFX9),
  row("gfx942", 0x4c, CDNA3),
  row("gfx950", 0x4f, CDNA4),
  row("gfx1010", 0x33, RDNA1),
  row("gfx1011", 0x34, withInstructions(RDNA1, "gfx1011")),
  row("gfx1012", 0x35, withInstructions(RDNA1, "gfx1011")),
  row("gfx1013", 0x42, withInstructions(RDNA1, "gfx1013")),
  row("gfx1030", 0x36, RDNA2),
  row("gfx1031", 0x37, RDNA2),
  row("gfx1032", 0x38, RDNA2),
  row("gfx1033", 0x39, RDNA2),
  row("gfx1034", 0x3e, RDNA2),
  row("gfx1035", 0x3d, RDNA2),
  row("gfx1036", 0x45, RDNA2),
  row("gfx1100", 0x41, RDNA3, PADDED_USER_SGPRS),
  row("gfx1101", 0x46, RDNA3),
  row("gfx1102", 0x47, RDNA3, PADDED_USER_SGPRS, SMALL_FILE),
  row("gfx1103", 0x44, RDNA3, SMALL_FILE),
  row("gfx1150", 0x43, RDNA3_5, SMALL_FILE),
  row("gfx1151", 0x4a, RDNA3_5),
  row("gfx1152", 0x55, RDNA3_5, SMALL_FILE),
  row("gfx1153", 0x58, RDNA3_5, SMALL_FILE),
  row("gfx1200", 0x48, RDNA4),
  row("gfx1201", 0x4e, RDNA4),

  // A generic target has only what all its CPUs have, and the errata of any.
  row("gfx9-generic", 0x51, withInstructions(GFX9, "gfx9-generic")),
  row("gfx9-4-generic", 0x5f, withInstructions(CDNA3_AND_4, "gfx9-4-generic"), { errata: CDNA4.errata }),
  row("gfx10-1-generic", 0x52, RDNA1),
  row("gfx10-3-generic", 0x53, RDNA2),
  row("gfx11-generic", 0x54, RDNA3, PADDED_USER_SGPRS, SMALL_FILE),
  row("gfx12-generic", 0x59, RDNA4),

  row("gfx1250", 0x49, GFX1250),
  row("gfx1251", 0x5a, GFX1250),
];

/** Those for which machine code can be written and run. */
export const EMITTED_PROCESSORS = PROCESSORS.filter(
  (processor): processor is Processor & families.EmittedFamily => processor.code !== undefined,
);

/** What llc assumes when no CPU is named. HSA needs flat addressing, so it starts one family later. */
export const DEFAULT_PROCESSOR = row("generic", 0, GFX6);
export const DEFAULT_HSA_PROCESSOR = row("generic-hsa", 0, GFX7, { computeUnit: GFX6_UNIT });

/** The names that the CPUs before gfx900 were sold under. */
const CODE_NAMES: Readonly<Record<string, readonly string[] | undefined>> = {
  gfx600: ["tahiti"],
  gfx601: ["pitcairn", "verde"],
  gfx602: ["hainan", "oland"],
  gfx700: ["kaveri"],
  gfx701: ["hawaii"],
  gfx703: ["kabini", "mullins"],
  gfx704: ["bonaire"],
  gfx801: ["carrizo"],
  gfx802: ["iceland", "tonga"],
  gfx803: ["fiji", "polaris10", "polaris11"],
  gfx805: ["tongapro"],
  gfx810: ["stoney"],
};

export function processorNamed(cpu: string): Processor | undefined {
  return PROCESSORS.find(({ name }) => name === cpu || CODE_NAMES[name]?.includes(cpu));
}

/** What it takes to write a CPU's machine code. Refuses a CPU that is taken only as far as framed MIR. */
export function requireMachineCode(
  { cpu, processor }: { readonly cpu: string; readonly processor: Processor },
  line?: number,
): MachineCode {
  if (processor.code) return processor.code;
  throw unsupported({
    message: `machine code cannot be written for ${cpu === "" ? "the default CPU" : printable(cpu)}, only for gfx900 to gfx1201`,
    location: line ? { line } : undefined,
    hint:
      cpu === ""
        ? "no function names a CPU, so name one with --cpu"
        : "write MIR, with -o framed.mir or -stop-after=prologepilog, then finish with: llc -start-after=prologepilog framed.mir",
  });
}
