/** One wave's trip round a loop, by the scheduler's clock, for tools that explain it. */
import { TAKEN_BRANCH_CYCLES, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, type Instruction } from "@wavesmith/mir-core";
import { factTable } from "../hardware/facts.ts";
import { Clock } from "./clock.ts";
import { FIRST_READ, READS_END, WRITES_END } from "./footprints.ts";
import { rolesOf } from "./roles.ts";

/** An instruction that could have issued, but for the result of an earlier one. */
export interface Wait {
  readonly instruction: Instruction;
  readonly awaited: Instruction;
  readonly cycles: number;
}

/** The second trip through allocated instructions, which starts with what the first leaves under way. */
export function timeTrip(
  target: AmdgpuTarget,
  body: readonly Instruction[],
): { cycles: number; waits: Wait[] } {
  const [clock, table, roles] = [new Clock(target), factTable(target), rolesOf(target)];
  const { footprints } = clock;
  const { entries } = footprints;
  const code = body.filter((each) => !isDebug(each));
  const writers: (Instruction | undefined)[] = [];
  let lastFenced: Instruction | undefined;

  const awaitedAt = (footprint: number, ready: number): Instruction | undefined => {
    const dwords = entries.slice(footprint + FIRST_READ, entries[footprint + WRITES_END]);
    const dword = dwords.find((each) => clock.readableAt(each) === ready);
    return dword === undefined ? lastFenced : writers[dword];
  };
  const trip = (): { cycles: number; waits: Wait[] } => {
    const start = clock.now;
    const waits: Wait[] = [];
    for (const instruction of code) {
      const role = roles.of(table.of(instruction));
      footprints.clear();
      const footprint = footprints.add(instruction);
      const ready = clock.readyTime(footprint, role);
      const cycles = ready - clock.startTime(role);
      const awaited = cycles > 0 && awaitedAt(footprint, ready);
      if (awaited) waits.push({ instruction, awaited, cycles });
      clock.issue(footprint, role, ready);
      for (let at = entries[footprint + READS_END]; at < entries[footprint + WRITES_END]; at++)
        writers[entries[at]] = instruction;
      if (clock.isFenced(role.unit)) lastFenced = instruction;
    }
    clock.idle(TAKEN_BRANCH_CYCLES);
    return { cycles: clock.now - start, waits };
  };
  trip();
  return trip();
}
