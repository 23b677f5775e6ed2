/** Describes source types. A type gets its entry when it is first named and is filled in from a work list, so types may form cycles and chains of any length. */
import { DwarfAttribute as At, DwarfTag } from "@wavesmith/amdgpu-machine";
import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import type { Attributes, Entry } from "../entries.ts";
import { lookUp } from "../look-up.ts";
import { flagField, listField, nodeField, textField } from "../source.ts";

const BYTE_BITS = 8;
const NAMESPACE = 0x39;
const TYPE_TAGS = numbered("DW_TAG_", {
  array_type: 0x01,
  class_type: 0x02,
  enumeration_type: 0x04,
  pointer_type: 0x0f,
  reference_type: 0x10,
  structure_type: 0x13,
  typedef: 0x16,
  union_type: 0x17,
  base_type: DwarfTag.BaseType,
  const_type: 0x26,
  volatile_type: 0x35,
  restrict_type: 0x37,
  rvalue_reference_type: 0x42,
  atomic_type: 0x47,
});
const MEMBER_TAGS = numbered("DW_TAG_", { member: 0x0d, inheritance: 0x1c });
const ENCODINGS = numbered("DW_ATE_", {
  address: 1,
  boolean: 2,
  complex_float: 3,
  float: 4,
  signed: 5,
  signed_char: 6,
  unsigned: 7,
  unsigned_char: 8,
  UTF: 0x10,
});

export class Types {
  private readonly entries = new Map<IrMetadataNode, Entry>();
  private readonly namespaces = new Map<IrMetadataNode, Entry>();
  private readonly pending: (readonly [IrMetadataNode, Entry])[] = [];

  constructor(private readonly unit: Entry) {}

  /** `undefined` stands for `void`. */
  entryOf(type: IrMetadataNode | undefined): Entry | undefined {
    const entry = this.refer(type);
    for (let next = this.pending.pop(); next; next = this.pending.pop()) this.fill(...next);
    return entry;
  }

  /** A kind that is not described, such as a function's type, has only its name. */
  private refer(type: IrMetadataNode | undefined): Entry | undefined {
    if (!type) return undefined;
    return lookUp(this.entries, type, () => {
      const tag = TYPE_TAGS.get(
        textField(type, "tag") ?? (type.tag === "DIBasicType" ? "DW_TAG_base_type" : ""),
      );
      const entry = this.namespaceOf(type).add(tag ?? DwarfTag.UnspecifiedType, [
        [At.Name, textField(type, "name")],
      ]);
      if (tag !== undefined) this.pending.push([type, entry]);
      return entry;
    });
  }

  private namespaceOf(type: IrMetadataNode): Entry {
    const around = new Set<IrMetadataNode>();
    for (
      let scope = nodeField(type, "scope");
      scope?.tag === "DINamespace" && !around.has(scope);
      scope = nodeField(scope, "scope")
    )
      around.add(scope);
    return [...around].reduceRight(
      (parent, scope) =>
        lookUp(this.namespaces, scope, () => parent.add(NAMESPACE, [[At.Name, textField(scope, "name")]])),
      this.unit,
    );
  }

  private fill(type: IrMetadataNode, entry: Entry): void {
    const bits = countField(type, "size");
    entry.attributes = [
      ...entry.attributes,
      [At.Type, this.refer(nodeField(type, "baseType"))],
      [At.ByteSize, bits && Math.ceil(bits / BYTE_BITS)],
      [At.Encoding, ENCODINGS.get(textField(type, "encoding") ?? "")],
      [At.AddressClass, countField(type, "dwarfAddressSpace")],
      [At.Declaration, flagField(type, "FwdDecl")],
      [At.EnumClass, flagField(type, "EnumClass")],
      [At.Vector, flagField(type, "Vector")],
    ];
    for (const element of listField(type, "elements")) this.addElement(entry, element);
  }

  private addElement(owner: Entry, element: IrMetadataNode): void {
    const name = textField(element, "name");
    const tag = MEMBER_TAGS.get(textField(element, "tag") ?? "");
    if (element.tag === "DISubrange") {
      owner.add(DwarfTag.Subrange, [
        [At.LowerBound, integerField(element, "lowerBound")],
        [At.Count, countField(element, "count")],
      ]);
    } else if (element.tag === "DIEnumerator") {
      owner.add(DwarfTag.Enumerator, [
        [At.Name, name],
        [At.Constant, integerField(element, "value")],
      ]);
    } else if (tag !== undefined && !flagField(element, "StaticMember") && !flagField(element, "Virtual")) {
      owner.add(tag, [
        [At.Name, name],
        [At.Type, this.refer(nodeField(element, "baseType"))],
        ...placeOf(element),
      ]);
    }
  }
}

function placeOf(member: IrMetadataNode): Attributes {
  const offset = countField(member, "offset") ?? 0;
  if (!flagField(member, "BitField")) return [[At.MemberLocation, Math.floor(offset / BYTE_BITS)]];
  return [
    [At.BitSize, countField(member, "size")],
    [At.BitOffset, offset],
  ];
}

/** How many bits a variable has, if its type says. */
export function bitsOfVariable(variable: IrMetadataNode): number | undefined {
  const passed = new Set<IrMetadataNode>();
  for (
    let type = nodeField(variable, "type");
    type && !passed.has(type);
    type = nodeField(type, "baseType")
  ) {
    if (type.tag !== "DIDerivedType" || type.fields.has("size")) return countField(type, "size");
    passed.add(type);
  }
  return undefined;
}

function integerField(node: IrMetadataNode, name: string): bigint | undefined {
  const text = textField(node, name);
  return text !== undefined && /^-?\d{1,20}$/.test(text) ? BigInt(text) : undefined;
}

function countField(node: IrMetadataNode, name: string): number | undefined {
  const count = Number(integerField(node, name));
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

function numbered(prefix: string, numbers: Record<string, number>): ReadonlyMap<string, number> {
  return new Map(Object.entries(numbers).map(([name, number]) => [prefix + name, number]));
}
