/** What a code object says of the machine and the runtime that it is for. */
import {
  amdgpu,
  codeObjectVersion,
  genericVersion,
  requireMachineCode,
  TARGET_ID_FEATURES,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type CodeObjectVersion,
} from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { ParsedModule } from "@wavesmith/llvm-ir";

export interface Identity {
  /** Such as `amdgcn-amd-amdhsa--gfx942:xnack-`. */
  readonly targetId: string;
  /** Of the code object's format. */
  readonly version: CodeObjectVersion;
  readonly elfFlags: number;
}

/** Where the fields of the ELF flags start. */
const SHIFTS = { xnack: 8, sramecc: 10, genericVersion: 24 } as const;
const FIRST_GENERIC_VERSION = 6;
const Setting = { Unsupported: 0, Any: 1, Off: 2, On: 3 } as const;

export function identify(
  ir: ParsedModule,
  target: AmdgpuTarget,
  functions: readonly AmdgpuFunction[],
): Identity {
  const line = functions.at(0)?.line;
  requireMachineCode(target, line);
  let elfFlags = target.processor.elfMachine;
  requireHsa(target, line);
  for (const fn of functions) if (fn.target.cpu !== target.cpu) throw disagreement(fn, "CPU");
  let targetId = `${fullTriple(target)}-${target.cpu}`;
  for (const feature of TARGET_ID_FEATURES) {
    const setting = sharedSetting(feature, target, functions);
    elfFlags |= setting << SHIFTS[feature];
    if (setting >= Setting.Off) targetId += `:${feature}${setting === Setting.On ? "+" : "-"}`;
  }
  const version = codeObjectVersion(ir);
  const generic = genericVersion(target.processor);
  if (generic !== undefined && version < FIRST_GENERIC_VERSION) {
    throw unsupported({
      message: `${target.cpu} needs code object version ${FIRST_GENERIC_VERSION}, and the module asks for ${version}`,
      location: line ? { line } : undefined,
      hint: `give clang -mcode-object-version=${FIRST_GENERIC_VERSION}, or name a single CPU`,
    });
  }
  return { targetId, version, elfFlags: elfFlags | ((generic ?? 0) << SHIFTS.genericVersion) };
}

/** With all four of its fields, as in `amdgcn-amd-amdhsa-`. */
function fullTriple({ triple, os }: AmdgpuTarget): string {
  const [architecture, ...rest] = triple.split("-");
  const system = rest.findIndex((part) => part.startsWith(os));
  const vendor = system > 0 && rest[0] !== "" ? rest[0] : "unknown";
  return [architecture, vendor, rest[system], rest.at(system + 1) ?? ""].join("-");
}

function requireHsa({ os, triple }: AmdgpuTarget, line: number | undefined): void {
  if (os === "amdhsa") return;
  throw unsupported({
    message: `machine code is written for the HSA runtime only, not for the triple '${printable(triple)}'`,
    location: line ? { line } : undefined,
    hint: "use the triple amdgcn-amd-amdhsa, or write MIR and finish it with llc",
  });
}

/** Code that runs either way goes along with code that does not. */
function sharedSetting(feature: string, target: AmdgpuTarget, functions: readonly AmdgpuFunction[]): number {
  if (!target.has(`${feature}-support`)) return Setting.Unsupported;
  let shared = target.requested(feature);
  for (const fn of functions) {
    const own = amdgpu(fn).requested(feature);
    shared ??= own;
    if (own !== undefined && own !== shared) throw disagreement(fn, `setting of ${feature}`);
  }
  if (shared === undefined) return Setting.Any;
  return shared ? Setting.On : Setting.Off;
}

function disagreement({ name, line }: AmdgpuFunction, what: string): Error {
  return unsupported({
    message: `'${printable(name)}' has another ${what} than the functions before it`,
    location: { line },
    hint: "a code object has one for all its functions",
  });
}
