/** Writes the tables of constructors and destructors. */
import { structorsOf } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { layOutConstant, type IrRelocation, type IrVariable, type ParsedModule } from "@wavesmith/llvm-ir";
import type { Output } from "./output.ts";
import type { Symbols } from "./symbols.ts";

const ADDRESS_BYTES = 8;
/** The last to run, whose section has no number. */
const DEFAULT_PRIORITY = 65_535;

interface Entry {
  readonly priority: number;
  readonly callee: IrRelocation;
}

/** Unless the object `isWholeProgram`, it is the linker that sorts the entries and marks their ends. */
export function writeStructors(
  ir: ParsedModule,
  isWholeProgram: boolean,
  symbols: Symbols,
  output: Output,
): void {
  for (const { variable, kernel, section, start, end } of structorsOf(ir)) {
    if (!symbols.isDefined(kernel)) {
      const message = `'${variable.name}' cannot be written to a code object without the kernel '${kernel}'`;
      throw unsupported({ message, location: variable.location });
    }
    const open = (priority: number): void => {
      output.switchTo({
        name: priority === DEFAULT_PRIORITY ? section : `${section}.${priority}`,
        kind: "data",
      });
      output.align(ADDRESS_BYTES);
    };
    const markEnd = (name: string): void => {
      open(DEFAULT_PRIORITY);
      output.define(symbols.define(name), () => undefined);
    };
    if (isWholeProgram) markEnd(start);
    for (const { priority, callee } of entriesOf(variable, ir)) {
      if (!isWholeProgram) open(priority);
      output.address(symbols.use(callee.symbol), callee.addend, ADDRESS_BYTES);
    }
    if (isWholeProgram) markEnd(end);
  }
}

/** By priority. A null entry is left out. */
function entriesOf({ initializer, location }: IrVariable, { dataLayout }: ParsedModule): Entry[] {
  const entries = (initializer?.kind === "aggregate" ? initializer.elements : []).flatMap((element) => {
    if (element.kind !== "aggregate" || element.elements.length < 2) return [];
    const [number, address] = element.elements;
    const priority = number.kind === "number" ? Math.min(Number(number.bits), DEFAULT_PRIORITY) : 0;
    return layOutConstant(address, dataLayout, { location }).relocations.map((callee) => ({
      priority,
      callee,
    }));
  });
  return entries.sort((a, b) => a.priority - b.priority);
}
