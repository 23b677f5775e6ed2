/** The steps into which clang's driver breaks a command, as `-###` lists them. */
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { splitWords } from "./words.ts";
import type { Step } from "./workshop.ts";

export interface Listing {
  /** Whether it is clang's at all. */
  readonly isFromClang: boolean;
  readonly steps: readonly Step[];
  readonly hasErrors: boolean;
  /** Whether the driver, or a wrapper of it, has said something that a real run would say too. */
  readonly saysMore: boolean;
}

/** A step's line has every word in quotes, and a word may hold a line break. */
const STEP_LINE = /^(?: "[^"\\]*(?:\\[^][^"\\]*)*")+$/gm;
const BANNER_LINE =
  /^(.*clang version .*|(Target|Thread model|InstalledDir|Build config|.*onfiguration file.*): .*| \(in-process\))$/gm;

export function readListing(text: string): Listing {
  const rest = text.replace(STEP_LINE, "");
  return {
    isFromClang: /^InstalledDir: /m.test(rest),
    steps: Array.from(text.matchAll(STEP_LINE), ([line]) => splitWords(line)),
    hasErrors: /^\S+: (fatal )?error: /m.test(stripVTControlCharacters(rest)),
    saysMore: rest.replace(BANNER_LINE, "").trim() !== "",
  };
}

/** The word after each use of a flag. */
export function valuesAfter(step: Step, flag: string): string[] {
  return step.filter((_, at) => step[at - 1] === flag);
}

/** The rest of each word that starts in this way. */
export function valuesWithin(step: Step, prefix: string): string[] {
  return step.filter((word) => word.startsWith(prefix)).map((word) => word.slice(prefix.length));
}

export function replaceValue(step: Step, flag: string, value: string): Step {
  return step.map((word, at) => (step[at - 1] === flag ? value : word));
}

export function isCompile(step: Step): boolean {
  return step[1] === "-cc1";
}

export function tripleOf(step: Step): string {
  return valuesAfter(step, "-triple").at(-1) ?? "";
}

export function isDeviceCompile(step: Step): boolean {
  return isCompile(step) && tripleOf(step).startsWith("amdgcn");
}

/** The flag that makes a compile run LLVM's back end. */
export function generatingFlag(step: Step): string | undefined {
  return step.find((word) => word === "-emit-obj" || word === "-S");
}

export function isDeviceGeneration(step: Step): boolean {
  return isDeviceCompile(step) && generatingFlag(step) !== undefined;
}

export function isDeviceLink(step: Step): boolean {
  return (
    /^(ld\.)?lld(-\d+)?$/.test(basename(step[0])) &&
    step.some((word) => word === "elf64_amdgpu" || word.startsWith("-plugin-opt=mcpu=gfx"))
  );
}

/** The new offload driver's link, which starts the device's linker by itself. */
export function isLinkerWrapper(step: Step): boolean {
  return basename(step[0]).startsWith("clang-linker-wrapper");
}

/** The files that the steps are run for: those that one writes and no later one names. */
export function resultsOf(steps: readonly Step[]): string[] {
  const results = new Set<string>();
  for (const step of steps) {
    // As in `FILE`, `-input=FILE` and `--image=file=FILE,arch=CPU`.
    for (const word of step)
      for (const piece of [word, word.replace(/^.*?=/, ""), ...word.split(/[=,]/)]) results.delete(piece);
    for (const output of [...valuesAfter(step, "-o"), ...valuesWithin(step, "-output=")]) results.add(output);
  }
  results.delete("-");
  return [...results];
}
