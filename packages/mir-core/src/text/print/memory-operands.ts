import { quoteString } from "@wavesmith/llvm-ir";
import { byteSize } from "../../model/low-level-type.ts";
import type { Atomicity, MemoryOperand, MemoryPointer } from "../../model/memory-operand.ts";
import type { StackOperand } from "../../model/operand.ts";
import { MEMORY_FLAGS } from "../keywords.ts";
import { printIrLocal, printOffset, printSymbol, printType } from "./values.ts";

type PrintSlot = (slot: StackOperand) => string;

export function printMemoryOperand(memory: MemoryOperand, printSlot: PrintSlot): string {
  const { loads, stores, type, pointer, offset, baseAlignment, addressSpace } = memory;
  let text = "(";
  for (const flag of MEMORY_FLAGS) if (memory.flags.includes(flag)) text += `${flag} `;
  for (const flag of memory.flags) if (!MEMORY_FLAGS.includes(flag)) text += `"${flag}" `;
  if (loads) text += "load ";
  if (stores) text += "store ";
  if (memory.atomicity) text += printAtomicity(memory.atomicity);
  text += type ? `(${printType(type)})` : "unknown-size";
  if (pointer ?? offset !== 0) {
    text += loads && stores ? " on " : loads ? " from " : " into ";
    text += (pointer ? printPointer(pointer, printSlot) : "unknown-address") + printOffset(offset);
  }
  const alignment = alignmentAt(baseAlignment, offset);
  if (!type || alignment !== (byteSize(type) || 1)) text += `, align ${alignment}`;
  if (alignment !== baseAlignment) text += `, basealign ${baseAlignment}`;
  for (const { name, node } of memory.annotations) text += `, !${name} ${node}`;
  return addressSpace === 0 ? `${text})` : `${text}, addrspace ${addressSpace})`;
}

function alignmentAt(baseAlignment: number, offset: number | bigint): number {
  const rest = typeof offset === "bigint" ? Number(offset % BigInt(baseAlignment)) : offset;
  let alignment = baseAlignment;
  while (alignment > 1 && rest % alignment !== 0) alignment /= 2;
  return alignment;
}

function printAtomicity({ scope, ordering, failureOrdering }: Atomicity): string {
  const words = [
    scope === undefined ? undefined : `syncscope(${quoteString(scope)})`,
    ordering,
    failureOrdering,
  ];
  return words.map((word) => (word === undefined ? "" : `${word} `)).join("");
}

function printPointer(pointer: MemoryPointer, printSlot: PrintSlot): string {
  switch (pointer.kind) {
    case "stack":
      return printSlot(pointer);
    case "ir-value":
      return `%ir.${printIrLocal(pointer.value)}`;
    case "ir-global":
      return printSymbol(pointer.symbol);
    case "ir-constant":
      return `\`${pointer.text}\``;
    case "area":
      return pointer.area;
    case "call-entry":
      return `call-entry ${printSymbol(pointer.symbol)}`;
    case "custom":
      return `custom ${quoteString(pointer.name)}`;
  }
}
