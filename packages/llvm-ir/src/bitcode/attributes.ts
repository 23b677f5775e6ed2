/** Attribute groups, and the lists that give one to a function, its result and each parameter. */
import type { BitRecord } from "./bitstream.ts";
import { damaged, entryOf, unknown, type TextBudget } from "./errors.ts";
import { flagWords, quoted, words } from "./spelling.ts";
import { checkedWidth, type TypeTable } from "./types.ts";

const NAMES =
  words(`- align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture noduplicate
  noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned returns_twice signext
  alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone
  inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror
  norecurse inaccessiblememonly inaccessiblemem_or_argmemonly allocsize writeonly speculatable strictfp sanitize_hwaddress
  nocf_check optforfuzzing shadowcallstack speculative_load_hardening immarg willreturn nofree nosync sanitize_memtag
  preallocated nomerge null_pointer_is_valid noundef byref mustprogress nocallback hot noprofile vscale_range swiftasync
  nosanitize_coverage elementtype disable_sanitizer_instrumentation nosanitize_bounds allocalign allocptr allockind
  presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable coro_only_destroy_when_complete
  dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime
  sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type captures dead_on_return
  sanitize_alloc_token nocreateundeforpoison`);
const Form = {
  bare: 0,
  integer: 1,
  key: 3,
  keyAndValue: 4,
  untyped: 5,
  typed: 6,
  range: 7,
  ranges: 8,
} as const;
const FUNCTION_SLOT = 0xffffffff;
const ACCESSES = words("none read write readwrite");
const ALLOCATION_KINDS = words("alloc realloc free uninitialized zeroed aligned");
/** Wider classes come first, and take their bits. */
const FLOAT_CLASSES = {
  all: 1023,
  nan: 3,
  snan: 1,
  qnan: 2,
  inf: 516,
  ninf: 4,
  pinf: 512,
  zero: 96,
  nzero: 32,
  pzero: 64,
  sub: 144,
  nsub: 16,
  psub: 128,
  norm: 264,
  nnorm: 8,
  pnorm: 256,
};
const CAPTURES = { address: 3, address_is_null: 1, provenance: 12, read_provenance: 4 };

/** Texts that start with a space, by slot: the result is 0, and the parameters follow. */
export class AttributeList extends Map<number, string> {
  of(slot: number): string {
    return this.get(slot) ?? "";
  }

  get ofFunction(): string {
    return this.of(FUNCTION_SLOT);
  }
}

export class AttributeTable {
  /** A line for each group of function attributes. */
  readonly definitions: string[] = [];
  private readonly groups = new Map<number, readonly [slot: number, text: string]>();
  private readonly lists = [new AttributeList()];

  constructor(
    private readonly types: TypeTable,
    private readonly budget: TextBudget,
  ) {}

  at(id: number): AttributeList {
    return entryOf(this.lists, id, "attribute list");
  }

  addGroup(record: BitRecord): void {
    const id = record.next();
    const slot = record.next();
    const isFunction = slot === FUNCTION_SLOT;
    const text = record.repeat(() => this.budget.spend(this.attribute(record, isFunction))).join(" ");
    this.groups.set(id, [slot, isFunction ? ` #${this.definitions.length}` : ` ${text}`]);
    if (isFunction) this.definitions.push(`attributes #${this.definitions.length} = { ${text} }`);
  }

  addList(record: BitRecord): void {
    const groups = record.take().map((id) => {
      const group = this.groups.get(id);
      if (!group) throw damaged(`there is no attribute group ${id}`);
      return group;
    });
    this.lists.push(new AttributeList(groups));
  }

  private attribute(record: BitRecord, isFunction: boolean): string {
    const form = record.next();
    if (form === Form.key) return terminatedString(record);
    if (form === Form.keyAndValue) return `${terminatedString(record)}=${terminatedString(record)}`;
    const code = record.next();
    const name = NAMES[code];
    if (name === undefined) throw unknown(`the attribute code ${code}`);
    if (form === Form.bare || form === Form.untyped) return name;
    if (form === Form.typed) return `${name}(${this.types.at(record.next()).text})`;
    if (form === Form.integer) return name + integerArgument(name, record.nextBig(), isFunction);
    if (form === Form.range) {
      const bits = record.next();
      return `${name}(i${bits} ${readRange(record, bits)})`;
    }
    if (form !== Form.ranges) throw unknown(`the attribute form ${form}`);
    const count = record.next();
    const bits = record.next();
    const ranges: string[] = [];
    while (ranges.length < count) ranges.push(`(${readRange(record, bits)})`);
    return `${name}(${ranges.join(", ")})`;
  }
}

export function readRange(record: BitRecord, bits: number): string {
  if (checkedWidth(bits) <= 64) return `${record.nextSigned()}, ${record.nextSigned()}`;
  const [high, low] = halves(record.nextBig());
  return `${record.nextWide(low, bits)}, ${record.nextWide(high, bits)}`;
}

function halves(value: bigint): [high: number, low: number] {
  return [Number(value >> 32n), Number(BigInt.asUintN(32, value))];
}

function terminatedString(record: BitRecord): string {
  const length = record.operands.indexOf(0, record.position) - record.position;
  if (length < 0) throw damaged("an attribute's string has no end");
  const text = quoted(record.take(length));
  record.next();
  return text;
}

function integerArgument(name: string, value: bigint, isFunction: boolean): string {
  const [high, low] = halves(value);
  switch (name) {
    case "align":
      return `${isFunction ? "=" : " "}${value}`;
    case "alignstack":
      return isFunction ? `=${value}` : `(${value})`;
    case "uwtable":
      return low === 1 ? "(sync)" : "";
    case "allocsize":
      return low === 0xffffffff ? `(${high})` : `(${high},${low})`;
    case "vscale_range":
      return `(${high},${low})`;
    case "allockind":
      return `("${flagWords(ALLOCATION_KINDS, low).trim().replaceAll(" ", ",")}")`;
    case "nofpclass":
      return `(${namedMasks(FLOAT_CLASSES, low).join(" ")})`;
    case "captures":
      return `(${captures(low >>> 4, low & 15)})`;
    case "memory":
      return `(${memoryEffects(low, high !== 0)})`;
    default:
      return `(${value})`;
  }
}

function namedMasks(masks: Readonly<Record<string, number>>, bits: number): string[] {
  const names: string[] = [];
  let left = bits;
  for (const [name, mask] of Object.entries(masks)) {
    if ((left & mask) !== mask) continue;
    names.push(name);
    left &= ~mask;
  }
  return names;
}

function captures(other: number, returned: number): string {
  const spell = (bits: number): string => namedMasks(CAPTURES, bits).join(", ") || "none";
  if (other === returned) return spell(other);
  return `${other === 0 ? "" : `${spell(other)}, `}ret: ${spell(returned)}`;
}

/** Two bits for each place, and two among them for all other memory. A version in the top byte came with `errnomem`. */
function memoryEffects(bits: number, hasErrno: boolean): string {
  const places = [
    "argmem",
    "inaccessiblemem",
    ...(hasErrno ? ["errnomem", "", "target_mem0", "target_mem1"] : [""]),
  ];
  const access = (index: number): string => entryOf(ACCESSES, (bits >>> (2 * index)) & 3, "access");
  const other = access(places.indexOf(""));
  const own = places.flatMap((place, index) =>
    access(index) === other ? [] : [`${place}: ${access(index)}`],
  );
  return (other === "none" && own.length > 0 ? own : [other, ...own]).join(", ");
}
