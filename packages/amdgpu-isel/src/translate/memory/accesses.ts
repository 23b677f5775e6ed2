/** `load` and `store`. */
import { IrFlag, type IrInstruction, type IrType } from "@wavesmith/llvm-ir";
import { elementWidths, type Field } from "../../abi/flat-types.ts";
import { assumeAtMost } from "../../graph/known-bits.ts";
import type { Node } from "../../graph/node.ts";
import { BOOL, BYTE, DWORD } from "../../graph/operations.ts";
import { fromBits, toBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { atomicLoad, atomicStore } from "./atomics.ts";
import { loadBytes, placeOf, storeBytes, type MemoryPlace } from "./places.ts";

const NO_FLAGS: readonly string[] = [];

function flagsOf({ flags, metadata, opcode }: IrInstruction): readonly string[] {
  const isVolatile = (flags & IrFlag.volatile) !== 0;
  if (!isVolatile && metadata.size === 0) return NO_FLAGS;
  const list = isVolatile ? ["volatile"] : [];
  if (metadata.has("nontemporal")) list.push("non-temporal");
  if (opcode === "load" && metadata.has("amdgpu.last.use")) list.push("amdgpu-last-use");
  if (opcode === "load" && !isVolatile && metadata.has("invariant.load")) list.push("invariant");
  return list;
}

function bytesOf({ bits, length }: Field): number {
  return Math.ceil((bits * length) / BYTE);
}

export function translateLoad(context: Context, load: IrInstruction): Value {
  const { type, operands } = load;
  const place = placeOf(context, operands[0], load.align ?? 1, flagsOf(load));
  const aligned = load.align === undefined ? withNaturalAlignment(context, place, type) : place;
  if (load.atomicity) return atomicLoad(context, load, aligned);
  const { fields } = context.shape(type);
  const read = (field: Field): Value =>
    fromBits(context.build, loadBytes(context, aligned, field.offset, bytesOf(field)), field);
  if (fields.length !== 1) return fields.flatMap(read);
  const nodes = read(fields[0]);
  if (load.metadata.size > 0 && nodes.length === 1) noteRange(load, nodes[0]);
  return nodes;
}

function withNaturalAlignment({ layout }: Context, place: MemoryPlace, type: IrType): MemoryPlace {
  return { ...place, alignment: Math.max(place.alignment, layout.alignOf(type)) };
}

/** Only a node that the load itself has made may be told of its `!range`. Without `!noundef`, other values do occur. */
function noteRange({ metadata, line }: IrInstruction, node: Node): void {
  if (!metadata.has("noundef")) return;
  const [low, high, more] = metadata.get("range")?.operands ?? [];
  if (more || low?.kind !== "number" || high?.kind !== "number" || low.bits >= high.bits) return;
  if (node.bits === DWORD && node.op === "load" && node.origin?.line === line)
    assumeAtMost(node, Number(high.bits) - 1);
}

export function translateStore(context: Context, store: IrInstruction): Value {
  const { build } = context;
  const [value, pointer] = store.operands;
  const place = placeOf(context, pointer, store.align ?? 1, flagsOf(store));
  const aligned = store.align === undefined ? withNaturalAlignment(context, place, value.type) : place;
  if (store.atomicity) return atomicStore(context, store, aligned);
  const nodes = context.value(value);
  let next = 0;
  for (const field of context.shape(value.type).fields) {
    const count = field.length * elementWidths(field).length;
    // A whole vector may be known to have been packed.
    const own = count === nodes.length ? nodes : nodes.slice(next, (next += count));
    const dwords = toBits(build, own, field).slice();
    // LLVM's code counts on the rest of the last byte being zero.
    const bits = field.bits * field.length;
    if (bits % BYTE !== 0 && bits !== BOOL)
      dwords[dwords.length - 1] = build.extend(dwords[dwords.length - 1], bits % DWORD, false);
    storeBytes(context, aligned, field.offset, bytesOf(field), dwords);
  }
  return [];
}
