/** The OpenCL set: real OpenCL programs, and where Debian 12 keeps their sources. */
import list from "./opencl-programs.json" with { type: "json" };

export interface Program {
  /** Its first word is its group. */
  readonly name: string;
  readonly package: string;
  /** A folder in the package, which is also the include path. */
  readonly dir: string;
  /** OpenCL files that make one unit, or one bitcode library. `FILE#TEXT` is a binary's first C string with TEXT in it. */
  readonly sources: readonly string[];
  /** For clang. */
  readonly flags?: readonly string[];
  /** Text to delete from the sources, as the host program would. */
  readonly drop?: string;
  /** By default `O2`. */
  readonly opt?: string;
  /** A regular expression for the functions to export. By default, the kernels. */
  readonly keep?: string;
  /** Put on every function. */
  readonly attributes?: Readonly<Record<string, string | undefined>>;
  readonly skipCpus?: readonly string[];
}

const ORIGINS: Readonly<Record<string, Partial<Program>>> = list.origins;

/** An entry takes what it does not say from its origin, and adds its flags to the origin's. */
export const PROGRAMS = list.programs.map(({ origin, ...entry }) => {
  const flags = [...(ORIGINS[origin].flags ?? []), ...(entry.flags ?? [])];
  return { ...ORIGINS[origin], ...entry, flags } as Program;
});
