/** A compiler cache knows nothing of Wavesmith, and would store even a listing of steps. So it is passed over for device code. */
import { basename } from "node:path";
import type { Ending, RunOptions, Step, Workshop } from "./workshop.ts";

const CACHES = /^(ccache|sccache|buildcache|distcc|icecc)$/;

export function withoutCaches(command: Step): Step {
  const at = command.findIndex((word) => !CACHES.test(basename(word)));
  // A cache may have flags and settings of its own.
  return at > 0 && !/^-|^\w+=/.test(command[at]) ? command.slice(at) : command;
}

export function runUncached(command: Step, workshop: Workshop, options: RunOptions = {}): Promise<Ending> {
  // A ccache may also go by the compiler's name, or be started by a wrapper.
  return workshop.run(withoutCaches(command), {
    ...options,
    environment: { ...options.environment, CCACHE_DISABLE: "1" },
  });
}
