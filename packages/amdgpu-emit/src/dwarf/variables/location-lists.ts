import { RangeEntry } from "@wavesmith/amdgpu-machine";
import type { Value } from "../entries.ts";
import type { Range } from "../scopes.ts";
import type { DebugSection } from "../section.ts";

/** The other kinds of entry have the numbers that they have in a range list. */
const BASE_ADDRESS = 6;

/** Where a variable is for a stretch of code. */
export interface LocatedRange extends Range {
  readonly expression: readonly number[];
}

/** One expression if it holds in all of the variable's scope, and otherwise a list. Both kinds of range are in rising order. */
export function locationAttribute(
  ranges: readonly LocatedRange[],
  scope: readonly Range[],
  label: string,
  lists: DebugSection,
): Value {
  if (ranges.length === 0) return undefined;
  const [first] = ranges;
  if (first.start <= scope[0].start && first.end >= scope[scope.length - 1].end)
    return Uint8Array.from(first.expression);
  const offset = lists.here;
  lists.u8(BASE_ADDRESS).address({ label, offset: 0 });
  for (const { start, end, expression } of ranges)
    lists
      .u8(RangeEntry.OffsetPair)
      .unsigned(start)
      .unsigned(end)
      .unsigned(expression.length)
      .append(Uint8Array.from(expression));
  lists.u8(RangeEntry.End);
  return { offset };
}
