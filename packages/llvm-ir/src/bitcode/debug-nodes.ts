/** The specialized nodes of debug info: the fields of each record, and how text spells them. */
import type { BitRecord } from "./bitstream.ts";
import { CONVENTIONS, ENCODINGS, LANGUAGES, OPERATIONS, TAGS, type DwarfNames } from "./dwarf-names.ts";
import { unknown } from "./errors.ts";
import { flagWords, words } from "./spelling.ts";
import { checkedWidth } from "./types.ts";

/**
 * By record code, a node's tag and the fields after its header, as `name:form`. The form is a reference to metadata
 * unless it is given. A field that is zero is left out, as LLVM does, unless `!` follows it. Older writers stop early.
 */
const LAYOUTS: Readonly<Record<number, string>> = {
  7: "DILocation line:number! column:number scope:node inlinedAt isImplicitCode:boolean atomGroup:number atomRank:number",
  13: "DISubrange count:bound lowerBound:bound upperBound:bound stride:bound",
  15: "DIBasicType tag:tag name size:size align:number encoding:encoding flags:flags num_extra_inhabitants:number dataSize:number",
  16: "DIFile filename:string! directory:string! checksumkind:checksum checksum source",
  17: `DIDerivedType tag:tag name file line:number scope baseType! size:size align:number offset:size flags:flags extraData
    dwarfAddressSpace:successor annotations`,
  18: `DICompositeType tag:tag name file line:number scope baseType size:size align:number offset:size flags:flags elements
    runtimeLang:language vtableHolder templateParams identifier discriminator dataLocation associated allocated rank:bound
    annotations num_extra_inhabitants:number specification`,
  19: "DISubroutineType flags:flags types! cc:convention",
  20: `DICompileUnit language:language! file! producer isOptimized:boolean! flags runtimeVersion:number! splitDebugFilename
    emissionKind:emission! enums retainedTypes subprograms globals imports dwoId:number macros splitDebugInlining:boolean!
    debugInfoForProfiling:boolean nameTableKind:nameTable rangesBaseAddress:boolean sysroot sdk`,
  21: `DISubprogram scope! name linkageName file line:number type scopeLine:number containingType spFlags:subprogram!
    virtualIndex:slot flags:flags unit templateParams declaration retainedNodes thisAdjustment:signed thrownTypes
    annotations targetFuncName keyInstructions:boolean`,
  22: "DILexicalBlock scope! file line:number column:number",
  23: "DILexicalBlockFile scope! file discriminator:number!",
  24: "DINamespace scope! name",
  25: "DITemplateTypeParameter name type! defaulted:boolean",
  26: "DITemplateValueParameter tag:tag name type defaulted:boolean value:metadata!",
  27: `DIGlobalVariable scope! name linkageName file line:number type isLocal:boolean! isDefinition:boolean! declaration
    templateParams align:number annotations`,
  28: "DILocalVariable scope! name file line:number type arg:number flags:flags align:number annotations",
  31: "DIImportedEntity tag:tag scope! entity line:number name file elements",
  32: "DIModule file scope! name configMacros includePath apinotes line:number isDecl:boolean",
  33: "DIMacro type:macro line:number name value",
  34: "DIMacroFile type:macro line:number file! nodes",
  37: "DIGlobalVariableExpression var expr",
  40: "DILabel scope! name file! line:number! column:number",
  41: "DIStringType tag:tag name stringLength stringLengthExpression stringLocationExpression size:size align:number encoding:encoding",
  44: "DICommonBlock scope! declaration name file line:number",
  45: "DIGenericSubrange count lowerBound upperBound stride",
  47: "DIAssignID",
};
const Code = {
  enumerator: 14,
  basicType: 15,
  composite: 18,
  namespace: 24,
  templateValue: 26,
  macroFile: 34,
} as const;
/** Text leaves these tags out. */
const USUAL_TAGS: DwarfNames = {
  [Code.basicType]: "DW_TAG_base_type",
  [Code.templateValue]: "DW_TAG_template_value_parameter",
  [Code.macroFile]: "DW_MACINFO_start_file",
};

const NODES = new Map(
  Object.entries(LAYOUTS).map(([code, layout]) => {
    const [tag, ...specifications] = layout.split(/\s+/);
    const fields = specifications.map((each) => {
      const [name, form = "reference"] = each.replace("!", "").split(":");
      return { label: `${name}: `, form, isRequired: each.endsWith("!") || form === "node" };
    });
    return [Number(code), { tag, fields }];
  }),
);

const ENUMERATIONS: Readonly<Record<string, DwarfNames | undefined>> = {
  tag: TAGS,
  encoding: ENCODINGS,
  language: LANGUAGES,
  convention: CONVENTIONS,
  checksum: words("- CSK_MD5 CSK_SHA1 CSK_SHA256"),
  emission: words("NoDebug FullDebug LineTablesOnly DebugDirectivesOnly"),
  nameTable: words("Default GNU None Apple"),
  macro: words("- DW_MACINFO_define DW_MACINFO_undef DW_MACINFO_start_file DW_MACINFO_end_file"),
  boolean: words("false true"),
};
const ACCESSES = ["", " Private", " Protected", " Public"];
const INHERITANCES = ["", " SingleInheritance", " MultipleInheritance", " VirtualInheritance"];
const FLAGS =
  words(`- - FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete ObjectPointer
  Vector StaticMember LValueReference RValueReference ExportSymbols - - IntroducedVirtual BitField NoReturn -
  TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed`);
const SUBPROGRAM_FLAGS = words(
  "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted - ObjCDirect",
);

/** The flags of a subprogram that has a slot in a virtual table, be it slot 0. */
const VIRTUALITY = 3;

/** The text of the metadata of an id. */
type Lookup = (id: number) => string;

/** A node without its `distinct`, which is the lowest bit of its first operand. */
export function debugNode(record: BitRecord, lookup: Lookup): string {
  const { code } = record;
  const header = record.next();
  if (code === Code.enumerator) return enumerator(record, header, lookup);
  const node = NODES.get(code);
  if (!node) throw unknown(`the metadata code ${code}`);
  // Since LLVM 21, a bit of the header says that sizes and offsets are metadata.
  const sizeForm = header & (code === Code.composite ? 4 : 2) ? "size" : "number";
  const { operands } = record;
  let text = `!${node.tag}(`;
  let separator = "";
  for (let index = 1; index < operands.length && index <= node.fields.length; index++) {
    const field = node.fields[index - 1];
    const { form } = field;
    const isRequired = field.isRequired || (form === "slot" && (operands[index - 1] & VIRTUALITY) !== 0);
    if (operands[index] === 0 && !isRequired) continue;
    record.position = index;
    const value = fieldText(form === "size" ? sizeForm : form, record, lookup);
    if (form === "size" ? value === "0" : index === 1 && value === USUAL_TAGS[code]) continue;
    text += separator + field.label + value;
    separator = ", ";
  }
  return code === Code.namespace && header & 2 ? `${text}, exportSymbols: true)` : `${text})`;
}

function fieldText(form: string, record: BitRecord, lookup: Lookup): string {
  if (form === "signed") return String(BigInt.asIntN(32, record.nextBig()));
  if (form === "number") return String(record.exact ? record.nextBig() : record.next());
  const value = record.next();
  switch (form) {
    case "node":
      return lookup(value);
    case "metadata":
      return value === 0 ? "null" : lookup(value - 1);
    case "reference":
    case "string":
      if (value === 0) return form === "string" ? '""' : "null";
      return fieldReference(lookup(value - 1));
    case "bound":
    case "size":
      return lookup(value - 1).replace(/^i\d+ /, "");
    case "successor":
      return String(value - 1);
    case "flags":
      return union(
        "DIFlag",
        ACCESSES[value & 3] + INHERITANCES[(value >>> 16) & 3] + flagWords(FLAGS, value),
      );
    case "subprogram":
      return union("DISPFlag", flagWords(SUBPROGRAM_FLAGS, value));
    default:
      return ENUMERATIONS[form]?.[value] ?? String(value);
  }
}

/** In a field, a string has no `!`. */
function fieldReference(text: string): string {
  return text.startsWith('!"') ? text.slice(1) : text;
}

function union(prefix: string, names: string): string {
  return names === "" ? "0" : prefix + names.slice(1).replaceAll(" ", ` | ${prefix}`);
}

function enumerator(record: BitRecord, header: number, lookup: Lookup): string {
  const bits = checkedWidth(record.next());
  const name = fieldText("string", record, lookup);
  const value = record.nextWide(record.left, bits);
  return `!DIEnumerator(name: ${name}, value: ${header & 2 ? `${BigInt.asUintN(bits, value)}, isUnsigned: true` : value})`;
}

const ONE_ARGUMENT = /_(?:constu|consts|plus_uconst|x?deref_size|regx|tag_offset|entry_value|arg)$/;
const TWO_ARGUMENTS = /_(?:fragment|LLVM_convert|bregx|extract_bits_.ext)$/;

export function debugExpression(record: BitRecord): string {
  record.next();
  const operations = record.repeat(() => {
    const code = record.next();
    const name = OPERATIONS[code];
    if (name === undefined) throw unknown(`the DWARF operation ${code}`);
    if (name === "DW_OP_LLVM_convert") return `${name}, ${record.next()}, ${ENCODINGS[record.next()] ?? 0}`;
    if (TWO_ARGUMENTS.test(name)) return `${name}, ${record.nextBig()}, ${record.nextBig()}`;
    return ONE_ARGUMENT.test(name) ? `${name}, ${record.nextBig()}` : name;
  });
  return `!DIExpression(${operations.join(", ")})`;
}
