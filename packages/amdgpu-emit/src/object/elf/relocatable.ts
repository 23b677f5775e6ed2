/** Writes an object for a linker. */
import {
  fileSection,
  FileType,
  fromObject,
  numberSections,
  placesOf,
  relocationSection,
  SectionFlag,
  SectionType,
  SymbolTable,
  writeElf,
  writeRelocation,
} from "./format.ts";
import type { ObjectFile } from "./model.ts";

export function writeRelocatable({ identity, sections, symbols }: ObjectFile): Uint8Array {
  const own = new Map(sections.map((section) => [section, fromObject(section)]));
  numberSections([...own.values()]);
  const table = new SymbolTable([...symbols.values()], "static");
  table.write(placesOf(own));
  const relocationTables = [...own].flatMap(([{ name, relocations }, { index }]) => {
    if (relocations.length === 0) return [];
    const section = relocationSection(`.rela${name}`, SectionFlag.InfoLink, table, relocations.length);
    section.info = index;
    for (const { offset, type, symbol, addend } of relocations) {
      writeRelocation(section, offset, type, table.indexOf(symbol), addend);
    }
    return section;
  });
  const stackNote = fileSection({
    name: ".note.GNU-stack",
    type: SectionType.Contents,
    flags: 0,
    alignment: 1,
  });
  const all = [...own.values(), ...relocationTables, stackNote, table.section, table.names];
  numberSections(all);
  return writeElf({ identity, type: FileType.Relocatable, programHeaders: new Uint8Array(), sections: all });
}
