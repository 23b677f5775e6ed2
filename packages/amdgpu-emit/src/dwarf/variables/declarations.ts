/** Finds the source variables of a function, those of the calls that were inlined into it too, and their scopes. */
import type { IrDebugRecord, IrMetadataNode } from "@wavesmith/llvm-ir";
import { lookUp } from "../look-up.ts";
import { ScopeTree, type Scope } from "../scopes.ts";
import { listField, nodeField, numberField, type SourceLocations } from "../source.ts";
import type { Variable } from "./assignments.ts";

export class Declarations {
  readonly tree: ScopeTree;
  /** The variables of each subprogram and each lexical block that has any. */
  readonly byScope = new Map<IrMetadataNode, Set<IrMetadataNode>>();
  readonly blocks: ReadonlySet<IrMetadataNode>;
  /** By the call that they were inlined at, then by their node. */
  private readonly copies = new Map<IrMetadataNode | undefined, Map<IrMetadataNode, Variable>>();
  private readonly byRecord = new Map<IrDebugRecord, Variable>();
  private readonly inScopes = new Map<Scope, Variable[]>();

  constructor(subprogram: IrMetadataNode, records: readonly IrDebugRecord[], locations: SourceLocations) {
    const subprograms = new Set([subprogram]);
    for (const { location } of records)
      subprograms.add((location && locations.get(location)?.subprogram) ?? subprogram);
    // A variable that has been optimized away has no record.
    for (const each of subprograms) for (const node of listField(each, "retainedNodes")) this.declare(node);
    for (const { variable } of records) this.declare(variable);
    this.blocks = new Set(this.byScope.keys());
    this.tree = new ScopeTree(subprogram, locations, this.blocks);
    for (const record of records) {
      const { variable: node } = record;
      const location = record.location && locations.get(record.location);
      const scope = nodeField(node, "scope");
      if (
        !location ||
        !scope ||
        node?.tag !== "DILocalVariable" ||
        locations.subprogramAround(scope) !== location.subprogram
      )
        continue;
      const copies = lookUp(this.copies, location.inlinedAt, () => new Map<IrMetadataNode, Variable>());
      const variable = lookUp(copies, node, () => {
        const made = { node, scope: this.tree.around({ ...location, scope }) };
        lookUp(this.inScopes, made.scope, () => []).push(made);
        return made;
      });
      this.byRecord.set(record, variable);
    }
  }

  namedBy(record: IrDebugRecord): Variable | undefined {
    return this.byRecord.get(record);
  }

  copyOf(node: IrMetadataNode, inlinedAt: IrMetadataNode | undefined): Variable | undefined {
    return this.copies.get(inlinedAt)?.get(node);
  }

  /** Those that a record names. */
  variablesOf(scope: Scope): readonly Variable[] {
    return this.inScopes.get(scope) ?? [];
  }

  /** The parameters are first, in their order. */
  nodesIn(scope: IrMetadataNode): IrMetadataNode[] {
    const rank = (node: IrMetadataNode): number => numberField(node, "arg") || Number.MAX_SAFE_INTEGER;
    return [...(this.byScope.get(scope) ?? [])].sort((a, b) => rank(a) - rank(b));
  }

  private declare(node: IrMetadataNode | undefined): void {
    const scope = nodeField(node, "scope");
    if (scope && node?.tag === "DILocalVariable") lookUp(this.byScope, scope, () => new Set()).add(node);
  }
}
