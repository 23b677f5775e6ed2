/** A script that other programs start in place of the device's linker, and which runs `wavesmith cc LINKER ARGUMENTS...`. */
import fs from "node:fs";
import { basename, join } from "node:path";
import type { Context } from "./context.ts";
import { flagsOf } from "./settings.ts";

/** Tells the launcher that the script starts what the link is for, since the linker's own output has a temporary name. */
export const SUBJECT_VARIABLE = "WAVESMITH_CC_SUBJECT";

const EXECUTABLE = 0o700;

export interface StandIn {
  /** It has the linker's name, in a folder of its own. */
  readonly path: string;
  wasStarted(): boolean;
}

export function makeStandIn(
  linker: string,
  subject: string,
  { workshop, settings, program }: Context,
): StandIn {
  const folder = workshop.scratchFile("");
  const [path, mark] = [join(folder, basename(linker)), join(folder, "started")];
  const command = [process.execPath, ...process.execArgv, program, "cc", ...flagsOf(settings), linker];
  // The server's address goes by the user's own TMPDIR.
  const variables = `TMPDIR=${quote(process.env.TMPDIR ?? "")} ${SUBJECT_VARIABLE}=${quote(subject)}`;
  const lines = [
    "#!/bin/sh",
    `: >${quote(mark)}`,
    `export ${variables}`,
    `exec ${command.map(quote).join(" ")} "$@"`,
  ];
  fs.mkdirSync(folder);
  fs.writeFileSync(path, `${lines.join("\n")}\n`, { mode: EXECUTABLE });
  return { path, wasStarted: () => fs.existsSync(mark) };
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
