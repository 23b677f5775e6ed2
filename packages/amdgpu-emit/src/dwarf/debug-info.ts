/** Collects what is known of a module's code while it is written, and then writes that as DWARF 5. */
import type { IrMetadataNode, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import type { Output } from "../object/output.ts";
import { debugLabel } from "../object/symbols.ts";
import { EntryWriter } from "./entries.ts";
import { FunctionLines } from "./function-lines.ts";
import { writeLineTable } from "./line-table.ts";
import { ADDRESS_BYTES, DebugSection, DWARF_VERSION } from "./section.ts";
import { nodeField, SourceLocations, subprogramOf } from "./source.ts";
import { CompileUnit } from "./unit.ts";

export class DebugInfo {
  private readonly locations: SourceLocations;
  private readonly functions: FunctionLines[] = [];

  constructor(ir: ParsedModule) {
    this.locations = new SourceLocations(ir);
  }

  /** `undefined` for a function without debug info. */
  startFunction(fn: ParsedFunction | undefined): FunctionLines | undefined {
    const subprogram = subprogramOf(fn);
    if (!subprogram) return undefined;
    const lines = new FunctionLines(debugLabel(String(this.functions.length)), subprogram, this.locations);
    this.functions.push(lines);
    return lines;
  }

  writeTo(output: Output): void {
    const units = this.functionsByUnit();
    if (units.size === 0) return;
    const entries = new EntryWriter();
    const lines = new DebugSection("line");
    const rangeLists = new DebugSection("rnglists");
    rangeLists.sized(() => {
      // There are no segments, and no table of the lists' offsets.
      rangeLists.u16(DWARF_VERSION).u8(ADDRESS_BYTES).u8(0).u32(0);
      for (const [node, functions] of units) {
        const { root, files } = new CompileUnit(node, functions, lines.here, rangeLists, this.locations);
        entries.writeUnit(root);
        writeLineTable(lines, files, functions);
      }
    });
    for (const section of [entries.abbreviations, entries.info, rangeLists, lines]) section.writeTo(output);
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
