import type * as core from "./core.ts";
import type { Installation } from "./installation.ts";

/** All of the command that needs the compiler. */
export type Core = typeof core;

/** An installation whose larger parts are loaded only when they are needed. */
export interface Loadable extends Installation {
  /** It takes longer than a client's whole run. */
  load(): Core;
  /** Runs `wavesmith cc` with the arguments that follow. */
  runCc(args: readonly string[], installation: Loadable): Promise<number>;
}
