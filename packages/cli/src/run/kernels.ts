/** Finds the kernel that the user names, among those of all translation units. */
import type { CodeObject, Kernel } from "@wavesmith/amdgpu-emulator";
import { CompileError, didYouMean, invalid, matchesSymbol, readableNames } from "@wavesmith/diagnostics";
import type { Units } from "./device-code.ts";
import { describeArguments, signatureOf } from "./signature.ts";

export interface Found {
  readonly code: CodeObject;
  readonly kernel: Kernel;
  /** Tells apart the `static` kernels of one name: `#1`, `#2` and so on. */
  readonly suffix: string;
}

/** The kernel that calls constructors. The runtime launches it when it loads a code object. */
export const INITIALIZER = "amdgcn.device.init";
const FINALIZER = "amdgcn.device.fini";
/** A mangled name that is `static` or in an unnamed namespace, or has a part that is. */
const LOCAL = /^_Z.*(L\d|_GLOBAL__N_)/;
const MOST_LISTED_CHARACTERS = 1800;

export function findKernel(units: Units, wanted: string | undefined): Found {
  const all = kernelsOf(units.filter((unit): unit is CodeObject => !(unit instanceof CompileError)));
  const matching = wanted === undefined ? [] : named(all, wanted);
  if (matching.length === 1) return matching[0];
  if (matching.length > 1 && wanted !== undefined)
    throw invalid({
      message: `several kernels are named '${wanted}'`,
      hint: `name one of: ${list(namesOf(matching))}`,
    });
  const failure = units.find((unit) => unit instanceof CompileError);
  if (failure) throw failure;
  const offered = all.filter(({ kernel }) => kernel.name !== INITIALIZER && kernel.name !== FINALIZER);
  if (offered.length === 0) throw invalid({ message: "the file holds no kernel" });
  const names = namesOf(offered);
  const choices =
    offered.length === 1
      ? describeArguments(signatureOf(offered[0].kernel))
      : `the kernels are: ${list(names)}`;
  if (wanted === undefined) throw invalid({ message: "no kernel was named", hint: choices });
  const hint = [didYouMean(wanted, names), choices].filter(Boolean).join(" ");
  throw invalid({ message: `there is no kernel '${wanted}'`, hint });
}

/** Each unit that uses a template has a copy of it. C++ says that they are alike, so the first stands for all. */
function kernelsOf(codes: readonly CodeObject[]): Found[] {
  const byName = new Map<string, Omit<Found, "suffix">[]>();
  for (const code of codes) {
    for (const kernel of code.kernels) {
      const namesakes = byName.get(kernel.name);
      if (!namesakes) byName.set(kernel.name, [{ code, kernel }]);
      else if (LOCAL.test(kernel.name)) namesakes.push({ code, kernel });
    }
  }
  return [...byName.values()].flatMap((namesakes) =>
    namesakes.map((each, index) => ({ ...each, suffix: namesakes.length > 1 ? `#${index + 1}` : "" })),
  );
}

function named(all: readonly Found[], wanted: string): Found[] {
  const symbol = all.find(({ kernel, suffix }) => kernel.name + suffix === wanted);
  if (symbol) return [symbol];
  // The star of `f(float*)` is also a wildcard, which `f(float const*)` matches.
  const matching = all.filter((each) => isNamed(each, wanted));
  const dense = (name: string): string => name.replaceAll(" ", "");
  const literal = namesOf(matching).map(dense).indexOf(dense(wanted));
  return literal < 0 ? matching : [matching[literal]];
}

function isNamed({ kernel, suffix }: Found, wanted: string): boolean {
  const name = wanted.endsWith(suffix) ? wanted.slice(0, wanted.length - suffix.length) : wanted;
  return matchesSymbol(kernel.name, name);
}

function namesOf(kernels: readonly Found[]): string[] {
  const readable = readableNames(kernels.map(({ kernel }) => kernel.name));
  return kernels.map(({ kernel, suffix }) => (readable.get(kernel.name) ?? kernel.name) + suffix);
}

/** A message has room for only so many. */
function list(names: readonly string[]): string {
  let length = 0;
  const shown = names
    .map((name) => (/^[\w.:]+$/.test(name) ? name : `'${name}'`))
    .filter((name, index) => (length += name.length + 1) <= MOST_LISTED_CHARACTERS || index === 0);
  const rest = names.length - shown.length;
  return shown.join(" ") + (rest > 0 ? `, and ${rest} more; a name with * lists those that match` : "");
}
