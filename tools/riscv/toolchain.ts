/** Building C for RISC-V, with llc alone or with Wavesmith in the middle, and running it under QEMU. */
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { runLlvm } from "../testing/llvm.ts";

const TARGET = ["--target=riscv64-linux-gnu", "-march=rv64gc"];
const LLC = ["-mattr=+m,+a,+f,+d,+c", "-relocation-model=pic"];
/** Where Debian puts the C library for RISC-V. */
const SYSROOT = "/usr/riscv64-linux-gnu";

/** How a program ended, and what it printed. */
export interface Run {
  readonly status: number | string | null;
  readonly output: string;
}

export function emitIr(source: string, flags: readonly string[]): string {
  return runLlvm("clang", [...TARGET, ...flags, "-w", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source);
}

export function emitMir(ir: string): string {
  return runLlvm("llc", [...LLC, "-stop-before=greedy"], ir);
}

/** Builds IR with llc alone, or finishes MIR whose frames are lowered. Gives the program's path. */
export function link(language: "ir" | "mir", text: string, folder: string): string {
  const [object, program] = [join(folder, "program.o"), join(folder, "program")];
  const start = language === "mir" ? ["-start-after=prologepilog", "-verify-machineinstrs"] : [];
  runLlvm("llc", [...LLC, ...start, `-x=${language}`, "-filetype=obj", "-o", object], text);
  runLlvm("clang", [...TARGET, "-fuse-ld=lld", object, "-lm", "-o", program]);
  return program;
}

/** The limit is on processor time, so a busy machine gives the same results. */
export function run(program: string, seconds: number): Run {
  const command = [`--cpu=${seconds}`, "--core=0", "qemu-riscv64", "-L", SYSROOT, program];
  const { error, status, signal, stdout } = spawnSync("prlimit", command, { encoding: "utf8" });
  if (error) throw error;
  return { status: status ?? signal, output: stdout };
}

/** A small random program. Csmith leaves a file of its own in the folder. */
export function csmith(seed: number, folder: string): string {
  const limits = [
    "--max-funcs",
    "4",
    "--max-block-depth",
    "3",
    "--max-array-dim",
    "2",
    "--max-expr-complexity",
    "6",
  ];
  return execFileSync("csmith", ["--seed", `${seed}`, "--no-argc", ...limits], {
    cwd: folder,
    encoding: "utf8",
  });
}
