/** The numbers of DWARF 5 that code objects are written and read with. */

export const DwarfTag = {
  Parameter: 0x05,
  LexicalBlock: 0x0b,
  CompileUnit: 0x11,
  InlinedSubroutine: 0x1d,
  Subrange: 0x21,
  BaseType: 0x24,
  Enumerator: 0x28,
  Subprogram: 0x2e,
  Variable: 0x34,
  UnspecifiedType: 0x3b,
} as const;

export const DwarfAttribute = {
  Location: 0x02,
  Name: 0x03,
  ByteSize: 0x0b,
  BitSize: 0x0d,
  StatementList: 0x10,
  LowPc: 0x11,
  HighPc: 0x12,
  Language: 0x13,
  Directory: 0x1b,
  Constant: 0x1c,
  Inline: 0x20,
  LowerBound: 0x22,
  Producer: 0x25,
  AbstractOrigin: 0x31,
  AddressClass: 0x33,
  Artificial: 0x34,
  Count: 0x37,
  MemberLocation: 0x38,
  DeclaredFile: 0x3a,
  DeclaredLine: 0x3b,
  Declaration: 0x3c,
  Encoding: 0x3e,
  External: 0x3f,
  Specification: 0x47,
  Type: 0x49,
  Ranges: 0x55,
  CallColumn: 0x57,
  CallFile: 0x58,
  CallLine: 0x59,
  BitOffset: 0x6b,
  EnumClass: 0x6d,
  LinkageName: 0x6e,
  StringOffsetsBase: 0x72,
  AddressBase: 0x73,
  RangeListsBase: 0x74,
  Vector: 0x2107,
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
