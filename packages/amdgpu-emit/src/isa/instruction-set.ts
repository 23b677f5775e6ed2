import type { AmdgpuTarget } from "@wavesmith/amdgpu-target/internal";
import { unsupported } from "@wavesmith/diagnostics";
import type { InstructionSet } from "./model.ts";

/** The instructions of a CPU. Refuses a CPU that has no encoding tables. */
export function instructionSet({ cpu }: Pick<AmdgpuTarget, "cpu" | "waveSize">): InstructionSet {
  throw unsupported({ message: `there are no instruction encodings for ${cpu}` });
}
