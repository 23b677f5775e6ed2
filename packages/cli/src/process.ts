import { claimEngine } from "./engine.ts";
import { main } from "./main.ts";

export { main };

/** Runs the command that the process was started with, and ends the process. */
export function runProcess(): never {
  claimEngine();
  // All output is written by now, and tearing a large heap down would only take time.
  process.exit(main(process.argv.slice(2)));
}
