/**
 * Finds the calls that were inlined into a function, from the locations of its rows.
 * A frame's ranges are in rising order and lie within those of its caller, since each row extends every frame around it.
 */
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import type { FunctionLines } from "./function-lines.ts";
import type { SourceLocation, SourceLocations } from "./source.ts";

export interface InlinedFrame {
  readonly callee: IrMetadataNode;
  readonly call: SourceLocation;
  /** `undefined` if the function itself made the call. */
  readonly caller: InlinedFrame | undefined;
  /** Offsets in the function. */
  readonly ranges: { readonly start: number; end: number }[];
}

/** A caller comes before its callees. */
export function inlinedFrames({ rows, size }: FunctionLines, locations: SourceLocations): InlinedFrame[] {
  const frames: InlinedFrame[] = [];
  /** By call and callee: calls that are not `distinct` may share a node. */
  const known = new Map<SourceLocation, Map<IrMetadataNode, InlinedFrame>>();

  const frameOf = (innermost: SourceLocation): InlinedFrame | undefined => {
    const missing = new Map<SourceLocation, IrMetadataNode>();
    let caller: InlinedFrame | undefined;
    for (let { inlinedAt, subprogram } = innermost; inlinedAt;) {
      const call = locations.get(inlinedAt);
      if (!call || missing.has(call)) break;
      caller = known.get(call)?.get(subprogram);
      if (caller) break;
      missing.set(call, subprogram);
      ({ inlinedAt, subprogram } = call);
    }
    for (const [call, callee] of [...missing].reverse()) {
      caller = { callee, call, caller, ranges: [] };
      frames.push(caller);
      known.set(call, (known.get(call) ?? new Map<IrMetadataNode, InlinedFrame>()).set(callee, caller));
    }
    return caller;
  };

  rows.forEach(({ offset: start, location }, index) => {
    const end = rows.at(index + 1)?.offset ?? size;
    for (let frame = location.inlinedAt && frameOf(location); frame; frame = frame.caller) {
      const last = frame.ranges.at(-1);
      if (last?.end === start) last.end = end;
      else frame.ranges.push({ start, end });
    }
  });
  return frames;
}
