/** Slower runs that explain a difference: who stored a value, and whether the inputs made the function race or undefined. */
import type { FaultSite } from "@wavesmith/amdgpu-emulator";
import { FIRST_BLOCK_ADDRESS, RUNTIME_BASE } from "@wavesmith/amdgpu-emulator/internal";
import type { Watcher } from "./made-up-memory.ts";
import type { Home } from "./observation.ts";
import type { Run } from "./run.ts";
import { reportAt } from "./variants/undefined-behaviour.ts";

/** The last instruction to store to a dword, `offset` bytes into a home. The run must be fresh. */
export function lastStoreTo(run: Run, home: Home, offset: number): FaultSite | undefined {
  const target = home.address + offset;
  let site: FaultSite | undefined;
  const watcher: Watcher = (address, bytes, stored) => {
    if (stored !== undefined && address < target + 4 && address + bytes > target) site = run.dispatch.site();
  };
  if (home.space === "scratch") {
    const { scratch } = run.dispatch.waves[home.wave];
    const store = scratch.store.bind(scratch);
    scratch.store = (address, bytes, value) => {
      if (run.dispatch.wave.lane === home.lane) watcher(address, bytes, value);
      store(address, bytes, value);
    };
  } else run.memories[home.space].watcher = watcher;
  run.finish();
  return site;
}

/** Finishes a fresh run of a defined variant, and gives the first undefined behaviour that it reports. */
export function undefinedBehaviourIn(run: Run): string | undefined {
  let report: string | undefined;
  run.memories.global.watcher = (address, _, stored) => {
    if (stored !== undefined) report ??= reportAt(address);
  };
  const fault = run.finish();
  return report ?? (fault?.kind === "out-of-bounds" ? "an address depends on an undefined value" : undefined);
}

interface Touch {
  readonly phase: string;
  readonly lane: number;
  readonly instruction: number;
  readonly stored: number | undefined;
}

/**
 * Whether two lanes of a wave touch one place with two instructions between two barriers, and one of them changes it. The result then
 * depends on the order of instructions, which compilers are free to choose. Waves run in a fixed order.
 */
export function races(run: Run): boolean {
  let hasRace = false;
  for (const memory of Object.values(run.memories)) {
    const touches = new Map<number, Touch[]>();
    memory.watcher = (address, _, stored) => {
      const { index, barriersPassed, lane, current: instruction } = run.dispatch.wave;
      // The device library orders its own accesses to what the runtime provides.
      if (hasRace || lane < 0 || (address >= RUNTIME_BASE && address < FIRST_BLOCK_ADDRESS)) return;
      const phase = `${run.groups} ${index} ${barriersPassed}`;
      const earlier = touches.get(address)?.filter((touch) => touch.phase === phase) ?? [];
      hasRace = earlier.some(
        (touch) => touch.lane !== lane && touch.instruction !== instruction && touch.stored !== stored,
      );
      // Two of a kind, from different lanes, are enough to clash with any later one.
      const alike = earlier.filter(
        (touch) =>
          touch.instruction === instruction && (touch.stored === undefined) === (stored === undefined),
      );
      if (alike.length < 2 && alike.every((touch) => touch.lane !== lane))
        touches.set(address, [...earlier, { phase, lane, instruction, stored }]);
    };
  }
  run.finish();
  return hasRace;
}
