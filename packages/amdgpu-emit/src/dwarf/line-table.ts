/** Writes the line table of a compile unit, with one sequence for each function. */
import { DwarfForm, ExtendedLineOpcode, LineContent, LineOpcode } from "@wavesmith/amdgpu-machine";
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import type { FunctionLines } from "./function-lines.ts";
import { ADDRESS_BYTES, DWARF_VERSION, type DebugSection } from "./section.ts";
import { textField } from "./source.ts";

/** Addresses advance in these units. */
const INSTRUCTION_BYTES = 4;
const LINE_BASE = -5;
const LINE_RANGE = 14;
/** How many operands each standard opcode has. */
const OPERAND_COUNTS = Uint8Array.of(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1);
const FIRST_SPECIAL = OPERAND_COUNTS.length + 1;
const LAST_SPECIAL = 255;

/** Numbers files and their directories. The compile unit's own are 0. */
export class FileTable {
  readonly directories = new Map<string, number>();
  readonly files: { readonly name: string; readonly directory: number }[] = [];
  private readonly byPath = new Map<string, number>();
  private readonly byNode = new Map<IrMetadataNode | undefined, number>();

  constructor(main: IrMetadataNode | undefined) {
    this.indexOf(main);
  }

  indexOf(file: IrMetadataNode | undefined): number {
    let index = this.byNode.get(file);
    if (index === undefined) this.byNode.set(file, (index = this.add(file)));
    return index;
  }

  private add(file: IrMetadataNode | undefined): number {
    const given = textField(file, "filename") ?? "";
    const name = given === "" ? "<unknown>" : given;
    const folder = textField(file, "directory") ?? "";
    const directory = this.directories.get(folder) ?? this.directories.size;
    this.directories.set(folder, directory);
    const path = name.startsWith("/") ? name : `${folder}/${name}`;
    const index = this.byPath.get(path) ?? this.files.push({ name, directory }) - 1;
    this.byPath.set(path, index);
    return index;
  }
}

export function writeLineTable(
  section: DebugSection,
  files: FileTable,
  functions: readonly FunctionLines[],
): void {
  for (const { rows } of functions) for (const { location } of rows) files.indexOf(location.file);
  section.sized(() => {
    section.u16(DWARF_VERSION).u8(ADDRESS_BYTES).u8(0);
    section.sized(() => {
      writeHeader(section, files);
    });
    for (const fn of functions) writeSequence(section, files, fn);
  });
}

function writeHeader(section: DebugSection, { directories, files }: FileTable): void {
  // An instruction is one operation, and every row is a statement.
  section.u8(INSTRUCTION_BYTES).u8(1).u8(1);
  section.u8(LINE_BASE).u8(LINE_RANGE).u8(FIRST_SPECIAL).append(OPERAND_COUNTS);
  section.u8(1).u8(LineContent.Path).u8(DwarfForm.String).unsigned(directories.size);
  for (const directory of directories.keys()) section.string(directory);
  section.u8(2).u8(LineContent.Path).u8(DwarfForm.String).u8(LineContent.Directory).u8(DwarfForm.Unsigned);
  section.unsigned(files.length);
  for (const { name, directory } of files) section.string(name).unsigned(directory);
}

function writeSequence(
  section: DebugSection,
  files: FileTable,
  { label, rows, size, prologueEnd }: FunctionLines,
): void {
  section
    .u8(LineOpcode.Extended)
    .u8(1 + ADDRESS_BYTES)
    .u8(ExtendedLineOpcode.SetAddress)
    .address({ label, offset: 0 });
  let last = { offset: 0, file: 1, line: 1, column: 0 };
  for (const { offset, location } of rows) {
    const { line, column } = location;
    const file = files.indexOf(location.file);
    if (file !== last.file) section.u8(LineOpcode.SetFile).unsigned(file);
    if (column !== last.column) section.u8(LineOpcode.SetColumn).unsigned(column);
    if (offset === prologueEnd) section.u8(LineOpcode.SetPrologueEnd);
    addRow(section, (offset - last.offset) / INSTRUCTION_BYTES, line - last.line);
    last = { offset, file, line, column };
  }
  section.u8(LineOpcode.AdvancePc).unsigned((size - last.offset) / INSTRUCTION_BYTES);
  section.u8(LineOpcode.Extended).u8(1).u8(ExtendedLineOpcode.EndSequence);
}

/** A special opcode adds a row, and advances the address and the line if they move little. */
function addRow(section: DebugSection, steps: number, lines: number): void {
  const isNear = lines >= LINE_BASE && lines < LINE_BASE + LINE_RANGE;
  if (!isNear) section.u8(LineOpcode.AdvanceLine).signed(lines);
  const opcode = FIRST_SPECIAL + (isNear ? lines : 0) - LINE_BASE;
  if (opcode + steps * LINE_RANGE <= LAST_SPECIAL) section.u8(opcode + steps * LINE_RANGE);
  else section.u8(LineOpcode.AdvancePc).unsigned(steps).u8(opcode);
}
