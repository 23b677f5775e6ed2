/** What is put to the test. Each is compared with llc. */
import { compile, compileAndCheck } from "@wavesmith/compiler";
import { cpuFlag, linkWithLld, llcObject, llcScheduledMir } from "../testing/code-objects.ts";
import { runLlvm } from "../testing/llvm.ts";
import type { Build } from "./outcome.ts";

export interface Subject {
  readonly summary: string;
  readonly build: Build;
  /** If so, it is only compared with llc's code for another CPU, and gets no benefit of the doubt. */
  readonly isLlc?: boolean;
}

export function byLlc(level: "-O0" | "-O2"): Build {
  return (ir) => linkWithLld(llcObject(ir, [level]));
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
    build: (ir) => compile(llcScheduledMir(ir)).codeObject(),
  },
  llc: { summary: "llc, which tests the generator and the emulator", build: byLlc("-O2"), isLlc: true },
} satisfies Record<string, Subject>;
