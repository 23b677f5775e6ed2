/** The ways from OpenCL to a code object. */
import { compile } from "@wavesmith/compiler";
import { linkWithLld, llcObject } from "../testing/code-objects.ts";
import { withSmallestBudgets } from "./budget.ts";
import type { Gpu } from "./gpus.ts";
import type { Suite } from "./kernel.ts";
import { calleesIr, callersIr, CALLING_SUITE, programIr, scheduledMir, type Level } from "./source.ts";
import { select, SUITES } from "./suites.ts";

/** Is shown each text that Wavesmith or llc is given, with the end of a file name for it. */
export type Watcher = (extension: string, text: string) => string;

export interface Route {
  readonly summary: string;
  /** The kernels that it is meant for. */
  readonly suites: readonly Suite[];
  build(suites: readonly Suite[], gpu: Gpu, watch: Watcher): Uint8Array;
}

function byLlc(level: Level): Route {
  return {
    summary: `clang ${level}, llc and ld.lld, which tests the emulator`,
    suites: SUITES,
    build: (suites, gpu, watch) => linkWithLld(llcObject(watch("ll", programIr(suites, gpu, level)))),
  };
}

function fromIr(level: Level): Route {
  return {
    summary: `clang ${level}, then Wavesmith`,
    suites: SUITES,
    build: (suites, gpu, watch) => compile(watch("ll", programIr(suites, gpu, level))).codeObject(),
  };
}

type Builder = (ir: string) => Uint8Array;
const ourObject: Builder = (ir) => compile(ir).object();

function mixed(summary: string, callers: Builder, callees: Builder): Route {
  return {
    summary,
    suites: select([CALLING_SUITE]),
    build: (suites, gpu, watch) =>
      linkWithLld(
        callers(watch("callers.ll", callersIr(suites, gpu))),
        callees(watch("callees.ll", calleesIr(gpu))),
      ),
  };
}

export const ROUTES = {
  llc: byLlc("-O2"),
  "llc-O0": byLlc("-O0"),
  mir: {
    summary: "llc to before greedy, then Wavesmith",
    suites: SUITES,
    build: (suites, gpu, watch) =>
      compile(watch("mir", scheduledMir(programIr(suites, gpu, "-O2")))).codeObject(),
  },
  tight: {
    summary: "as mir, with each function under the smallest register budget that fits",
    suites: SUITES,
    build(suites, gpu, watch) {
      const mir = withSmallestBudgets(scheduledMir(programIr(suites, gpu, "-O2")));
      return compile(watch("mir", mir)).codeObject();
    },
  },
  ir: fromIr("-O2"),
  "ir-O0": fromIr("-O0"),
  "our-callers": mixed("kernels by Wavesmith, their callees by llc", ourObject, llcObject),
  "our-callees": mixed("kernels by llc, their callees by Wavesmith", llcObject, ourObject),
  "llc-apart": mixed("kernels and callees by llc, as two objects", llcObject, llcObject),
} satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;
