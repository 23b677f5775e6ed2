/**
 * Compiling one file, as plain data. A job holds all that its outcome depends on, and touches no file or stream,
 * so the outcome is the same in this process, on another thread, or in the server.
 */
import type { CompileOptions } from "@wavesmith/compiler";
import type { PassRange } from "@wavesmith/mir-core";
import type { Stream } from "../io/files.ts";
import type { Format } from "./formats.ts";

type PlainOptions = "cpu" | "triple" | "features" | "fpContract" | "language" | "simplify" | "verifyEach";

/** A job before its file is read. */
export interface Request {
  /** As the user named them. Without an output, the file is compiled and nothing is written. */
  readonly file: string;
  readonly output: string | undefined;
  readonly format: Format;
  /** Where the assembly goes, beside the output. */
  readonly listing?: string;
  readonly options: Pick<CompileOptions, PlainOptions> & { readonly passes?: PassRange | readonly string[] };
  readonly check?: boolean;
  /** What stands before the line for each function; `undefined` for no such lines. */
  readonly summaryPrefix?: string;
}

export interface Job extends Request {
  readonly input: Uint8Array;
  readonly hasColour: boolean;
}

export interface Outcome {
  readonly status: number;
  /** Of the output; `undefined` leaves that as it was. */
  readonly contents?: readonly Uint8Array[];
  readonly assembly?: string;
  readonly messages: readonly (readonly [Stream, string])[];
}
