/** Reads debug metadata. Nothing has checked it against its schema, so any field may be missing or of another kind. */
import type { IrMetadataNode, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import type { Metadata } from "@wavesmith/mir-core";

/** MIR spells out a location that the IR does not have. */
const SPELLED_LOCATION =
  /^!DILocation\(line: (\d+)(?:, column: (\d+))?, scope: !(\d+)(?:, inlinedAt: (.+?))?(?:, isImplicitCode: \w+)?\)$/;
const UNITS_WITHOUT_DWARF = ["NoDebug", undefined];

export interface SourceLocation {
  readonly file: IrMetadataNode | undefined;
  /** 0 for code that belongs to no one line. */
  readonly line: number;
  readonly column: number;
  readonly subprogram: IrMetadataNode;
  /** The subprogram, or a block in it. */
  readonly scope: IrMetadataNode;
  /** The call that was inlined. */
  readonly inlinedAt: IrMetadataNode | undefined;
}

export function nodeField(node: IrMetadataNode | undefined, name: string): IrMetadataNode | undefined {
  const field = node?.fields.get(name);
  return typeof field === "object" && field.kind === "node" ? field : undefined;
}

export function textField(node: IrMetadataNode | undefined, name: string): string | undefined {
  const field = node?.fields.get(name);
  return typeof field === "string" ? field : undefined;
}

export function numberField(node: IrMetadataNode | undefined, name: string): number {
  return wholeNumber(textField(node, name));
}

function wholeNumber(text: string | undefined): number {
  return Number(text) >>> 0;
}

/** `undefined` unless the function's compile unit asks for DWARF. */
export function subprogramOf(fn: ParsedFunction | undefined): IrMetadataNode | undefined {
  const subprogram = fn?.metadata.get("dbg");
  const kind = textField(nodeField(subprogram, "unit"), "emissionKind");
  return UNITS_WITHOUT_DWARF.includes(kind) ? undefined : subprogram;
}

/** Where a function's body starts. */
export function entryLocation(subprogram: IrMetadataNode): SourceLocation {
  const line = numberField(subprogram, "scopeLine") || numberField(subprogram, "line");
  return {
    file: nodeField(subprogram, "file"),
    line,
    column: 0,
    subprogram,
    scope: subprogram,
    inlinedAt: undefined,
  };
}

export class SourceLocations {
  private readonly known = new Map<Metadata | IrMetadataNode, SourceLocation | undefined>();
  private readonly subprograms = new Map<IrMetadataNode, IrMetadataNode | undefined>();

  constructor(private readonly ir: ParsedModule) {}

  /** Of a `DILocation`, or of MIR's reference to one. Both give the same object. */
  get(reference: Metadata | IrMetadataNode): SourceLocation | undefined {
    if (!this.known.has(reference))
      this.known.set(
        reference,
        typeof reference === "string" ? this.fromText(reference) : this.fromNode(reference),
      );
    return this.known.get(reference);
  }

  private fromText(text: Metadata): SourceLocation | undefined {
    const match = SPELLED_LOCATION.exec(text);
    const node = this.numbered(text);
    if (!match) return node && this.get(node);
    const inlinedAt = this.numbered(match.at(4) ?? "");
    if (match.at(4) !== undefined && !inlinedAt) return undefined;
    return this.inScope(
      this.ir.metadataNode(Number(match[3])),
      wholeNumber(match[1]),
      wholeNumber(match[2]),
      inlinedAt,
    );
  }

  private numbered(text: Metadata): IrMetadataNode | undefined {
    return /^!\d+$/.test(text) ? this.ir.metadataNode(Number(text.slice(1))) : undefined;
  }

  private fromNode(node: IrMetadataNode | undefined): SourceLocation | undefined {
    return this.inScope(
      nodeField(node, "scope"),
      numberField(node, "line"),
      numberField(node, "column"),
      nodeField(node, "inlinedAt"),
    );
  }

  private inScope(
    scope: IrMetadataNode | undefined,
    line: number,
    column: number,
    inlinedAt: IrMetadataNode | undefined,
  ): SourceLocation | undefined {
    const subprogram = this.subprogramAround(scope);
    return (
      subprogram && {
        file: nodeField(scope, "file") ?? nodeField(subprogram, "file"),
        line,
        column,
        subprogram,
        scope: scope ?? subprogram,
        inlinedAt,
      }
    );
  }

  subprogramAround(innermost: IrMetadataNode | undefined): IrMetadataNode | undefined {
    const passed: IrMetadataNode[] = [];
    let scope = innermost;
    // A scope is entered before its answer is known, which ends a cycle.
    for (
      ;
      scope && scope.tag !== "DISubprogram" && !this.subprograms.has(scope);
      scope = nodeField(scope, "scope")
    ) {
      this.subprograms.set(scope, undefined);
      passed.push(scope);
    }
    const subprogram = !scope || scope.tag === "DISubprogram" ? scope : this.subprograms.get(scope);
    for (const each of passed) this.subprograms.set(each, subprogram);
    return subprogram;
  }
}

/** The nodes in a field that is a tuple. */
export function listField(node: IrMetadataNode | undefined, name: string): IrMetadataNode[] {
  return (nodeField(node, name)?.operands ?? []).filter((each) => each?.kind === "node");
}

/** As an attribute has it: `undefined` for a flag that is not set. */
export function flagField(node: IrMetadataNode, flag: string): true | undefined {
  return textField(node, "flags")?.includes(`DIFlag${flag}`) ? true : undefined;
}
