import { expect, test } from "vitest";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { legalizeMemory } from "../../src/hardware/passes.ts";
import { everyAccess, MEMORY_MODELS } from "./accesses.ts";
import { bodies, runPass, TRIPLE } from "./run.ts";

/** The order among waits that stand together means nothing. */
function comparable(mir: string) {
  return bodies(mir).map(({ lines }) =>
    `${lines.join("\n")}\n`
      .replace(/(^S_WAIT.*\n)+/gm, (waits) => `${waits.trim().split("\n").sort().join("\n")}\n`)
      .replace(/^INLINEASM.*/gm, "INLINEASM"),
  );
}

test.each(MEMORY_MODELS)("every access and fence gets the code that llc gives it on %s", (cpu, modes) => {
  const flags = [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, "-o", "-"];
  const before = runLlvm("llc", [...flags, "-stop-before=si-memory-legalizer"], everyAccess())
    .replace(/^ {2}scavengeFI:.*\n/gm, "")
    .replace(/(implicit(?:-def)?(?: [a-z]+)* \$vcc)_lo/g, "$1");
  expect(before).toContain("ATOMIC_FENCE");
  for (const mode of modes) {
    const theirs = runLlvm(
      "llc",
      [...flags, `-mattr=${mode}`, "-x=mir", "-run-pass=si-memory-legalizer"],
      before,
    );
    const ours = runPass(legalizeMemory, `${cpu} ${mode}`, before);
    expect(comparable(ours.replaceAll("$vcc_lo", "$vcc"))).toEqual(
      comparable(theirs.replaceAll("$vcc_lo", "$vcc")),
    );
  }
});
