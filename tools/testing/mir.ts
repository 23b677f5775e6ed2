/** Short ways to write, read and print AMDGPU's MIR in tests. */
import {
  amdgpuDialect as dialect,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type TargetOptions,
} from "@wavesmith/amdgpu-machine";
import { CompileError } from "@wavesmith/diagnostics";
import { parseMir, printMir, type MachineModule } from "@wavesmith/mir-core";

type Module = MachineModule<AmdgpuFunctionInfo>;

export function parse(text: string, options: TargetOptions = {}): Module {
  return parseMir(text, { dialect, cpu: "gfx942", ...options });
}

export function parseFunction(text: string, options: TargetOptions = {}): AmdgpuFunction {
  return parse(text, options).functions[0];
}

export function print(module: Module, simplify = false): string {
  return printMir(module, { dialect, simplify });
}

/** A function with these lines in its first block, which starts at line 3 if there is no header. */
export function mir(body: string, header = ""): string {
  return `name: f\n${header}body: |\n  bb.0:\n${body.replace(/^/gm, "    ")}\n`;
}

export function withFunction(module: Module, fn: AmdgpuFunction): Module {
  return { ...module, functions: [fn] };
}

/** The printed body, without its indentation. */
export function bodyOf(text: string): string {
  return text
    .split(/^body: .*\n/m)[1]
    .replace(/^ +|\.\.\.\n$/gm, "")
    .trim();
}

/** Each error as `line:column: message [hint]`. */
export function errors(text: string, options: TargetOptions = {}): string[] {
  try {
    parse(text, options);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.map(
      ({ location, message, hint }) =>
        `${String(location?.line)}:${String(location?.column)}: ${message}${hint ? ` [${hint}]` : ""}`,
    );
  }
  return [];
}
