/** llc's untimed outputs, each made once. A file's name starts with a hash of its input and its target. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Module } from "../corpus/modules.ts";
import { targetFlags } from "../cpus.ts";
import { llvm, run, withTimeLimit, writeWhole } from "../process.ts";

const HASH_DIGITS = 16;

export function hashOf(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha1");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, HASH_DIGITS);
}

/** Each method gives a path. */
export class LlcCache {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  /** The module before register allocation. */
  unallocated(module: Module): string {
    return this.output(module, module.path, "scheduled.mir", ["-stop-before=greedy"]);
  }

  /** The module from one uninterrupted run. */
  assembly(module: Module): string {
    return this.output(module, module.path, "s", []);
  }

  /** Framed MIR, verified and taken to assembly. */
  finished(module: Module, framed: string): string {
    return this.output(module, framed, "finished.s", ["-start-after=prologepilog", "-verify-machineinstrs"]);
  }

  private output({ name, cpu }: Module, input: string, extension: string, flags: readonly string[]): string {
    const target = targetFlags(cpu);
    const path = join(this.folder, `${hashOf(readFileSync(input), target.join(" "))}-${name}.${extension}`);
    if (!existsSync(path))
      writeWhole(path, run(withTimeLimit([llvm("llc"), ...target, ...flags, input, "-o", "-"])));
    return path;
  }
}

/** llc 22 prints two things that it rejects: a stale `scavengeFI` and an implicit `$vcc_lo`. */
export function readableByLlc(mir: string): string {
  return mir.replace(/^ {2}scavengeFI:.*\n/gm, "").replace(/(implicit(?:-def)?(?: [a-z]+)* \$vcc)_lo/g, "$1");
}
