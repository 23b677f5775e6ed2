/** Node can neither read nor pass an argument that is not UTF-8. Linux keeps its bytes, and a shell can pass them on. */
import { invalid } from "@wavesmith/diagnostics";
import fs from "node:fs";
import { isGarbled, quoteForShell } from "./words.ts";
import type { Step, Workshop } from "./workshop.ts";

const OWN_ARGUMENTS = "/proc/self/cmdline";

/** Takes this process's last arguments. Gives a command that does the same, and may have flags added to it. */
export function withRawArguments(command: Step, workshop: Workshop): Step {
  const garbled = command.find(isGarbled);
  if (garbled === undefined) return command;
  if (!fs.existsSync(OWN_ARGUMENTS))
    throw invalid({ message: `the argument '${garbled}' is not UTF-8, and cannot be passed on as it is` });
  const own = fs.readFileSync(OWN_ARGUMENTS, "latin1").split("\0").slice(0, -1).slice(-command.length);
  const words = command.map((word, at) => (isGarbled(word) ? own[at] : Buffer.from(word).toString("latin1")));
  const script = workshop.scratchFile(".sh");
  fs.writeFileSync(script, `exec ${words.map(quoteForShell).join(" ")} "$@"\n`, "latin1");
  return ["/bin/sh", script];
}
