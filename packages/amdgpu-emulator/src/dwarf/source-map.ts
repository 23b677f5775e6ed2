/** Tells from a code object's DWARF 5 where its code comes from. Damaged DWARF tells nothing. */
import { DwarfAttribute as At, DwarfTag } from "@wavesmith/amdgpu-machine";
import type { StackFrame } from "../fault.ts";
import { Cursor, type DebugSections } from "./cursor.ts";
import { LineTable } from "./line-table.ts";
import { Unit } from "./unit.ts";

export class SourceMap {
  private readonly units: Unit[] = [];

  constructor(private readonly sections: DebugSections) {
    const cursor = new Cursor(sections, "info");
    unlessDamaged(() => {
      while (!cursor.isAtEnd) this.units.push(new Unit(sections, cursor));
    });
  }

  /** The innermost first; none if the address is not described. */
  framesAt(address: number): StackFrame[] {
    for (const unit of this.units) {
      const frames = unlessDamaged(() => this.framesIn(unit, address)) ?? [];
      if (frames.length > 0) return frames;
    }
    return [];
  }

  private framesIn(unit: Unit, address: number): StackFrame[] {
    const table = new LineTable(this.sections, unit.own(At.StatementList));
    const innermost = table.positionOf(address);
    if (!innermost) return [];
    let position = innermost;
    const frame = (name: string | undefined, isInlined: boolean): StackFrame => {
      const { line, column } = position;
      const file = table.fileName(position.file);
      return { address, name, isInlined, source: file === undefined ? undefined : { file, line, column } };
    };
    const frames = unit.scopesAt(address).map((scope) => {
      const own = frame(unit.nameOf(scope), scope.tag === DwarfTag.InlinedSubroutine);
      const [file, line, column] = [At.CallFile, At.CallLine, At.CallColumn].map(
        (attribute) => scope.attributes.get(attribute)?.value ?? 0,
      );
      position = { file, line, column };
      return own;
    });
    return frames.length > 0 ? frames : [frame(undefined, false)];
  }
}

export function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
