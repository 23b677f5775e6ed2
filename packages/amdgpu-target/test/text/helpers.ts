import { readFileSync } from "node:fs";
import { amdgpuDialect as dialect } from "@wavesmith/amdgpu-machine";
import { CompileError } from "@wavesmith/diagnostics";
import { parseMir, printMir } from "@wavesmith/mir-core";

export const EVERY_FEATURE = readFileSync(new URL("every-feature.mir", import.meta.url), "utf8");

export const parse = (text, options = {}) => parseMir(text, { dialect, cpu: "gfx942", ...options });
export const print = (module, simplify = false) => printMir(module, { dialect, simplify });

/** A function with these lines in its first block, which starts at line 3 if there is no header. */
export const mir = (body, header = "") =>
  `name: f\n${header}body: |\n  bb.0:\n${body.replace(/^/gm, "    ")}\n`;

export const parseFunction = (text, options = {}) => parse(text, options).functions[0];
export const withFunction = (module, fn) => ({ ...module, functions: [fn] });

/** The printed body, without its indentation. */
export const bodyOf = (text) =>
  text
    .split(/^body: .*\n/m)[1]
    .replace(/^ +|\.\.\.\n$/gm, "")
    .trim();

/** Each error as `line:column: message [hint]`. */
export function errors(text, options = {}) {
  try {
    parse(text, options);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.map(
      ({ location, message, hint }) =>
        `${location.line}:${location.column}: ${message}${hint ? ` [${hint}]` : ""}`,
    );
  }
  return [];
}
