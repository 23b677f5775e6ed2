/** What is put to the test. Each is compared with llc. */
import { compile, compileAndCheck } from "@wavesmith/compiler";
import { targetOf } from "../kernels/gpus.ts";
import { cpuFlag, cpuNamedIn, linkWithLld, llcObject, llcScheduledMir } from "../testing/code-objects.ts";
import { describeError } from "../testing/describe-error.ts";
import { runLlvm } from "../testing/llvm.ts";
import { withValuesChosen } from "./defined.ts";
import { Declined, type Build } from "./outcome.ts";

export interface Subject {
  readonly summary: string;
  readonly build: Build;
  /** If so, it is only compared with llc's code for another CPU, and gets no benefit of the doubt. */
  readonly isLlc?: boolean;
}

function askLlc<Result>(ir: string, ask: (ir: string) => Result): Result {
  try {
    const text = withValuesChosen(ir);
    // Without flat scratch, llc 22's callers put `inreg` arguments in s0 and on, and its callees look in s16 and on.
    const { usesFlatScratch } = targetOf(cpuNamedIn(ir));
    return ask(usesFlatScratch ? text : text.replaceAll(" inreg", ""));
  } catch (error) {
    throw new Declined(describeError(error));
  }
}

/** llc 22 never finishes some programs. A batch takes it about a second. */
const LLC_TIME_LIMIT_MS = 15_000;

export function byLlc(level: "-O0" | "-O2"): Build {
  return (ir) => linkWithLld(askLlc(ir, (text) => llcObject(text, [level], LLC_TIME_LIMIT_MS)));
}

function fromLlcsMir(ir: string): Uint8Array {
  try {
    return compile(askLlc(ir, llcScheduledMir)).codeObject();
  } catch (error) {
    // llc sometimes selects code that cannot be finished, and then fails on it too.
    askLlc(ir, llcObject);
    throw error;
  }
}

function proved(text: string): Uint8Array {
  const result = compileAndCheck(text);
  if (result.check.verdict === "proved") return result.codeObject();
  const doubted = result.check.functions.find(({ verdict }) => verdict !== "proved");
  throw new Error(`the checker says "${result.check.verdict}": ${JSON.stringify(doubted)}`);
}

function verified(ir: string): Uint8Array {
  for (const passes of [{ stopAfter: "finalize-isel" }, { stopBefore: "greedy" }]) {
    const flags = [cpuFlag(ir), "-x", "mir", "-run-pass=none", "-verify-machineinstrs", "-filetype=null"];
    runLlvm("llc", flags, compile(ir, { passes }).text());
  }
  return proved(ir);
}

export const SUBJECTS = {
  ir: { summary: "Wavesmith, from IR", build: (ir) => compile(ir).codeObject() },
  verified: {
    summary: "the same, with llc's verifier on the selected MIR and the checker after it",
    build: verified,
  },
  mir: {
    summary: "llc to before greedy, then Wavesmith",
    build: fromLlcsMir,
  },
  llc: { summary: "llc, which tests the generator and the emulator", build: byLlc("-O2"), isLlc: true },
} satisfies Record<string, Subject>;
