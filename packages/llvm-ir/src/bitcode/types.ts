/** The table of types. A typed pointer is spelled as an opaque one, as LLVM upgrades it. */
import { MAX_INTEGER_BITS } from "../model/type-table.ts";
import type { BitRecord } from "./bitstream.ts";
import { damaged, entryOf, unknown, type TextBudget } from "./errors.ts";
import { addressSpace, spelledName } from "./spelling.ts";

export interface Type {
  readonly kind: "integer" | "float" | "pointer" | "vector" | "array" | "struct" | "function" | "other";
  readonly text: string;
  /** An integer's bits, a sequence's length or a pointer's address space; 1 if packed or variadic. */
  readonly size: number;
  /** A sequence's element, a struct's fields, or a function's result and then its parameters. */
  readonly members: readonly Type[];
}

const Code = {
  count: 1,
  opaque: 6,
  integer: 7,
  typedPointer: 8,
  array: 11,
  vector: 12,
  literalStruct: 18,
  name: 19,
  namedStruct: 20,
  function: 21,
  pointer: 25,
  target: 26,
} as const;
const FLOATS: Readonly<Record<number, string | undefined>> = {
  3: "float",
  4: "double",
  10: "half",
  13: "x86_fp80",
  14: "fp128",
  15: "ppc_fp128",
  23: "bfloat",
};
const OTHERS: Readonly<Record<number, string | undefined>> = {
  2: "void",
  5: "label",
  16: "metadata",
  // Zig lists this type in every module, and never uses it.
  17: "x86_mmx",
  22: "token",
  24: "x86_amx",
};

function simple(kind: Type["kind"], text: string, size = 0): Type {
  return { kind, text, size, members: [] };
}

export function checkedWidth(bits: number): number {
  if (bits === 0 || bits > MAX_INTEGER_BITS) throw damaged(`an integer has ${bits} bits`);
  return bits;
}

export function pointerType(space: number): Type {
  return simple("pointer", `ptr${addressSpace(space)}`, space);
}

export function scalarOf(type: Type): Type {
  return type.kind === "vector" ? type.members[0] : type;
}

export function braced(list: string, isPacked: boolean): string {
  const text = list === "" ? "{}" : `{ ${list} }`;
  return isPacked ? `<${text}>` : text;
}

export class TypeTable {
  /** A line for each named struct. */
  readonly definitions: string[] = [];
  readonly all: Type[] = [];
  private name = "";
  private unnamedCount = 0;

  constructor(private readonly budget: TextBudget) {}

  at(id: number): Type {
    return entryOf(this.all, id, "type");
  }

  add(record: BitRecord): void {
    if (record.code === Code.name) this.name = record.left > 0 ? spelledName(record.take()) : "";
    else if (record.code !== Code.count) {
      const type = this.read(record);
      this.budget.spend(type.text);
      this.all.push(type);
    }
  }

  private read(record: BitRecord): Type {
    switch (record.code) {
      case Code.integer: {
        const bits = checkedWidth(record.next());
        return simple("integer", `i${bits}`, bits);
      }
      case Code.typedPointer:
        record.next();
        return pointerType(record.optional());
      case Code.pointer:
        return pointerType(record.next());
      case Code.array: {
        const size = record.next();
        const element = this.at(record.next());
        return { kind: "array", text: `[${size} x ${element.text}]`, size, members: [element] };
      }
      case Code.vector: {
        const size = record.next();
        const element = this.at(record.next());
        if (record.optional()) throw unknown("a scalable vector");
        return { kind: "vector", text: `<${size} x ${element.text}>`, size, members: [element] };
      }
      case Code.function: {
        const size = record.next();
        const members = [this.at(record.next()), ...record.take().map((id) => this.at(id))];
        const parameters = [...members.slice(1).map(({ text }) => text), ...(size ? ["..."] : [])];
        return {
          kind: "function",
          text: `${members[0].text} (${this.budget.list(parameters, String)})`,
          size,
          members,
        };
      }
      case Code.literalStruct:
      case Code.namedStruct:
      case Code.opaque:
        return this.struct(record);
      case Code.target: {
        const types = record.take(record.next()).map((id) => this.at(id).text);
        const name = `"${this.takeName().replaceAll('"', "")}"`;
        return simple("other", `target(${this.budget.list([name, ...types, ...record.take()], String)})`);
      }
      default: {
        const text = FLOATS[record.code] ?? OTHERS[record.code];
        if (text === undefined) throw unknown(`the type code ${record.code}`);
        return simple(record.code in FLOATS ? "float" : "other", text);
      }
    }
  }

  private struct(record: BitRecord): Type {
    const size = record.optional();
    const members = record.take().map((id) => this.at(id));
    const body = braced(
      this.budget.list(members, ({ text }) => text),
      size !== 0,
    );
    if (record.code === Code.literalStruct) return { kind: "struct", text: body, size, members };
    const text = `%${this.takeName() || this.unnamedCount++}`;
    this.definitions.push(`${text} = type ${record.code === Code.opaque ? "opaque" : body}`);
    return { kind: "struct", text, size, members };
  }

  private takeName(): string {
    const { name } = this;
    this.name = "";
    return name;
  }
}
