/** Reads attributes and calling conventions. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { IrAttributed } from "../model/code.ts";
import type { IrAttributes } from "../model/summary.ts";
import type { IrType } from "../model/types.ts";
import type { Cursor, ModuleScope } from "./cursor.ts";
import type { Key } from "./lexer.ts";
import { atType, readType } from "./types.ts";

export type AttributeTable = Record<string, string | undefined>;

const TYPED_ATTRIBUTES = new Set(["byval", "byref", "sret", "elementtype", "inalloca", "preallocated"]);
const KNOWN_ATTRIBUTES = new Set([
  ...TYPED_ATTRIBUTES,
  ...`align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures cold convergent
  coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind denormal_fpenv dereferenceable
  dereferenceable_or_null disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable immarg
  inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint inreg jumptable memory minsize mustprogress
  naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource noduplicate noext
  nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile norecurse noredzone noreturn
  nosanitize_bounds nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug optforfuzzing optnone
  optsize presplitcoroutine range readnone readonly returned returns_twice safestack sanitize_address sanitize_alloc_token
  sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
  sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile speculatable
  speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable vscale_range willreturn
  writable writeonly zeroext`.split(/\s+/),
]);
/** Attributes whose value follows after a space. */
const SPACED_ATTRIBUTES = new Set(["align", "section", "partition", "gc"]);

const USUAL_ATTRIBUTE = "noundef";

const CONVENTION = /^(?:\w+cc|(?:amdgpu|spir|ptx|aarch64|riscv)_\w+|cc\d*)$/;
const CONVENTIONS_BY_NUMBER: Readonly<Record<string, string | undefined>> = {
  0: "ccc",
  8: "fastcc",
  9: "coldcc",
  75: "spir_func",
  76: "spir_kernel",
  87: "amdgpu_vs",
  88: "amdgpu_gs",
  89: "amdgpu_ps",
  90: "amdgpu_cs",
  91: "amdgpu_kernel",
  93: "amdgpu_hs",
  95: "amdgpu_ls",
  96: "amdgpu_es",
  100: "amdgpu_gfx",
  104: "amdgpu_cs_chain",
  105: "amdgpu_cs_chain_preserve",
  124: "amdgpu_gfx_whole_wave",
};

/** Without a prototype, so that an attribute may have any name. */
export function emptyAttributes(): AttributeTable {
  return Object.create(null) as AttributeTable;
}

export const NO_ATTRIBUTES: IrAttributed = {
  attributes: Object.freeze(emptyAttributes()),
  pointeeType: undefined,
};

/** An optional calling convention. */
export function readConvention(cursor: Cursor): string {
  const { word } = cursor;
  if (word === "" || cursor.types.keywords.has(word) || !CONVENTION.test(word)) return "ccc";
  cursor.next();
  if (cursor.at("(")) cursor.skipBrackets();
  if (!/^cc\d*$/.test(word)) return word;
  const number = word === "cc" ? cursor.takeCount() : Number(word.slice("cc".length));
  return conventionName(number);
}

export function conventionName(number: number): string {
  return CONVENTIONS_BY_NUMBER[number] ?? `cc${number}`;
}

export function atAttribute(cursor: Cursor): boolean {
  if (cursor.token !== "word") return cursor.token === "string";
  return KNOWN_ATTRIBUTES.has(cursor.word) || (!cursor.scope.isStrict && !atType(cursor));
}

/** Reads an attribute, known or not, into the table. Gives the type that it names, if any. */
export function readAttribute(cursor: Cursor, table: AttributeTable): IrType | undefined {
  const name = String(cursor.key);
  const isWord = cursor.at("word");
  let type: IrType | undefined;
  cursor.next();
  table[name] = "";
  if (cursor.at("(")) {
    const { start } = cursor;
    if (TYPED_ATTRIBUTES.has(name)) {
      cursor.next();
      type = readType(cursor);
      cursor.expect(")");
    } else cursor.skipBrackets();
    table[name] = cursor.textSince(start).slice(1, -1);
  } else if (cursor.accept("=") || (isWord && SPACED_ATTRIBUTES.has(name))) {
    if (!cursor.at("string") && !cursor.at("integer")) throw cursor.error(`expected a value for '${name}'`);
    table[name] = String(cursor.key);
    cursor.next();
  }
  return type;
}

/** Reads an attribute where nothing else may stand. */
export function expectAttribute(cursor: Cursor, table: AttributeTable): void {
  if (atAttribute(cursor)) readAttribute(cursor, table);
  else if (!cursor.at("word")) throw cursor.error("expected an attribute");
  else
    throw cursor.error(
      `'${cursor.word}' is not an attribute`,
      cursor.start,
      didYouMean(cursor.word, KNOWN_ATTRIBUTES),
    );
}

/** The attributes of a parameter, an argument or a result. */
export function readAttributeList(cursor: Cursor): IrAttributed {
  if (!atAttribute(cursor)) return NO_ATTRIBUTES;
  const { start, scope, word } = cursor;
  // Nearly every argument that clang writes has this one alone.
  const usual = word === USUAL_ATTRIBUTE ? scope.attributeLists.get(word) : undefined;
  if (usual) {
    cursor.next();
    if (!atAttribute(cursor)) return usual;
    cursor.seek(start);
  }
  const attributes = emptyAttributes();
  let pointeeType: IrType | undefined;
  while (atAttribute(cursor)) pointeeType = readAttribute(cursor, attributes) ?? pointeeType;
  const text = cursor.textSince(start);
  const list = scope.attributeLists.get(text) ?? { attributes, pointeeType };
  scope.attributeLists.set(text, list);
  return list;
}

/** A function's or a call's own attributes with those of its groups. Those of the same `text` share one table. */
export function mergeGroups(
  scope: ModuleScope,
  text: string,
  own: IrAttributes,
  groups: readonly Key[],
): IrAttributes {
  const known = scope.functionAttributes.get(text);
  if (known) return known;
  const merged = Object.assign(emptyAttributes(), own);
  for (const group of groups) Object.assign(merged, scope.groups.get(group));
  scope.functionAttributes.set(text, merged);
  return merged;
}

/** `attributes #N = { ... }`. */
export function readAttributeGroup(cursor: Cursor): void {
  const { groups } = cursor.scope;
  cursor.next();
  const id = cursor.takeKey("#", "a group's number, such as '#0'");
  const table = groups.get(id) ?? emptyAttributes();
  groups.set(id, table);
  cursor.expect("=");
  cursor.expect("{");
  while (!cursor.accept("}")) expectAttribute(cursor, table);
}

const MAX_ALIGNMENT = 2 ** 32;

export function checkAlignment(cursor: Cursor, align: number, offset: number): number {
  const isPowerOfTwo =
    align === MAX_ALIGNMENT || (align > 0 && align < MAX_ALIGNMENT && (align & (align - 1)) === 0);
  if (!isPowerOfTwo) throw cursor.error("an alignment must be a power of two, at most 2^32", offset);
  return align;
}

/** The number after `align`. */
export function readAlignment(cursor: Cursor): number {
  const { start } = cursor;
  return checkAlignment(cursor, cursor.takeCount(), start);
}
