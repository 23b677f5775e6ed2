/** Reads the MessagePack note that describes a code object's kernels. */
import { decode } from "@msgpack/msgpack";
import type { KernelArgument } from "../api.ts";
import { damaged } from "./elf.ts";

/** An argument's place in the kernarg segment. */
export interface Slot {
  /** The metadata's `.value_kind`. */
  readonly valueKind: string;
  readonly offset: number;
  readonly size: number;
}

export interface ExplicitArgument extends KernelArgument, Slot {
  /** What a pointer to LDS must be a multiple of. */
  readonly alignment: number;
}

export interface KernelMetadata {
  readonly name: string;
  /** The name of its descriptor. */
  readonly symbol: string;
  readonly arguments: readonly ExplicitArgument[];
  readonly hidden: readonly Slot[];
  readonly kernargBytes: number;
  readonly maxBlockSize: number;
  readonly requiredBlock: readonly number[] | undefined;
  /** Those of the module that it was compiled in. */
  readonly printfFormats: readonly string[];
}

const MAX_BLOCK_SIZE = 1024;
const MAX_KERNARG_BYTES = 2 ** 24;

const KINDS: ReadonlyMap<string, KernelArgument["kind"]> = new Map([
  ["by_value", "value"],
  ["global_buffer", "buffer"],
  ["dynamic_shared_pointer", "lds"],
]);

function field(map: unknown, key: string): unknown {
  return typeof map === "object" && map !== null ? Reflect.get(map, key) : undefined;
}

function optionalText(map: unknown, key: string): string | undefined {
  const value = field(map, key);
  return typeof value === "string" ? value : undefined;
}

function text(map: unknown, key: string): string {
  const value = optionalText(map, key);
  if (value === undefined) throw damaged(`its metadata lacks '${key}'`);
  return value;
}

function count(map: unknown, key: string, otherwise?: number): number {
  const value = field(map, key) ?? otherwise;
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_KERNARG_BYTES)
    return value;
  throw damaged(`its metadata has no sensible '${key}'`);
}

function list(map: unknown, key: string): unknown[] {
  const value = field(map, key);
  return Array.isArray(value) ? value : [];
}

function readArgument(map: unknown): ExplicitArgument {
  const valueKind = text(map, ".value_kind");
  return {
    name: optionalText(map, ".name"),
    typeName: optionalText(map, ".type_name"),
    kind: KINDS.get(valueKind) ?? "handle",
    valueKind,
    offset: count(map, ".offset"),
    size: count(map, ".size"),
    alignment: count(map, ".pointee_align", 1) || 1,
  };
}

function readKernel(map: unknown, printfFormats: readonly string[]): KernelMetadata {
  const all = list(map, ".args").map(readArgument);
  const isHidden = ({ valueKind }: Slot): boolean => valueKind.startsWith("hidden_");
  const required = list(map, ".reqd_workgroup_size").map(Number);
  const kernargBytes = count(map, ".kernarg_segment_size");
  if (all.some(({ offset, size }) => offset + size > kernargBytes))
    throw damaged("an argument lies outside the kernarg segment");
  return {
    name: text(map, ".name"),
    symbol: text(map, ".symbol"),
    arguments: all.filter((each) => !isHidden(each)),
    hidden: all.filter(isHidden),
    kernargBytes,
    maxBlockSize: Math.min(count(map, ".max_flat_workgroup_size", MAX_BLOCK_SIZE), MAX_BLOCK_SIZE),
    requiredBlock: required.length > 0 ? required : undefined,
    printfFormats,
  };
}

export function readMetadata(note: Uint8Array): { cpu: string; kernels: KernelMetadata[] } {
  let root: unknown;
  try {
    root = decode(note);
  } catch {
    throw damaged("its metadata is not MessagePack");
  }
  // Such as amdgcn-amd-amdhsa--gfx942:xnack-.
  const cpu = text(root, "amdhsa.target").split(":")[0].split("-").slice(4).join("-");
  const formats = list(root, "amdhsa.printf").filter((each) => typeof each === "string");
  return { cpu, kernels: list(root, "amdhsa.kernels").map((kernel) => readKernel(kernel, formats)) };
}
