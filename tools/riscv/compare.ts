/** Whether a C program does the same when Wavesmith allocates its registers and lowers its frames. */
import { compileAndCheck } from "@wavesmith/compiler";
import { readdirSync, readFileSync } from "node:fs";
import { inFolder } from "../testing/folders.ts";
import { csmith, emitIr, emitMir, link, run, type Run } from "./toolchain.ts";

const PROGRAMS = new URL("programs/", import.meta.url);
/** The features of each build: with all registers, and with eight a bank. */
const BUDGETS = ["-eight-registers", "+eight-registers"];
const REFERENCE_SECONDS = 1;
const OUR_SECONDS = 10;
/** Csmith's programs take these in turn. With more optimisation than that, little of them is left. */
const CSMITH_FLAGS = [
  ["-O1"],
  ["-O2", "-fno-inline"],
  ["-O2"],
  ["-O1", "-fno-inline", "-fno-omit-frame-pointer"],
];

export interface Comparison {
  /** What llc's build did. */
  readonly expected: Run;
  /** Empty if each of our builds is proved, and does the same. */
  readonly faults: readonly string[];
  readonly functions: number;
  /** The stores of spill and save code, with all registers and with eight. */
  readonly spills: readonly number[];
}

export function ownPrograms(): string[] {
  return readdirSync(PROGRAMS).sort();
}

/** A first line such as `// flags: -g` adds to clang's flags. */
export function compareOwn(name: string): Comparison {
  const source = readFileSync(new URL(name, PROGRAMS), "utf8");
  const flags = /^\/\/ flags: (.*)/.exec(source)?.[1].split(" ") ?? [];
  const result = inFolder((folder) => compare(emitIr(source, ["-O2", ...flags]), folder));
  if (!result) throw new Error(`llc's build of ${name} does not finish`);
  return result;
}

/** `undefined` if llc's build does not finish, as some of Csmith's programs never do. */
export function compareCsmith(seed: number): Comparison | undefined {
  const flags = ["-I/usr/include/csmith", ...CSMITH_FLAGS[seed % CSMITH_FLAGS.length]];
  return inFolder((folder) => compare(emitIr(csmith(seed, folder), flags), folder));
}

function compare(ir: string, folder: string): Comparison | undefined {
  const expected = run(link("ir", ir, folder), REFERENCE_SECONDS);
  if (typeof expected.status === "string") return undefined;
  if (expected.status !== 0 || expected.output === "")
    throw new Error("llc's build fails, or prints nothing");
  const mir = emitMir(ir);
  const faults: string[] = [];
  const builds = BUDGETS.map((features) => {
    const result = compileAndCheck(mir, { features, verifyEach: true });
    for (const { name, verdict, findings } of result.check.functions)
      if (verdict !== "proved") faults.push(`${features}: ${name} is ${verdict}: ${findings[0].message}`);
    const { status, output } = run(link("mir", result.text(), folder), OUR_SECONDS);
    if (status !== 0) faults.push(`${features}: ends with ${String(status)}`);
    else if (output !== expected.output) faults.push(`${features}: prints something else`);
    return result.reports();
  });
  const spills = builds.map((reports) => reports.reduce((sum, each) => sum + each.spills.stack, 0));
  return { expected, faults, functions: builds[0].length, spills };
}
