import type { CompileResult, InputOptions } from "@wavesmith/compiler";

/** What to explain, and how much to find out. */
export interface ExplainOptions extends InputOptions {
  /** What to call the input. */
  readonly file?: string;
  /** The functions to explain, by their symbols or their C++ names; a `*` stands for any text. */
  readonly functions?: readonly string[];
  /** The bytes of LDS that the launch adds to a kernel's own. */
  readonly dynamicLds?: number;
  /** Framed MIR, such as `llc -stop-after=prologepilog` writes, to explain in place of Wavesmith's allocation. */
  readonly allocated?: string;
  /** What `compile` made of this input with these options, which spares compiling it again. */
  readonly compiled?: Pick<CompileResult, "unallocated" | "module">;
  /** Whether to try other attributes, which compiles the input up to three more times. By default, it does. */
  readonly advice?: boolean;
  /** Whether to add the sources and each instruction's pressure, which `renderHtml` draws. */
  readonly timeline?: boolean;
  /** Gives the text of a file that the debug info names, if it can. */
  readonly readSource?: (path: string) => string | undefined;
}
