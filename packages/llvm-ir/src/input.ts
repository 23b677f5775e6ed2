/** What the readers take: text, or bytes that may be bitcode. */
import { CompileError } from "@wavesmith/diagnostics";
import { isBitcode, readOutline, type Outline } from "./bitcode/container.ts";
import { BitcodeParts } from "./bitcode/outline.ts";
import { placeInBitcode } from "./bitcode/places.ts";
import type { ParsedModule } from "./model/module.ts";
import { readModule, type ModuleOptions } from "./parse/module.ts";

export type IrInput = string | Uint8Array | Bitcode;

/** Bitcode whose top level has been read. Its bodies are read when they are asked for. Bad bitcode throws a `CompileError`. */
export class Bitcode {
  /** The module's text, but for its metadata nodes. In place of its instructions, a body has empty lines and what it mentions. */
  readonly outline: string;
  readonly #contents: Outline;
  #text: string | undefined;

  constructor(bytes: Uint8Array) {
    // The caller may have reused its buffer by the time that a body is read.
    this.#contents = readOutline(new Uint8Array(bytes));
    this.outline = this.#contents.text;
  }

  /** The whole module as text, with the same lines as the outline. */
  text(): string {
    try {
      const options = { firstLine: 1, dataLayout: "", isStrict: true };
      return (this.#text ??= this.parse(this.outline, options).withBodies(this.outline));
    } catch (error) {
      throw placeInBitcode(error, () => this.outline);
    }
  }

  /** Nobody has seen the text, so an error of this step names a function and a source line instead of a line of it. */
  readonly guard = <Result>(step: () => Result): Result => {
    try {
      return step();
    } catch (error) {
      throw this.place(error);
    }
  };

  /** The error that `guard` throws for this one. */
  place<Thrown>(error: Thrown): Thrown | CompileError {
    return placeInBitcode(error, () => {
      try {
        return this.text();
      } catch (other) {
        if (other instanceof CompileError) return this.outline;
        throw other;
      }
    });
  }

  /** For `parseIrModule`. */
  parse(outline: string, options: ModuleOptions): ParsedModule {
    const { tables, bodies } = this.#contents;
    return readModule(outline, options, (scope) => new BitcodeParts(tables, bodies, scope));
  }
}

/** Reads the top level of bitcode, and decodes other bytes as UTF-8. */
export function openInput(input: IrInput): string | Bitcode {
  if (typeof input === "string" || input instanceof Bitcode) return input;
  return isBitcode(input) ? new Bitcode(input) : new TextDecoder().decode(input);
}

/** The text of an input, which for bitcode is LLVM IR. */
export function textOf(input: IrInput): string {
  const opened = openInput(input);
  return typeof opened === "string" ? opened : opened.text();
}

/** Does `work` on an input's text or, under its guard, on the outline of bitcode. */
export function withOutline<Result>(
  input: IrInput,
  work: (text: string, bitcode: Bitcode | undefined) => Result,
): Result {
  const opened = openInput(input);
  return typeof opened === "string"
    ? work(opened, undefined)
    : opened.guard(() => work(opened.outline, opened));
}

/** The same, on the whole text of bitcode. That takes longer. */
export function withText<Result>(input: IrInput, work: (text: string) => Result): Result {
  return withOutline(input, (text, bitcode) => work(bitcode?.text() ?? text));
}
