/** The start of `wavesmith cc`, which is bundled apart so that no other command pays for it, nor it for them. */
import { invalid } from "@wavesmith/diagnostics";
import { dirname, join } from "node:path";
import { show, startCommand } from "../commands/command.ts";
import type { Arguments } from "../commands/flags.ts";
import { reportFailure } from "../io/failure.ts";
import type { Loadable } from "../loadable.ts";
import { BackEnd } from "./back-end.ts";
import { ccCommand } from "./command.ts";
import { launch } from "./launch.ts";
import { settingsOf } from "./settings.ts";
import { Workshop } from "./workshop.ts";

/** The build puts it beside the command. */
const CMAKE_FILE = "wavesmith.cmake";

/** Takes the arguments after `cc`, and gives the exit status. */
export async function runCc(args: readonly string[], installation: Loadable): Promise<number> {
  const compilerAt = args.findIndex((each) => !each.startsWith("-"));
  const flags = compilerAt < 0 ? args : args.slice(0, compilerAt);
  const command = args.slice(flags.length);
  try {
    const task = startCommand(
      { ...ccCommand, run: (given) => () => run(given, command, installation) },
      flags,
    );
    return typeof task === "function" ? await task(installation) : Number(task);
  } catch (error) {
    return reportFailure(error);
  }
}

async function run(given: Arguments, command: readonly string[], installation: Loadable): Promise<number> {
  if (given.has("cmake")) {
    if (installation.build === undefined)
      throw invalid({ message: "only the built command has a CMake file" });
    return show(join(dirname(installation.program), CMAKE_FILE));
  }
  if (command.length === 0)
    throw invalid({ message: "no compiler was given", hint: "see wavesmith cc --help" });
  const settings = settingsOf(given, command);
  const backEnd = new BackEnd(installation, settings);
  const { program } = installation;
  const status = await Workshop.open((workshop) => launch(command, { settings, backEnd, workshop, program }));
  backEnd.close();
  return status;
}
