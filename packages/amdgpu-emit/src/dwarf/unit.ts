/** Describes a compile unit: its functions, the calls that were inlined into them, and their variables. */
import { DwarfAttribute as At, DwarfTag, RangeEntry } from "@wavesmith/amdgpu-machine";
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import { Entry, type Attributes } from "./entries.ts";
import type { FunctionLines } from "./function-lines.ts";
import { FileTable } from "./line-table.ts";
import { lookUp } from "./look-up.ts";
import { scopesOf, type Scope } from "./scopes.ts";
import type { DebugSection, Place } from "./section.ts";
import { flagField, nodeField, numberField, textField, type SourceLocations } from "./source.ts";
import type { FunctionVariables } from "./variables/function-variables.ts";
import { locationAttribute } from "./variables/location-lists.ts";
import { Types } from "./variables/types.ts";

const WAS_INLINED = 1;
/** By their names after `DW_LANG_`. */
const LANGUAGES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    C89: 0x01,
    C: 0x02,
    C_plus_plus: 0x04,
    Fortran90: 0x08,
    C99: 0x0c,
    Fortran95: 0x0e,
    D: 0x13,
    Python: 0x14,
    OpenCL: 0x15,
    C_plus_plus_03: 0x19,
    C_plus_plus_11: 0x1a,
    Rust: 0x1c,
    C11: 0x1d,
    Julia: 0x1f,
    C_plus_plus_14: 0x21,
    Fortran03: 0x22,
    Fortran08: 0x23,
    Zig: 0x27,
    C_plus_plus_17: 0x2a,
    C_plus_plus_20: 0x2b,
    C17: 0x2c,
    HIP: 0x30,
  }),
);

/** What all the units of a module use. */
export interface Shared {
  readonly rangeLists: DebugSection;
  readonly locationLists: DebugSection;
  readonly locations: SourceLocations;
  readonly variables: ReadonlyMap<FunctionLines, FunctionVariables>;
}

export class CompileUnit {
  readonly files: FileTable;
  readonly root: Entry;
  private readonly types: Types;
  /** What all inlined copies of a function share. */
  private readonly abstractEntries = new Map<IrMetadataNode, Entry>();

  constructor(
    unit: IrMetadataNode | undefined,
    functions: readonly FunctionLines[],
    lineTable: Place,
    private readonly shared: Shared,
  ) {
    const { rangeLists } = shared;
    const file = nodeField(unit, "file");
    this.files = new FileTable(file);
    this.root = new Entry(DwarfTag.CompileUnit, [
      [At.Producer, textField(unit, "producer")],
      [At.Language, LANGUAGES.get(textField(unit, "language")?.replace("DW_LANG_", "") ?? "")],
      [At.Name, this.files.files[0].name],
      [At.Directory, textField(file, "directory")],
      [At.StatementList, { offset: lineTable }],
      [At.Ranges, { offset: rangeLists.here }],
    ]);
    this.types = new Types(this.root);
    for (const { label, size } of functions)
      rangeLists.u8(RangeEntry.StartAndLength).address({ label, offset: 0 }).unsigned(size);
    rangeLists.u8(RangeEntry.End);
    for (const fn of functions) this.addFunction(fn);
  }

  private addFunction(fn: FunctionLines): void {
    const variables = this.shared.variables.get(fn);
    const entries = new Map<Scope | undefined, Entry>();
    for (const scope of scopesOf(fn, this.shared.locations, variables?.blocks)) {
      const entry = this.addScope(entries.get(scope.parent) ?? this.root, scope, fn.label);
      entries.set(scope, entry);
      if (!variables) continue;
      const located = variables.declaredIn(scope.node, scope.inlinedAt);
      for (const [node, ranges] of located) {
        const location = locationAttribute(ranges, scope.ranges, fn.label, this.shared.locationLists);
        entry.add(variableTag(node), [
          ...(scope.inlinedAt
            ? [[At.AbstractOrigin, this.abstractVariable(node, scope)] as const]
            : this.variable(node)),
          [At.Location, location],
        ]);
      }
    }
  }

  private addScope(parent: Entry, { node, call, ranges }: Scope, label: string): Entry {
    const extent = this.extent(label, ranges);
    if (node.tag !== "DISubprogram") return parent.add(DwarfTag.LexicalBlock, extent);
    if (!call) return parent.add(DwarfTag.Subprogram, [...extent, ...this.declaration(node)]);
    return parent.add(DwarfTag.InlinedSubroutine, [
      [At.AbstractOrigin, this.abstractEntry(node)],
      ...extent,
      [At.CallFile, this.files.indexOf(call.file)],
      [At.CallLine, call.line],
      [At.CallColumn, call.column],
    ]);
  }

  private abstractEntry(subprogram: IrMetadataNode): Entry {
    return lookUp(this.abstractEntries, subprogram, () =>
      this.root.add(DwarfTag.Subprogram, [...this.declaration(subprogram), [At.Inline, WAS_INLINED]]),
    );
  }

  /** A block's variables get an abstract block, so that a debugger does not take them for the whole function's. */
  private abstractVariable(variable: IrMetadataNode, { node, subprogram }: Scope): Entry {
    return lookUp(this.abstractEntries, variable, () => {
      const callee = this.abstractEntry(subprogram);
      const owner = lookUp(this.abstractEntries, node, () => callee.add(DwarfTag.LexicalBlock, []));
      return owner.add(variableTag(variable), this.variable(variable));
    });
  }

  private variable(node: IrMetadataNode): Attributes {
    return [
      [At.Name, textField(node, "name")],
      [At.DeclaredFile, this.files.indexOf(nodeField(node, "file"))],
      [At.DeclaredLine, numberField(node, "line")],
      [At.Type, this.types.entryOf(nodeField(node, "type"))],
      [At.Artificial, flagField(node, "Artificial")],
    ];
  }

  private declaration(subprogram: IrMetadataNode): Attributes {
    const isLocal = textField(subprogram, "spFlags")?.includes("DISPFlagLocalToUnit") ?? false;
    const result = nodeField(nodeField(subprogram, "type"), "types")?.operands.at(0);
    return [
      [At.Name, textField(subprogram, "name")],
      [At.LinkageName, textField(subprogram, "linkageName")],
      [At.DeclaredFile, this.files.indexOf(nodeField(subprogram, "file"))],
      [At.DeclaredLine, numberField(subprogram, "line")],
      [At.Type, this.types.entryOf(result?.kind === "node" ? result : undefined)],
      [At.External, isLocal ? undefined : true],
    ];
  }

  private extent(label: string, ranges: Scope["ranges"]): Attributes {
    if (ranges.length === 1) {
      const [{ start, end }] = ranges;
      return [
        [At.LowPc, { address: { label, offset: start } }],
        [At.HighPc, end - start],
      ];
    }
    const { rangeLists } = this.shared;
    const offset = rangeLists.here;
    rangeLists.u8(RangeEntry.Base).address({ label, offset: 0 });
    for (const { start, end } of ranges) rangeLists.u8(RangeEntry.OffsetPair).unsigned(start).unsigned(end);
    rangeLists.u8(RangeEntry.End);
    return [[At.Ranges, { offset }]];
  }
}

function variableTag(variable: IrMetadataNode): number {
  return numberField(variable, "arg") > 0 ? DwarfTag.Parameter : DwarfTag.Variable;
}
