/** Libraries hold functions for each size of wave, and choose among them at run time. */
import { isEntryPoint, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";

const NARROW_WAVE = 32;
const WAVE_FEATURE = /[-+]wavefrontsize32\b/g;

/**
 * The functions that ask for waves of 32 on a CPU that has none. They are left out, and a call of one traps.
 * `cpuOf` gives a function's target without its own features.
 */
export function functionsForOtherWaves(
  { functions }: ParsedModule,
  cpuOf: (fn: ParsedFunction) => AmdgpuTarget | undefined,
): Set<string> {
  const isLeftOut = (fn: ParsedFunction): boolean =>
    fn.attributes["target-features"]?.match(WAVE_FEATURE)?.at(-1)?.startsWith("+") === true &&
    !fn.isDeclaration &&
    !fn.isAddressTaken &&
    !isEntryPoint({ ir: fn }) &&
    cpuOf(fn)?.processor.computeUnit.waveSizes.includes(NARROW_WAVE) === false;
  return new Set([...functions.values()].filter(isLeftOut).map(({ name }) => name));
}
