/**
 * Finds the lexical blocks of a function and the calls that were inlined into it, from the locations of its rows.
 * A scope's ranges are in rising order and lie within those of its parent, since each row extends every scope around it.
 */
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import type { FunctionLines } from "./function-lines.ts";
import { lookUp } from "./look-up.ts";
import { nodeField, type SourceLocation, type SourceLocations } from "./source.ts";

/** Offsets in a function. */
export interface Range {
  readonly start: number;
  end: number;
}

export interface Scope {
  /** A subprogram or a lexical block. */
  readonly node: IrMetadataNode;
  readonly subprogram: IrMetadataNode;
  /** The call that `subprogram` was inlined at, and what that says. */
  readonly inlinedAt: IrMetadataNode | undefined;
  readonly call: SourceLocation | undefined;
  /** `undefined` for the function itself. */
  readonly parent: Scope | undefined;
  readonly ranges: Range[];
}

export class ScopeTree {
  /** A parent comes before its children. */
  readonly scopes: Scope[];
  /** By call, then by node. */
  private readonly known = new Map<IrMetadataNode | undefined, Map<IrMetadataNode, Scope>>();

  /** Of the lexical blocks, only those in `blocks` are scopes. */
  constructor(
    node: IrMetadataNode,
    private readonly locations: SourceLocations,
    private readonly blocks: ReadonlySet<IrMetadataNode> | undefined,
  ) {
    this.scopes = [
      { node, subprogram: node, inlinedAt: undefined, call: undefined, parent: undefined, ranges: [] },
    ];
  }

  /** The innermost scope around a location. */
  around(innermost: SourceLocation): Scope {
    const missing: (Omit<Scope, "parent" | "ranges"> & { readonly siblings: Map<IrMetadataNode, Scope> })[] =
      [];
    const passed = new Set<SourceLocation>();
    let found: Scope | undefined;
    for (let location: SourceLocation | undefined = innermost; location && !found && !passed.has(location);) {
      passed.add(location);
      const { subprogram, inlinedAt, scope }: SourceLocation = location;
      const call: SourceLocation | undefined = inlinedAt && this.locations.get(inlinedAt);
      const siblings = lookUp(this.known, inlinedAt, () => new Map<IrMetadataNode, Scope>());
      // A location's scopes are known to end in its subprogram.
      for (let node = this.blocks ? scope : subprogram; ; node = nodeField(node, "scope") ?? subprogram) {
        found = siblings.get(node);
        if (!found && (node === subprogram ? call : this.blocks?.has(node)))
          missing.push({ node, subprogram, inlinedAt: call && inlinedAt, call, siblings });
        if (found || node === subprogram) break;
      }
      location = call;
    }
    let parent = found ?? this.scopes[0];
    for (const { siblings, ...own } of missing.reverse()) {
      parent = { ...own, parent, ranges: [] };
      this.scopes.push(parent);
      siblings.set(own.node, parent);
    }
    return parent;
  }
}

export function scopesOf(
  { rows, size, subprogram }: FunctionLines,
  locations: SourceLocations,
  blocks: ReadonlySet<IrMetadataNode> | undefined,
): Scope[] {
  const tree = new ScopeTree(subprogram, locations, blocks);
  const [whole] = tree.scopes;
  whole.ranges.push({ start: 0, end: size });
  rows.forEach(({ offset: start, location }, index) => {
    if (!blocks && !location.inlinedAt) return;
    const end = rows.at(index + 1)?.offset ?? size;
    for (let scope = tree.around(location); scope.parent; scope = scope.parent) {
      const last = scope.ranges.at(-1);
      if (last?.end === start) last.end = end;
      else scope.ranges.push({ start, end });
    }
  });
  return tree.scopes;
}
