/** Which values can be read after a stretch of code that some lanes, or all, may skip. */
import type { Writer } from "../writer.ts";
import { consume } from "./memory.ts";

/** Writes the statements of one arm or one loop. */
export type Body = () => void;

/** Reads the kept values from the given place in `visible` on. */
export function consumeKept(w: Writer, start: number): void {
  for (const value of w.visible.slice(start)) if (value.isKept) consume(w, value);
}

/** A body that always runs, such as a loop's, so that what it defines can be read after it. */
export function nested(w: Writer, body: Body, isDivergent: boolean): void {
  const { outerCount, isDivergent: wasDivergent } = w;
  w.outerCount = w.visible.length;
  w.isDivergent ||= isDivergent;
  body();
  w.outerCount = outerCount;
  w.isDivergent = wasDivergent;
}

/**
 * A body that may be skipped. Its own values end with it. Only what was defined before it counts as
 * defined until the result is called, where the paths meet.
 */
export function arm(w: Writer, body: Body, isDivergent: boolean): () => void {
  const outer = [...w.visible];
  const before = outer.map(({ defined }) => defined);
  nested(w, body, isDivergent);
  consumeKept(w, outer.length);
  const after = outer.map(({ defined }) => defined);
  outer.forEach((value, index) => (value.defined = before[index]));
  w.visible = [...outer];
  return () => {
    outer.forEach((value, index) => (value.defined |= after[index]));
  };
}
