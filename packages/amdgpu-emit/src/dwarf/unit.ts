/** Describes a compile unit: its functions, and the calls that were inlined into them. */
import { DwarfAttribute as At, DwarfTag, RangeEntry } from "@wavesmith/amdgpu-machine";
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import { Entry, type Attributes } from "./entries.ts";
import type { FunctionLines } from "./function-lines.ts";
import { inlinedFrames, type InlinedFrame } from "./inlining.ts";
import { FileTable } from "./line-table.ts";
import type { DebugSection, Place } from "./section.ts";
import { nodeField, numberField, textField, type SourceLocations } from "./source.ts";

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

export class CompileUnit {
  readonly files: FileTable;
  readonly root: Entry;
  /** What all inlined copies of a function share. */
  private readonly abstractEntries = new Map<IrMetadataNode, Entry>();

  constructor(
    unit: IrMetadataNode | undefined,
    functions: readonly FunctionLines[],
    lineTable: Place,
    private readonly rangeLists: DebugSection,
    private readonly locations: SourceLocations,
  ) {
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
    for (const { label, size } of functions)
      rangeLists.u8(RangeEntry.StartAndLength).address({ label, offset: 0 }).unsigned(size);
    rangeLists.u8(RangeEntry.End);
    for (const fn of functions) this.addFunction(fn);
  }

  private addFunction(fn: FunctionLines): void {
    const own = this.root.add(DwarfTag.Subprogram, [
      ...this.extent(fn.label, [{ start: 0, end: fn.size }]),
      ...this.declaration(fn.subprogram),
    ]);
    const entries = new Map<InlinedFrame | undefined, Entry>();
    for (const frame of inlinedFrames(fn, this.locations)) {
      const { callee, call, caller, ranges } = frame;
      const entry = (entries.get(caller) ?? own).add(DwarfTag.InlinedSubroutine, [
        [At.AbstractOrigin, this.abstractEntry(callee)],
        ...this.extent(fn.label, ranges),
        [At.CallFile, this.files.indexOf(call.file)],
        [At.CallLine, call.line],
        [At.CallColumn, call.column],
      ]);
      entries.set(frame, entry);
    }
  }

  private abstractEntry(subprogram: IrMetadataNode): Entry {
    let entry = this.abstractEntries.get(subprogram);
    if (entry) return entry;
    entry = this.root.add(DwarfTag.Subprogram, [...this.declaration(subprogram), [At.Inline, WAS_INLINED]]);
    this.abstractEntries.set(subprogram, entry);
    return entry;
  }

  private declaration(subprogram: IrMetadataNode): Attributes {
    const isLocal = textField(subprogram, "spFlags")?.includes("DISPFlagLocalToUnit") ?? false;
    return [
      [At.Name, textField(subprogram, "name")],
      [At.LinkageName, textField(subprogram, "linkageName")],
      [At.DeclaredFile, this.files.indexOf(nodeField(subprogram, "file"))],
      [At.DeclaredLine, numberField(subprogram, "line")],
      [At.External, isLocal ? undefined : true],
    ];
  }

  private extent(label: string, ranges: InlinedFrame["ranges"]): Attributes {
    if (ranges.length === 1) {
      const [{ start, end }] = ranges;
      return [
        [At.LowPc, { address: { label, offset: start } }],
        [At.HighPc, end - start],
      ];
    }
    const { rangeLists } = this;
    const offset = rangeLists.here;
    rangeLists.u8(RangeEntry.Base).address({ label, offset: 0 });
    for (const { start, end } of ranges) rangeLists.u8(RangeEntry.OffsetPair).unsigned(start).unsigned(end);
    rangeLists.u8(RangeEntry.End);
    return [[At.Ranges, { offset }]];
  }
}
