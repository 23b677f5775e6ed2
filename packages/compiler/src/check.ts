/** Text in, verdicts out. */
import { checkModule, type CheckedBackend, type ModuleCheck } from "@wavesmith/checker";
import { CompileError, unsupported } from "@wavesmith/diagnostics";
import { parseMir, type Backend, type MachineModule } from "@wavesmith/mir-core";
import { compilerFor, type BackendOptions } from "./compile.ts";
import { checkCpu } from "./compiler.ts";
import { isLlvmIr, llvmIrRefusal, withStatedTarget } from "./input.ts";
import type { CompileOptions, CompileResult, TargetOptions } from "./options.ts";

/** What to check allocated code against, and for which target. */
export interface CheckOptions extends TargetOptions, BackendOptions {
  /** The MIR that it was made from. Without it, only what needs no original is checked. */
  readonly against?: string;
}

/** An error whose lines are those of the text given as `against`. */
export class OriginalError extends CompileError {}

/**
 * Checks MIR whose registers are allocated and whose frames are lowered. Wrong code gives a verdict;
 * text that cannot be read throws a `CompileError`.
 */
export function check(text: string, options: CheckOptions = {}): ModuleCheck {
  const backend = checkedBackend(text, options);
  const target = withStatedTarget(options.against ?? "", withStatedTarget(text, options));
  const allocated = read(text, backend, target);
  for (const fn of allocated.functions) checkCpu(fn, options.cpu);
  const original = options.against === undefined ? undefined : readOriginal(options.against, backend, target);
  return checkModule(allocated, { target: backend, original });
}

/** Compiles, and checks the result against the input. The findings' lines are those of the result's `text()`. */
export function compileAndCheck(
  text: string,
  options: CompileOptions & BackendOptions = {},
): CompileResult & { readonly check: ModuleCheck } {
  const backend = checkedBackend(text, options);
  const result = compilerFor(text, options).compile(text, options);
  const against = { target: backend, original: result.unallocated };
  const verdict = checkModule(result.module, against);
  // Only a finding needs lines, so only then is the result printed and read back.
  if (verdict.verdict === "proved") return { ...result, check: verdict };
  const triple = result.module.functions.at(0)?.target.triple;
  const printed = checkModule(
    read(result.text(), backend, { ...withStatedTarget(text, options), triple }),
    against,
  );
  return { ...result, check: printed.verdict === verdict.verdict ? printed : verdict };
}

function checkedBackend(text: string, options: BackendOptions): CheckedBackend {
  const { backend } = compilerFor(text, options);
  if (isChecked(backend)) return backend;
  throw unsupported({
    message: `the ${backend.architectures[0]} target does not describe itself to the checker`,
  });
}

function isChecked(backend: Backend): backend is CheckedBackend {
  return "checkModel" in backend;
}

/** The verifier is left out: it would refuse some wrong code before the checker could explain it. */
function read(text: string, { dialect }: Backend, { triple, cpu, features }: TargetOptions): MachineModule {
  if (isLlvmIr(text)) throw llvmIrRefusal(text, "only MIR can be checked", "compile it with --check");
  return parseMir(text, { dialect, triple, cpu, features });
}

function readOriginal(text: string, backend: Backend, options: TargetOptions): MachineModule {
  try {
    return read(text, backend, options);
  } catch (error) {
    throw error instanceof CompileError ? new OriginalError(error.kind, error.diagnostics) : error;
  }
}
