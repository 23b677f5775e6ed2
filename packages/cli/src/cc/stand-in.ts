/**
 * Reaches a device link that another program starts. clang looks for its linker in `COMPILER_PATH` first, and there it
 * finds a script that runs `wavesmith cc LINKER ARGUMENTS...`. The script leaves a mark, so a link that went round it is known.
 */
import fs from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { ExitStatus } from "../io/failure.ts";
import type { Context } from "./context.ts";
import { fallBack } from "./fallback.ts";
import { flagsOf } from "./settings.ts";
import { quoteForShell } from "./words.ts";
import type { Ending, RunOptions } from "./workshop.ts";

/** Tells the launcher that the script starts what the link is for, since the linker's own output has a temporary name. */
export const SUBJECT_VARIABLE = "WAVESMITH_CC_SUBJECT";

const EXECUTABLE = 0o700;

export interface IndirectLink {
  /** The real one. */
  readonly linker: string;
  readonly subject: string;
  /** Runs the program that starts the linker. */
  run(options: RunOptions): Promise<Ending>;
  /** Is asked only if the script was not started. */
  hasDeviceCode(): boolean;
}

export async function linkThroughStandIn(link: IndirectLink, context: Context): Promise<number> {
  const { workshop, settings } = context;
  const folder = workshop.scratchFile("");
  const mark = join(folder, "started");
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, basename(link.linker)), scriptFor(link, mark, context), { mode: EXECUTABLE });

  const COMPILER_PATH = [folder, process.env.COMPILER_PATH].filter(Boolean).join(delimiter);
  const { status } = await link.run({ environment: { COMPILER_PATH, TMPDIR: workshop.scratch } });
  if (status !== ExitStatus.done || fs.existsSync(mark) || !link.hasDeviceCode()) return status;
  const reason = `clang did not start the linker that COMPILER_PATH names; may programs run in '${dirname(workshop.scratch)}'?`;
  return fallBack({ subject: link.subject, reason }, settings, () => Promise.resolve(status));
}

function scriptFor({ linker, subject }: IndirectLink, mark: string, { settings, program }: Context): string {
  const command = [process.execPath, ...process.execArgv, program, "cc", ...flagsOf(settings), linker];
  return [
    "#!/bin/sh",
    `: >${quoteForShell(mark)}`,
    // The server's address goes by the user's own TMPDIR.
    `export TMPDIR=${quoteForShell(process.env.TMPDIR ?? "")} ${SUBJECT_VARIABLE}=${quoteForShell(subject)}`,
    `exec ${command.map(quoteForShell).join(" ")} "$@"\n`,
  ].join("\n");
}
