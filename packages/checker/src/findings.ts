import type { Finding, FunctionCheck } from "./report.ts";

/** Later findings mostly follow from the first ones. */
const MAX_FINDINGS = 10;

/** Thrown to end the proof of a function early. */
export class ProofStopped extends Error {
  /** @param reason What could not be followed; `undefined` if there are just enough faults. */
  constructor(readonly reason?: Finding) {
    super(reason?.message);
  }
}

/** Gives up on the function. */
export function undecided(line: number, message: string): never {
  throw new ProofStopped({ line, message });
}

/** The faults of one function. A block may be visited many times, so each has a subject and counts once. */
export class Findings {
  readonly #faults = new Map<unknown, Finding>();
  readonly #suspicions = new Map<number, Finding | undefined>();

  wrong(subject: unknown, finding: Finding): void {
    if (this.#faults.has(subject)) return;
    this.#faults.set(subject, finding);
    if (this.#faults.size >= MAX_FINDINGS) throw new ProofStopped();
  }

  /** A fault only if no visit, earlier or later, clears it. */
  suspect(subject: number, finding: () => Finding): void {
    if (!this.#suspicions.has(subject)) this.#suspicions.set(subject, finding());
  }

  clear(subject: number): void {
    this.#suspicions.set(subject, undefined);
  }

  conclude(name: string, stop: ProofStopped | undefined): FunctionCheck {
    const findings = [...this.#faults.values()];
    if (!stop) for (const finding of this.#suspicions.values()) if (finding) findings.push(finding);
    if (findings.length > 0) return { name, verdict: "wrong", findings: findings.slice(0, MAX_FINDINGS) };
    if (stop?.reason) return { name, verdict: "undecided", findings: [stop.reason] };
    return { name, verdict: "proved", findings };
  }
}
