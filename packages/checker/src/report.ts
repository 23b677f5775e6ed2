/** What the checker says of a module. */

/** `undecided` is for code that the checker cannot follow. It says nothing of whether the code is right. */
export type Verdict = "proved" | "wrong" | "undecided";

/** An instruction of the checked code. Its line is 0 if it was not read from text. */
export interface InstructionPlace {
  readonly line: number;
  readonly opcode: string;
}

/** One fault, or one thing that the checker could not follow. */
export interface Finding {
  /** The line of the instruction at fault, or else of its function. */
  readonly line: number;
  readonly message: string;
  /** The value that was needed. */
  readonly expected?: string;
  /** What is there instead. */
  readonly found?: string;
  /** The instruction that put it there, where all paths agree on one. */
  readonly writtenBy?: InstructionPlace;
}

/** The verdict on one function. Its findings are faults if it is wrong, and the reason if it is undecided. */
export interface FunctionCheck {
  readonly name: string;
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  /** Set if only what needs no original was checked, though the module has one. */
  readonly alone?: true;
}

/** The verdict on a module: wrong if any function is, and proved only if all are. */
export interface ModuleCheck {
  readonly verdict: Verdict;
  /** In the module's order. */
  readonly functions: readonly FunctionCheck[];
}
