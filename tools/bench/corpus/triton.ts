/** The Triton set: the kernels of `triton/kernels.py`, as Triton lowers them. It needs no GPU. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cpu } from "../cpus.ts";
import { run } from "../process.ts";
import { condaEnvironment } from "./packages.ts";

const SCRIPT = fileURLToPath(new URL("triton/lower.py", import.meta.url));
const PYTHON = ["python=3.13", "numpy", "setuptools", "libzlib", "zstd", "libstdcxx"];
/** It is installed alone, or it would bring CUDA along. */
const TRITON = "triton=3.6.0=*py313*";

export function tritonPrograms(cpu: Cpu, packages: string): string[] {
  return lower([cpu], packages).trim().split("\n");
}

export function buildTriton(program: string, cpu: Cpu, packages: string): string {
  return lower([cpu, program], packages);
}

function lower(args: readonly string[], packages: string): string {
  const python = join(condaEnvironment("triton", packages, PYTHON, TRITON), "bin/python");
  return run([python, "-B", SCRIPT, ...args]);
}
