import type { Finding, FunctionCheck } from "./report.ts";

/** Later findings mostly follow from the first ones. */
const MAX_FINDINGS = 10;
/** Tracing a fault to its cause takes time, and many traces end at the same cause. */
const MAX_TRACES = 200;

/** Thrown where the proof of a function cannot go on. */
export class ProofStopped extends Error {
  constructor(readonly reason: Finding) {
    super(reason.message);
  }
}

/** Gives up on the function. */
export function undecided(line: number, message: string): never {
  throw new ProofStopped({ line, message });
}

/**
 * The faults of one function. A block may be visited many times, so each has a subject and counts
 * once. The proof goes on past them, since callers need to know what even a wrong function changes.
 */
export class Findings {
  readonly #faults = new Map<unknown, Finding>();
  readonly #suspicions = new Map<number, (() => Finding) | undefined>();
  #traces = 0;

  wrong(subject: unknown, finding: Finding): void {
    if (this.#faults.size < MAX_FINDINGS && !this.#faults.has(subject)) this.#faults.set(subject, finding);
  }

  /** Gives up, unless a fault has been found: then this may well follow from it, and the verdict is known. */
  doubt(line: number, message: string): void {
    if (this.#faults.size === 0) undecided(line, message);
  }

  /** Whether a fault is still worth the work of explaining it. The first always is. */
  wantsMore(): boolean {
    return this.#faults.size === 0 || (this.#faults.size < MAX_FINDINGS && ++this.#traces <= MAX_TRACES);
  }

  /** A fault only if no visit, earlier or later, clears it. */
  suspect(subject: number, finding: () => Finding): void {
    if (!this.#suspicions.has(subject)) this.#suspicions.set(subject, finding);
  }

  clear(subject: number): void {
    this.#suspicions.set(subject, undefined);
  }

  conclude(name: string, stop: ProofStopped | undefined): FunctionCheck {
    const findings = [...this.#faults.values()];
    for (const finding of stop ? [] : this.#suspicions.values()) {
      if (finding && findings.length < MAX_FINDINGS) findings.push(finding());
    }
    if (findings.length > 0) return { name, verdict: "wrong", findings };
    return stop
      ? { name, verdict: "undecided", findings: [stop.reason] }
      : { name, verdict: "proved", findings };
  }
}
