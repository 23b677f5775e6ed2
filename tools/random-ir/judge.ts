/** Compares a subject's results with llc's. Where they differ llc may be the wrong one, so others are asked. */
import type { Gpu } from "../kernels/gpus.ts";
import { onHost } from "./host.ts";
import { firstDifference } from "./launch.ts";
import { agree, outcomes, type Outcome } from "./outcome.ts";
import type { Program } from "./program.ts";
import { byLlc, type Subject } from "./subjects.ts";

export interface Trial {
  readonly subject: Subject;
  readonly cpu: Gpu;
}

export interface Verdict {
  /**
   * - same: as llc's code for the same CPU.
   * - matched: not so, but as a second oracle: the host, or llc's code at -O0 or for another CPU.
   * - unjudged: llc could not make the subject's input, or nothing else ran to the end.
   */
  readonly kind: "same" | "matched" | "unjudged" | "failed";
  readonly message: string;
  /** The same for failures that seem to have one cause. */
  readonly symptom: string;
}

const WRONG_RESULT = "wrong result";

/** llc's code for these differs enough that one of its faults seldom shows on all. */
const ORACLES: readonly Gpu[] = ["gfx1200", "gfx1100", "gfx942", "gfx900"];

function otherCpus(cpu: Gpu): Gpu[] {
  return ORACLES.filter((other) => other !== cpu);
}

/** The CPU that llc builds the expected result for. */
function referenceCpu({ subject, cpu }: Trial): Gpu {
  return subject.isLlc ? otherCpus(cpu)[0] : cpu;
}

function causeIn(message: string): string {
  return /^.*(Bad machine code|error|ERROR).*$/m.exec(message)?.[0] ?? message.split("\n")[0];
}

/** The cause, without the names and numbers that change as a program is reduced. */
function symptomOf(stage: string, message: string): string {
  return `${stage}: ${causeIn(message)
    .replace(/in function .*\): /, "")
    .replace(/0x[\da-f]+|(?<=\b|gpr)[a-z]?\d+\w*/g, "N")}`;
}

function failure(found: Outcome, expected?: Outcome): Verdict {
  if (found.stage === "declined") return { kind: "unjudged", message: causeIn(found.message), symptom: "" };
  if (found.stage !== "finished") {
    return { kind: "failed", message: found.message, symptom: symptomOf(found.stage, found.message) };
  }
  const message = expected?.stage === "finished" ? firstDifference(found.memory, expected.memory) : undefined;
  return {
    kind: message === undefined ? "unjudged" : "failed",
    message: message ?? "",
    symptom: WRONG_RESULT,
  };
}

function* otherOracles(program: Program, cpu: Gpu): Generator<[who: string, Outcome]> {
  yield ["the host", onHost(program)];
  for (const other of otherCpus(cpu))
    yield [`llc -O2 for ${other}`, outcomes([program], other, byLlc("-O2"))[0]];
  yield [`llc -O0 for ${cpu}`, outcomes([program], cpu, byLlc("-O0"))[0]];
}

function askOtherOracles(program: Program, { subject, cpu }: Trial, found: Outcome, first: Outcome): Verdict {
  // A fault in llc's code for either CPU may be the emulator's.
  if (subject.isLlc) return first.stage === "finished" ? failure(found, first) : failure(first);
  const answers = [first];
  for (const [who, answer] of otherOracles(program, cpu)) {
    if (agree(found, answer)) {
      const message = `${who} agrees; llc -O2 for ${cpu}: ${failure(first, found).message}`;
      return { kind: "matched", message, symptom: "" };
    }
    answers.push(answer);
  }
  return failure(
    found,
    answers.find(({ stage }) => stage === "finished"),
  );
}

export function judge(programs: readonly Program[], trial: Trial): Verdict[] {
  const { subject, cpu } = trial;
  const found = outcomes(programs, cpu, subject.build);
  const finished = programs.filter((_, at) => found[at].stage === "finished");
  const expected = finished.length > 0 ? outcomes(finished, referenceCpu(trial), byLlc("-O2")) : [];
  return programs.map((program, at) => {
    if (found[at].stage !== "finished") return failure(found[at]);
    const first = expected[finished.indexOf(program)];
    return agree(found[at], first)
      ? { kind: "same", message: "", symptom: "" }
      : askOtherOracles(program, trial, found[at], first);
  });
}

/** Whether a program fails in this way. Only a wrong result needs llc to tell. */
export function showsSymptom(program: Program, trial: Trial, symptom: string): boolean {
  const [found] = outcomes([program], trial.cpu, trial.subject.build);
  if (found.stage !== "finished") return failure(found).symptom === symptom;
  if (symptom !== WRONG_RESULT) return false;
  const [expected] = outcomes([program], referenceCpu(trial), byLlc("-O2"));
  return failure(found, expected).kind === "failed";
}
