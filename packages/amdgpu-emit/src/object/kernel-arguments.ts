/** Describes a kernel's argument segment to the runtime, which fills it in. */
import {
  AddressSpace,
  HIDDEN_ARGUMENT_ALIGNMENT,
  hiddenArgumentBytes,
  layOutKernelArguments,
  type AmdgpuFunction,
  type ArgumentSlot,
} from "@wavesmith/amdgpu-machine";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { IrArgument, IrType, ParsedFunction } from "@wavesmith/llvm-ir";
import { listHiddenArguments, type ModuleFacts } from "./hidden-arguments.ts";
import type { MetadataMap } from "./output.ts";

export interface KernelArguments {
  readonly list: readonly MetadataMap[];
  readonly bytes: number;
  readonly alignment: number;
}

const LEAST_ALIGNMENT = 4;
/** By address space. */
const SPACE_NAMES = ["generic", "global", "region", "local", "constant", "private"];
const ACCESS_NAMES = ["read_only", "write_only", "read_write"];
const IMAGE_TYPE = /^image(?:1d(?:_array|_buffer)?|2d(?:_array)?(?:_msaa)?(?:_depth)?|3d)_t$/;
const OPAQUE_KINDS: ReadonlyMap<string, string> = new Map([
  ["sampler_t", "sampler"],
  ["queue_t", "queue"],
]);

export function kernelArguments(fn: AmdgpuFunction, module: ModuleFacts): KernelArguments {
  const { ir, version } = module;
  const source = ir.functions.get(fn.name);
  const explicit = layOutKernelArguments(source?.arguments ?? [], ir.dataLayout);
  const list = source ? explicit.slots.map((slot) => describeArgument(slot, source)) : [];
  const hiddenBytes = hiddenArgumentBytes(fn.ir.attributes, version);
  const alignment = hiddenBytes > 0 ? HIDDEN_ARGUMENT_ALIGNMENT : LEAST_ALIGNMENT;
  const hiddenStart = alignUp(explicit.bytes, alignment);
  for (const [kind, offset, size] of listHiddenArguments(fn, module, hiddenBytes))
    list.push({ ".offset": hiddenStart + offset, ".size": size, ".value_kind": `hidden_${kind}` });
  const bytes = alignUp(hiddenStart + hiddenBytes, LEAST_ALIGNMENT);
  return { list, bytes, alignment: Math.max(explicit.alignment, alignment) };
}

function describeArgument(
  { argument, offset, size }: ArgumentSlot,
  { metadata }: ParsedFunction,
): MetadataMap {
  const fromOpenCl = (list: string): string | undefined => {
    const entry = metadata.get(list)?.operands.at(argument.id);
    return entry?.kind === "string" && entry.text !== "" ? entry.text : undefined;
  };
  const qualifiers = fromOpenCl("kernel_arg_type_qual")?.split(" ") ?? [];
  const flag = (qualifier: string): true | undefined => qualifiers.includes(qualifier) || undefined;
  const { attributes, type, pointeeType } = argument;
  const space = addressSpaceOf(attributes.byref === undefined ? type : pointeeType);
  const opaqueKind = flag("pipe") ? "pipe" : opaqueKindOf(fromOpenCl("kernel_arg_base_type") ?? "");
  const access = fromOpenCl("kernel_arg_access_qual");
  return {
    ".name": fromOpenCl("kernel_arg_name") ?? argument.name,
    ".type_name": fromOpenCl("kernel_arg_type"),
    ".offset": offset,
    ".size": size,
    ".value_kind": opaqueKind ?? plainKindOf(space),
    ".pointee_align": space === AddressSpace.Local ? Number(attributes.align ?? 1) : undefined,
    ".address_space": opaqueKind === undefined && space !== undefined ? SPACE_NAMES.at(space) : undefined,
    ".access": ACCESS_NAMES.find((name) => name === access),
    ".actual_access": actualAccess(argument),
    ".is_const": flag("const"),
    ".is_restrict": flag("restrict"),
    ".is_volatile": flag("volatile"),
    ".is_pipe": flag("pipe"),
  };
}

/** To the runtime, a fat buffer pointer is plain data. */
function addressSpaceOf(type: IrType | undefined): number | undefined {
  return type?.kind === "pointer" && type.addressSpace !== AddressSpace.FatBuffer
    ? type.addressSpace
    : undefined;
}

function opaqueKindOf(baseType: string): string | undefined {
  return IMAGE_TYPE.test(baseType) ? "image" : OPAQUE_KINDS.get(baseType);
}

function plainKindOf(addressSpace: number | undefined): string {
  if (addressSpace === undefined) return "by_value";
  return addressSpace === AddressSpace.Local ? "dynamic_shared_pointer" : "global_buffer";
}

/** Only of a pointer that has no alias do the attributes tell what happens to its memory. */
function actualAccess({ type, attributes }: IrArgument): string | undefined {
  if (type.kind !== "pointer" || attributes.noalias === undefined) return undefined;
  if (attributes.readonly !== undefined || attributes.readnone !== undefined) return "read_only";
  return attributes.writeonly === undefined ? undefined : "write_only";
}
