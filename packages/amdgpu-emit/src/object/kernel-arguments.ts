/** Describes a kernel's argument segment to the runtime, which fills it in. */
import {
  AddressSpace,
  alignUp,
  HIDDEN_ARGUMENT_ALIGNMENT,
  hiddenArgumentBytes,
  layOutKernelArguments,
  type AmdgpuFunction,
  type ArgumentSlot,
} from "@wavesmith/amdgpu-target/internal";
import type { IrArgument, IrType, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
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

type Condition = (fn: AmdgpuFunction, ir: ParsedModule) => boolean;
type HiddenArgument = readonly [kind: string, offset: number, size: number, isNeeded?: Condition];

/** Offsets count from the first. The runtime need not fill in one that is not listed. */
const HIDDEN_ARGUMENTS: readonly HiddenArgument[] = [
  ["block_count_x", 0, 4],
  ["block_count_y", 4, 4],
  ["block_count_z", 8, 4],
  ["group_size_x", 12, 2],
  ["group_size_y", 14, 2],
  ["group_size_z", 16, 2],
  ["remainder_x", 18, 2],
  ["remainder_y", 20, 2],
  ["remainder_z", 22, 2],
  ["global_offset_x", 40, 8],
  ["global_offset_y", 48, 8],
  ["global_offset_z", 56, 8],
  ["grid_dims", 64, 2],
  ["printf_buffer", 72, 8, (_, ir) => ir.namedMetadata.has("llvm.printf.fmts")],
  ["hostcall_buffer", 80, 8, unless("amdgpu-no-hostcall-ptr")],
  ["multigrid_sync_arg", 88, 8, unless("amdgpu-no-multigrid-sync-arg")],
  ["heap_v1", 96, 8, unless("amdgpu-no-heap-ptr")],
  ["default_queue", 104, 8, unless("amdgpu-no-default-queue")],
  ["completion_action", 112, 8, unless("amdgpu-no-completion-action")],
  ["dynamic_lds_size", 120, 4, usesDynamicLds],
  ["queue_ptr", 200, 8, unless("amdgpu-no-queue-ptr")],
];

export function kernelArguments(fn: AmdgpuFunction, ir: ParsedModule): KernelArguments {
  const source = ir.functions.get(fn.name);
  const explicit = layOutKernelArguments(source?.arguments ?? [], ir.dataLayout);
  const list = source ? explicit.slots.map((slot) => describeArgument(slot, source)) : [];
  const hiddenBytes = hiddenArgumentBytes(fn.ir.attributes);
  const alignment = hiddenBytes > 0 ? HIDDEN_ARGUMENT_ALIGNMENT : LEAST_ALIGNMENT;
  const hiddenStart = alignUp(explicit.bytes, alignment);
  for (const [kind, offset, size, isNeeded] of hiddenBytes > 0 ? HIDDEN_ARGUMENTS : []) {
    if (isNeeded && !isNeeded(fn, ir)) continue;
    list.push({ ".offset": hiddenStart + offset, ".size": size, ".value_kind": `hidden_${kind}` });
  }
  const bytes = alignUp(hiddenStart + hiddenBytes, LEAST_ALIGNMENT);
  return { list, bytes, alignment: Math.max(explicit.alignment, alignment) };
}

function unless(attribute: string): Condition {
  return (fn) => fn.ir.attributes[attribute] === undefined;
}

/** LDS whose size is set at launch comes as an argument, or as a variable of no size. */
function usesDynamicLds({ name, info }: AmdgpuFunction, ir: ParsedModule): boolean {
  const source = ir.functions.get(name);
  const isUnsized = (global: string): boolean => {
    const variable = ir.variables.get(global);
    return variable?.addressSpace === AddressSpace.Local && ir.dataLayout.sizeOf(variable.valueType) === 0;
  };
  return (
    info.dynLDSAlign > 1 ||
    ir.variables.has(`llvm.amdgcn.${name}.dynlds`) ||
    (source?.arguments ?? []).some(({ type }) => addressSpaceOf(type) === AddressSpace.Local) ||
    [...(source?.references ?? [])].some(isUnsized)
  );
}

function describeArgument(
  { argument, offset, size }: ArgumentSlot,
  { metadata }: ParsedFunction,
): MetadataMap {
  const fromOpenCl = (list: string): string | undefined => {
    const entry = metadata.get(`kernel_arg_${list}`)?.operands.at(argument.id);
    return entry?.kind === "string" && entry.text !== "" ? entry.text : undefined;
  };
  const qualifiers = fromOpenCl("type_qual")?.split(" ") ?? [];
  const flag = (qualifier: string): true | undefined => qualifiers.includes(qualifier) || undefined;
  const { attributes, type, pointeeType } = argument;
  const space = addressSpaceOf(attributes.byref === undefined ? type : pointeeType);
  const opaqueKind = flag("pipe") ? "pipe" : opaqueKindOf(fromOpenCl("base_type") ?? "");
  const access = fromOpenCl("access_qual");
  return {
    ".name": fromOpenCl("name") ?? argument.name,
    ".type_name": fromOpenCl("type"),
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

function addressSpaceOf(type: IrType | undefined): number | undefined {
  return type?.kind === "pointer" ? type.addressSpace : undefined;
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
