/** The labels of one statement of inline assembly. A number may be defined again, and is named as `1b` or `1f`. */
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";

interface Definition {
  /** How many items come before it. */
  readonly place: number;
  readonly offset: number;
}

export class Labels {
  private readonly definitions = new Map<string, Definition[]>();

  define(name: string, definition: Definition, line: number): void {
    const earlier = this.definitions.get(name);
    if (!earlier) this.definitions.set(name, [definition]);
    else if (/^\d+$/.test(name)) earlier.push(definition);
    else throw invalid({ message: `the label '${printable(name)}' is defined twice`, location: { line } });
  }

  /** The offset of the label that the item at `place` means. */
  offsetOf(name: string, place: number, line: number): number {
    const [, number = name, direction] = /^(\d+)([bf])$/.exec(name) ?? [];
    const all = this.definitions.get(number) ?? [];
    const before = direction ? countBefore(all, place) : 0;
    const index = direction === "b" ? before - 1 : before;
    if (index >= 0 && index < all.length) return all[index].offset;
    throw unsupported({
      message: `a branch to '${printable(name)}', which is no label of the same inline assembly`,
      location: { line },
    });
  }
}

function countBefore(sorted: readonly Definition[], place: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle].place < place) low = middle + 1;
    else high = middle;
  }
  return low;
}
