/** Text in, verdicts out. */
import { checkModule, type CheckedBackend, type Finding, type ModuleCheck } from "@wavesmith/checker";
import { CompileError, unsupported } from "@wavesmith/diagnostics";
import type { Bitcode, IrInput } from "@wavesmith/llvm-ir";
import { isFramed, parseMir, type Backend, type MachineModule } from "@wavesmith/mir-core";
import { isPartlyAllocated } from "@wavesmith/mir-core/internal";
import { compileInput } from "./bitcode.ts";
import { compilerFor, type BackendOptions } from "./compile.ts";
import { checkCpu, checkSettings, withPlainCpu } from "./cpu.ts";
import { isLlvmIr, llvmIrRefusal, withStatedTarget } from "./input.ts";
import type { CompileOptions, CompileResult, TargetOptions } from "./options.ts";
import { PassChecks } from "./pass-checks.ts";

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
  for (const fn of allocated.functions) checkCpu(backend, fn, options.cpu);
  const original = options.against === undefined ? undefined : readOriginal(options.against, backend, target);
  const compared = checkModule(allocated, { target: backend, original });
  if (compared.verdict !== "proved" || !original) return compared;
  // Finished code agrees with itself, right or wrong, so it must also stand alone.
  const alone = new Set(original.functions.filter(isFramed).map(({ name }) => name));
  const apart = alone.size > 0 ? checkModule(allocated, { target: backend, original, alone }) : compared;
  return apart.verdict === "wrong" ? apart : compared;
}

/** A compilation, with the checker's verdicts on it. */
export interface CheckedResult extends CompileResult {
  /** Its findings cite lines of the result's `text()`. */
  readonly check: ModuleCheck;
  /** The same verdicts, citing lines of the input. Code that the compiler added has its function's line. */
  readonly inputCheck: ModuleCheck;
}

/**
 * Compiles, and checks the result against what register allocation was given. A function that comes
 * already allocated, wholly or partly, cannot vouch for itself, and is checked alone. Where machine code
 * is wanted, the passes that reorder the code on its way there are checked too.
 */
export function compileAndCheck(
  input: IrInput,
  options: CompileOptions & BackendOptions = {},
): CheckedResult {
  return compileInput(input, (text, bitcode) => compileAndCheckText(text, bitcode, options));
}

function compileAndCheckText(
  text: string,
  bitcode: Bitcode | undefined,
  options: CompileOptions & BackendOptions,
): CheckedResult {
  const backend = checkedBackend(text, options);
  const passChecks = new PassChecks(backend.pipeline);
  const result = compilerFor(text, options).compile(bitcode ?? text, {
    ...options,
    afterPass(event) {
      passChecks.judge(event);
      options.afterPass?.(event);
    },
  });
  if (backend.emitter && (options.isForMachineCode ?? options.passes === undefined)) tryToFinish(result);
  const { check, inputCheck } = checkAllocation(text, options, backend, result);
  return {
    ...result,
    check: passChecks.addTo(check, () => 0),
    inputCheck: passChecks.addTo(inputCheck, (fn) => fn.line),
  };
}

/** Runs the late passes, so that their checks count. A refusal comes again when machine code is asked for. */
function tryToFinish(result: CompileResult): void {
  try {
    result.finalModule();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
}

function checkAllocation(
  text: string,
  options: CompileOptions,
  backend: CheckedBackend,
  result: CompileResult,
): Pick<CheckedResult, "check" | "inputCheck"> {
  const given = isLlvmIr(text, options.language) ? [] : result.input.functions;
  const alone = new Set(given.filter((fn) => isPartlyAllocated(fn, backend)).map(({ name }) => name));
  const against = { target: backend, original: result.unallocated, alone };
  const found = checkModule(result.module, against);
  // Only a finding needs lines, so only then is the result printed and read back.
  if (found.verdict === "proved") return { check: found, inputCheck: found };
  const { functions } = result.module;
  const triple = functions.at(0)?.target.triple;
  const printed = checkModule(
    read(result.text(), backend, { ...withStatedTarget(text, options), triple }),
    against,
  );
  return {
    check:
      printed.verdict === found.verdict
        ? printed
        : mapFindings(found, (each) => ({ ...each, line: 0, writtenBy: undefined })),
    inputCheck: mapFindings(found, (each, index) => ({
      ...each,
      line: each.line || (functions.at(index)?.line ?? 0),
    })),
  };
}

function mapFindings(
  { verdict, functions }: ModuleCheck,
  change: (finding: Finding, functionIndex: number) => Finding,
): ModuleCheck {
  return {
    verdict,
    functions: functions.map((fn, index) => ({
      ...fn,
      findings: fn.findings.map((each) => change(each, index)),
    })),
  };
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
function read(text: string, backend: Backend, options: TargetOptions): MachineModule {
  if (isLlvmIr(text)) throw llvmIrRefusal(text, "only MIR can be checked", "compile it with --check");
  const module = parseMir(text, { dialect: backend.dialect, ...withPlainCpu(backend, options) });
  checkSettings(backend, module, options.cpu);
  return module;
}

function readOriginal(text: string, backend: Backend, options: TargetOptions): MachineModule {
  try {
    return read(text, backend, options);
  } catch (error) {
    throw error instanceof CompileError ? new OriginalError(error.kind, error.diagnostics) : error;
  }
}
