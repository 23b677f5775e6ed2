/** Collects what is known of a module's code while it is written, and then writes that as DWARF 5. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { IrMetadataNode, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import type { Instruction } from "@wavesmith/mir-core";
import type { Output } from "../object/output.ts";
import { debugLabel } from "../object/symbols.ts";
import { CallFrame, callFrameSection } from "./call-frames.ts";
import { EntryWriter } from "./entries.ts";
import { FunctionLines } from "./function-lines.ts";
import { writeLineTable } from "./line-table.ts";
import { ADDRESS_BYTES, DebugSection, DWARF_VERSION } from "./section.ts";
import { nodeField, SourceLocations, subprogramOf } from "./source.ts";
import { CompileUnit } from "./unit.ts";
import { FunctionVariables } from "./variables/function-variables.ts";

/** Is told of a function's code as it is written. Offsets count from `label`, which goes before the first byte. */
export interface CodeObserver {
  readonly label: string;
  startBlock(id: number, offset: number): void;
  add(instruction: Instruction, start: number, end: number): void;
}

export class DebugInfo {
  private readonly isWanted: boolean;
  private readonly frames: CallFrame[] = [];
  private readonly locations: SourceLocations;
  private readonly functions: FunctionLines[] = [];
  private readonly variables = new Map<FunctionLines, FunctionVariables>();

  constructor(private readonly ir: ParsedModule) {
    this.isWanted = [...ir.functions.values()].some((fn) => subprogramOf(fn) !== undefined);
    this.locations = new SourceLocations(ir);
  }

  /**
   * `undefined` in a module without debug info. Otherwise even a function that has none gets call-frame
   * information, so that a debugger can find its callers.
   */
  startFunction(fn: AmdgpuFunction, source: ParsedFunction | undefined): CodeObserver | undefined {
    if (!this.isWanted) return undefined;
    const label = debugLabel(String(this.frames.length));
    const frame = new CallFrame(label, fn);
    this.frames.push(frame);
    const subprogram = subprogramOf(source);
    const lines = subprogram && new FunctionLines(label, subprogram, this.locations);
    const variables = source && FunctionVariables.of(fn, source, this.ir, this.locations);
    if (lines) this.functions.push(lines);
    if (lines && variables) this.variables.set(lines, variables);
    return {
      label,
      startBlock(id, offset): void {
        frame.startBlock(id);
        lines?.startBlock(offset);
        variables?.startBlock(id);
      },
      add(instruction, start, end): void {
        frame.add(instruction, start, end);
        lines?.add(instruction, start, end);
        variables?.add(instruction, start, end);
      },
    };
  }

  writeTo(output: Output): void {
    const units = this.functionsByUnit();
    if (units.size === 0) return;
    const entries = new EntryWriter();
    const lines = new DebugSection("line");
    const rangeLists = new DebugSection("rnglists");
    const locationLists = new DebugSection("loclists");
    const shared = { rangeLists, locationLists, locations: this.locations, variables: this.variables };
    const writeUnits = (): void => {
      for (const [node, functions] of units) {
        const { root, files } = new CompileUnit(node, functions, lines.here, shared);
        entries.writeUnit(root);
        writeLineTable(lines, files, functions);
      }
    };
    withListHeader(rangeLists, () => {
      if (this.variables.size > 0) withListHeader(locationLists, writeUnits);
      else writeUnits();
    });
    for (const section of [entries.abbreviations, entries.info, rangeLists, locationLists, lines])
      section.writeTo(output);
    callFrameSection(this.frames).writeTo(output);
  }

  private functionsByUnit(): Map<IrMetadataNode | undefined, FunctionLines[]> {
    const units = new Map<IrMetadataNode | undefined, FunctionLines[]>();
    for (const fn of this.functions) {
      if (fn.size === 0) continue;
      const unit = nodeField(fn.subprogram, "unit");
      const others = units.get(unit);
      if (others) others.push(fn);
      else units.set(unit, [fn]);
    }
    return units;
  }
}

function withListHeader(section: DebugSection, writeLists: () => void): void {
  section.sized(() => {
    // There are no segments, and no table of the lists' offsets.
    section.u16(DWARF_VERSION).u8(ADDRESS_BYTES).u8(0).u32(0);
    writeLists();
  });
}
