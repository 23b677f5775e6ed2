import { amdgpuTarget, NO_OPERAND } from "@wavesmith/amdgpu-machine";
import { amdgpu } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { everyAccess, MEMORY_MODELS } from "../../../packages/amdgpu-emit/test/hardware/accesses.ts";
import { bodies, TRIPLE } from "../../../packages/amdgpu-emit/test/hardware/run.ts";
import { runLlvm } from "../../testing/llvm.ts";

const LEGALIZER = "si-memory-legalizer";

/** What is left of each function without registers: waits, cache commands, and accesses with their cache bits. */
function memoryModelOf(mir: string, cpu: string) {
  const target = amdgpuTarget({ cpu });
  const summary = (line: string) => {
    const [, results = "", name = "", sources = ""] =
      /^(?:(.*) = )?(?:[a-z-]+ )*([A-Z]\w+) ?(.*)/.exec(line) ?? [];
    if (name === "INLINEASM") return [name];
    if (/^(S_WAIT|S_DCACHE|(BUFFER|GLOBAL)_(WB|INV|GL\d))/.test(name)) return [line];
    if (!/^(FLAT|GLOBAL|SCRATCH|BUFFER|DS)_/.test(name)) return [];
    const opcode = target.describe(name);
    const operands = [results, sources].filter(Boolean).join(", ").split(", ");
    const index = opcode.operandIndex("cpol");
    const operation = opcode.mayLoad && opcode.mayStore ? "update" : opcode.mayLoad ? "load" : "store";
    return [`${name.split("_")[0]} ${operation} ${index === NO_OPERAND ? "" : operands[index]}`];
  };
  // The order among waits that stand together means nothing.
  const sorted = (text: string) =>
    text.replace(/(^S_WAIT.*\n)+/gm, (waits) => `${waits.trim().split("\n").sort().join("\n")}\n`);
  return Object.fromEntries(
    bodies(mir).map(({ name, lines }) => [name, sorted(`${lines.flatMap(summary).join("\n")}\n`)]),
  );
}

test.each(MEMORY_MODELS.flatMap(([cpu, modes]) => modes.map((features) => ({ cpu, features }))))(
  "from IR, every access and fence gets llc's waits, cache bits and commands on $cpu $features",
  ({ cpu, features }) => {
    // Selection drops this hint, which orders nothing.
    const ir = everyAccess().replaceAll(", !amdgpu.last.use !1", "");
    const flags = [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, `-mattr=${features}`, `-stop-after=${LEGALIZER}`];
    const theirs = memoryModelOf(runLlvm("llc", [...flags, "-o", "-"], ir), cpu);
    const ours = amdgpu.compile(ir, { triple: TRIPLE, cpu, features, passes: { stopAfter: LEGALIZER } });
    expect(theirs.f0).toContain("S_WAIT");
    expect(memoryModelOf(ours.text(), cpu)).toEqual(theirs);
  },
);
