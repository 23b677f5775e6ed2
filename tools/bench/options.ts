import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { SETS, type ProgramSet } from "./corpus/sets.ts";
import { CPU_NAMES } from "./cpus.ts";
import { Failure } from "./process.ts";
import { STAGES, type Stage } from "./results.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const SECTIONS = [
  "corpus",
  "code",
  "time",
  "builds",
  "launcher",
  "batch",
  "startup",
  "growth",
  "show",
  "report",
] as const;
export type Section = (typeof SECTIONS)[number];

export const USAGE = `Usage: npm run bench -- [SECTION...] [OPTION...]

Sections (default: all). Each measurement is kept, and replaces only the last one of the same thing.
  corpus   Build the corpus. The sections that need it do so anyway.
  code     The code of both compilers. Untimed, so the machine may be busy.
  time     Time and memory of both, one process a file and no server
  builds   One file after another: alone, in a build, with a running server, and over --stdio
  launcher Whole compiles of the HIP programs, by clang alone and under wavesmith cc
  batch    All modules in one process, with --jobs 1 and with more
  startup  A function of one instruction, beside an empty Node program
  growth   Ten times the instructions, blocks and functions
  show     Print the tables of all that is kept
  report   Write them to docs/benchmarks.md, and the chart beside it

Options:
  --only REGEXP    Only the modules (CPU/NAME) and shapes of growth that match
  --skip REGEXP    None that match
  --set SET        ${SETS.map(({ name }) => name).join(", ")}; may be repeated (default: all)
  --cpu CPU        May be repeated (default: each set's own)
  --stage STAGE    ${STAGES.join(" or ")} (default: both)
  --jobs N         Threads for code, and for the second run of batch (default: one for each core)
  --scale FACTOR   Multiplies the sizes of growth
  --resume         Skip what this build has already given
  --fresh          Forget all measurements first
  --folder DIR     Where everything is kept (default: .bench)
  --corpus DIR     A corpus that is built, as CPU/NAME.ll
  --cache DIR      Where llc's untimed outputs are kept
  --wavesmith FILE The bundled command (default: dist/wavesmith.js)
  --docs DIR       Where the report goes (default: docs)`;

export interface Options {
  readonly help: boolean;
  readonly sections: readonly Section[];
  /** With the CPUs that were asked for in place of their own. */
  readonly sets: readonly ProgramSet[];
  readonly stages: readonly Stage[];
  readonly jobs: number;
  readonly scale: number;
  readonly resume: boolean;
  readonly fresh: boolean;
  readonly folder: string;
  readonly corpus: string | undefined;
  readonly cache: string | undefined;
  readonly wavesmith: string;
  readonly docs: string;
  readonly isWanted: (name: string) => boolean;
}

export function readOptions(args: string[]): Options {
  const text = { type: "string" } as const;
  const list = { type: "string", multiple: true } as const;
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...{ only: text, skip: text, set: list, cpu: list, stage: list, jobs: text, scale: text },
      ...{ folder: text, corpus: text, cache: text, wavesmith: text, docs: text },
      ...{ resume: flag, fresh: flag, help: flag },
    },
  });
  const only = new RegExp(values.only ?? "");
  const skip = values.skip === undefined ? undefined : new RegExp(values.skip);
  const names = chosen(
    values.set ?? [],
    SETS.map(({ name }) => name),
  );
  const cpus = values.cpu && chosen(values.cpu, CPU_NAMES);
  return {
    help: values.help ?? false,
    sections: chosen(positionals, SECTIONS),
    sets: SETS.filter(({ name }) => names.includes(name)).map((set) =>
      cpus ? { ...set, cpus, timedCpus: cpus } : set,
    ),
    stages: chosen(values.stage ?? [], STAGES),
    jobs: Math.ceil(positive("jobs", values.jobs ?? availableParallelism())),
    scale: positive("scale", values.scale ?? 1),
    resume: values.resume ?? false,
    fresh: values.fresh ?? false,
    folder: resolve(values.folder ?? join(ROOT, ".bench")),
    corpus: values.corpus,
    cache: values.cache,
    wavesmith: values.wavesmith ?? join(ROOT, "dist/wavesmith.js"),
    docs: values.docs ?? join(ROOT, "docs"),
    isWanted: (name) => only.test(name) && !skip?.test(name),
  };
}

/** The known words that are given, in their own order. All of them, if none is. */
function chosen<Word extends string>(given: readonly string[], known: readonly Word[]): Word[] {
  const unknown = given.find((word) => !known.some((each) => each === word));
  if (unknown !== undefined) throw new Failure(`'${unknown}' is none of ${known.join(", ")}`);
  return known.filter((word) => given.length === 0 || given.includes(word));
}

function positive(name: string, value: string | number): number {
  if (Number(value) > 0) return Number(value);
  throw new Failure(`--${name} takes a positive number, not '${value}'`);
}
