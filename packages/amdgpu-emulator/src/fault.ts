import { hex } from "@wavesmith/amdgpu-machine";
import { printable } from "@wavesmith/diagnostics";

/** Why a kernel was stopped. */
export type FaultKind =
  "missing-wait" | "hazard" | "out-of-bounds" | "unknown-instruction" | "step-limit" | "deadlock" | "trap";

/** A call that was under way when a kernel was stopped. */
export interface StackFrame {
  /** Of the instruction that was running in it. */
  readonly address: number;
  /** The function's name in the source or, without debug info, its symbol and an offset. */
  readonly name: string | undefined;
  /** Whether it was inlined into the next frame. */
  readonly isInlined: boolean;
  /** A line or a column that is not known is 0. */
  readonly source: { readonly file: string; readonly line: number; readonly column: number } | undefined;
}

/** Where a kernel was stopped. */
export interface FaultSite {
  /** The instruction's address in the code object, as a disassembler shows it. */
  readonly address: number;
  /** The function that holds the instruction, and the offset in it, such as `scale+0x1c`. A C++ name is demangled. */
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
    /** The innermost frame is first. */
    readonly backtrace: readonly StackFrame[] = [],
  ) {
    const lane = site.lane === undefined ? "" : `, lane ${site.lane}`;
    super(
      `${reason}\n  at ${hex(site.address)} <${site.symbol}>: ${site.instruction}\n` +
        `  in work-group (${site.workGroup.join(", ")}), wave ${site.wave}${lane}${backtraceText(backtrace)}`,
    );
  }
}

const MOST_FRAMES_SHOWN = 32;

function backtraceText(frames: readonly StackFrame[]): string {
  // The site says as much as a single frame without a source.
  if (frames.length === 1 && !frames[0].source) return "";
  const lines = frames.slice(0, MOST_FRAMES_SHOWN).map(({ name = "?", source, isInlined }) => {
    const place = source ? ` at ${[source.file, source.line, source.column].filter(Boolean).join(":")}` : "";
    return `\n  in ${printable(name + place)}${isInlined ? ", inlined" : ""}`;
  });
  if (frames.length > lines.length) lines.push("\n  and in further calls");
  return lines.join("");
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
