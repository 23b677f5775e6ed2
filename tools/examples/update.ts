/** Rewrites the committed IR and MIR of the examples. `PYTHON` names a Python that has Triton. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { exampleIr, exampleMir, exampleNames, EXAMPLES_FOLDER, hipExampleIr } from "./build.ts";

const CPU = "gfx1200";
const DEBUG_INFO = ["-g", "-fdebug-compilation-dir=.", "-fno-discard-value-names"];
/** So that `wavesmith run` can name arguments. */
const NAME_ARGUMENTS = "-cl-kernel-arg-info";

function write(file: string, text: string): void {
  writeFileSync(new URL(file, EXAMPLES_FOLDER), text);
}

/** clang reads an example from a pipe, so its debug info has to be told the name. A header loses its folder. */
function named(ir: string, file: string): string {
  return ir
    .replace(/filename: "(?:<stdin>|-)"/g, `filename: "${file}"`)
    .replace(/filename: "\/[^"]*\//g, 'filename: "');
}

/** Triton names no CPU in its IR, and its debug info names folders of the machine that it ran on. */
function tritonIr(): string {
  const script = fileURLToPath(new URL("triton_ir.py", import.meta.url));
  return execFileSync(process.env.PYTHON ?? "python3", ["-B", script, CPU], { encoding: "utf8" })
    .replace(/directory: "\/[^"]*"/g, 'directory: "."')
    .replace('"uniform-work-group-size"', `"target-cpu"="${CPU}" $&`);
}

for (const name of exampleNames(".cl")) {
  write(`${name}.ll`, named(exampleIr(name, CPU, [...DEBUG_INFO, NAME_ARGUMENTS]), `${name}.cl`));
  write(`${name}.mir`, exampleMir(name, CPU));
}
for (const name of exampleNames(".hip"))
  write(`${name}.ll`, named(hipExampleIr(name, CPU, DEBUG_INFO), `${name}.hip`));
write("matmul.ll", tritonIr());
