/** The version of the code object's format, which also decides where hidden arguments lie. */
import { unsupported } from "@wavesmith/diagnostics";
import type { ParsedModule } from "@wavesmith/llvm-ir";

const VERSIONS = [4, 5, 6] as const;
const DEFAULT_VERSION = 6;
/** The module flag holds the version times this. */
const VERSION_SCALE = 100;

export type CodeObjectVersion = (typeof VERSIONS)[number];

export function codeObjectVersion({ flags }: ParsedModule): CodeObjectVersion {
  // Before LLVM 19 the flag had the second name.
  const flag = flags.get("amdhsa_code_object_version") ?? flags.get("amdgpu_code_object_version");
  const asked = flag?.kind === "number" ? Number(flag.bits) / VERSION_SCALE : DEFAULT_VERSION;
  const version = VERSIONS.find((each) => each === asked);
  if (version !== undefined) return version;
  throw unsupported({
    message: `the module asks for code object version ${asked}; the versions are ${VERSIONS.join(", ")}`,
    hint: `give clang -mcode-object-version=${DEFAULT_VERSION}`,
  });
}
