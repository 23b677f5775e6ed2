/** The numbers of DWARF 5 that code objects are written and read with. */

export const DwarfTag = { CompileUnit: 0x11, InlinedSubroutine: 0x1d, Subprogram: 0x2e } as const;

export const DwarfAttribute = {
  Name: 0x03,
  StatementList: 0x10,
  LowPc: 0x11,
  HighPc: 0x12,
  Language: 0x13,
  Directory: 0x1b,
  Inline: 0x20,
  Producer: 0x25,
  AbstractOrigin: 0x31,
  DeclaredFile: 0x3a,
  DeclaredLine: 0x3b,
  External: 0x3f,
  Specification: 0x47,
  Ranges: 0x55,
  CallColumn: 0x57,
  CallFile: 0x58,
  CallLine: 0x59,
  LinkageName: 0x6e,
  StringOffsetsBase: 0x72,
  AddressBase: 0x73,
  RangeListsBase: 0x74,
} as const;

export const DwarfForm = {
  Address: 0x01,
  Block2: 0x03,
  Block4: 0x04,
  Data2: 0x05,
  Data4: 0x06,
  Data8: 0x07,
  String: 0x08,
  Block: 0x09,
  Block1: 0x0a,
  Data1: 0x0b,
  Flag: 0x0c,
  Signed: 0x0d,
  StringOffset: 0x0e,
  Unsigned: 0x0f,
  SectionReference: 0x10,
  Reference4: 0x13,
  SectionOffset: 0x17,
  Expression: 0x18,
  Present: 0x19,
  StringIndex: 0x1a,
  AddressIndex: 0x1b,
  Data16: 0x1e,
  LineStringOffset: 0x1f,
  ImplicitConstant: 0x21,
  LocationListIndex: 0x22,
  RangeListIndex: 0x23,
  StringIndex1: 0x25,
  StringIndex2: 0x26,
  StringIndex3: 0x27,
  StringIndex4: 0x28,
} as const;

/** The standard opcodes of a line program. */
export const LineOpcode = {
  Extended: 0,
  Copy: 1,
  AdvancePc: 2,
  AdvanceLine: 3,
  SetFile: 4,
  SetColumn: 5,
  ConstantAddPc: 8,
  FixedAdvancePc: 9,
  SetPrologueEnd: 10,
} as const;

export const ExtendedLineOpcode = { EndSequence: 1, SetAddress: 2 } as const;

/** What a column of a line table's directories or files holds. */
export const LineContent = { Path: 1, Directory: 2 } as const;

export const RangeEntry = {
  End: 0,
  BaseIndex: 1,
  IndexAndLength: 3,
  OffsetPair: 4,
  Base: 5,
  StartAndLength: 7,
} as const;
