/** Why a kernel was stopped. */
export type FaultKind =
  "missing-wait" | "hazard" | "out-of-bounds" | "unknown-instruction" | "step-limit" | "deadlock" | "trap";

/** Where a kernel was stopped. */
export interface FaultSite {
  /** The instruction's address in the code object, as a disassembler shows it. */
  readonly address: number;
  /** The function that holds the instruction, and the offset in it, such as `scale+0x1c`. */
  readonly symbol: string;
  /** The instruction's text. */
  readonly instruction: string;
  readonly workGroup: readonly number[];
  /** The wave's number in its work-group. */
  readonly wave: number;
  /** `undefined` if the whole wave is at fault. */
  readonly lane: number | undefined;
}

/** A kernel did something that the hardware would not forgive, or that the emulator cannot follow. */
export class Fault extends Error {
  override readonly name = "Fault";

  constructor(
    readonly kind: FaultKind,
    readonly reason: string,
    readonly site: FaultSite,
  ) {
    const lane = site.lane === undefined ? "" : `, lane ${site.lane}`;
    super(
      `${reason}\n  at ${hex(site.address)} <${site.symbol}>: ${site.instruction}\n` +
        `  in work-group (${site.workGroup.join(", ")}), wave ${site.wave}${lane}`,
    );
  }
}

/** What an instruction throws. The loop that runs it knows the site, and makes a `Fault` of it. */
export class Violation extends Error {
  constructor(
    readonly kind: FaultKind,
    reason: string,
  ) {
    super(reason);
  }
}

export function outOfBounds(reason: string): Violation {
  return new Violation("out-of-bounds", reason);
}

/** `what` is an instruction, or a way to use one. */
export function notEmulated(what: string): Violation {
  return new Violation("unknown-instruction", `the emulator does not know ${what}`);
}

export function hex(value: number): string {
  return `${value < 0 ? "-" : ""}0x${Math.abs(value).toString(16)}`;
}
