import { extname } from "node:path";

/** The script that runs the command, for a thread to start from. The bundle names its own launcher instead. */
export function programFile(): string | URL {
  return new URL(`bin${extname(import.meta.url)}`, import.meta.url);
}
