/** The arguments that the runtime adds after a kernel's own. */
import {
  AddressSpace,
  type AmdgpuFunction,
  type CodeObjectVersion,
  type LdsUses,
} from "@wavesmith/amdgpu-machine";
import type { ParsedModule } from "@wavesmith/llvm-ir";

export interface ModuleFacts {
  readonly ir: ParsedModule;
  readonly version: CodeObjectVersion;
  readonly lds: LdsUses;
}

type Condition = (fn: AmdgpuFunction, module: ModuleFacts) => boolean;
type HiddenArgument = readonly [kind: string, offset: number, size: number, isNeeded?: Condition];

/** Offsets count from the first. The runtime need not fill in one that is not listed. */
const SINCE_VERSION_5: readonly HiddenArgument[] = [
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
  ["printf_buffer", 72, 8, usesPrintfBuffer],
  ["hostcall_buffer", 80, 8, unless("amdgpu-no-hostcall-ptr")],
  ["multigrid_sync_arg", 88, 8, unless("amdgpu-no-multigrid-sync-arg")],
  ["heap_v1", 96, 8, unless("amdgpu-no-heap-ptr")],
  ["default_queue", 104, 8, unless("amdgpu-no-default-queue")],
  ["completion_action", 112, 8, unless("amdgpu-no-completion-action")],
  ["dynamic_lds_size", 120, 4, usesDynamicLds],
  ["queue_ptr", 200, 8, unless("amdgpu-no-queue-ptr")],
];

const VERSION_4_SLOT_BYTES = 8;
/** Each slot holds the first of its candidates that is needed, or else `none`. */
const VERSION_4_SLOTS: readonly (readonly (readonly [kind: string, isNeeded?: Condition])[])[] = [
  [["global_offset_x"]],
  [["global_offset_y"]],
  [["global_offset_z"]],
  [
    ["printf_buffer", usesPrintfBuffer],
    ["hostcall_buffer", unless("amdgpu-no-hostcall-ptr")],
  ],
  [["default_queue", unless("amdgpu-no-default-queue")]],
  [["completion_action", unless("amdgpu-no-completion-action")]],
  [["multigrid_sync_arg", unless("amdgpu-no-multigrid-sync-arg")]],
];

/** Those that the kernel needs, given that many bytes of room. */
export function listHiddenArguments(
  fn: AmdgpuFunction,
  module: ModuleFacts,
  bytes: number,
): HiddenArgument[] {
  const holds = (condition?: Condition): boolean => condition?.(fn, module) ?? true;
  if (module.version >= 5) return bytes > 0 ? SINCE_VERSION_5.filter((each) => holds(each[3])) : [];
  return VERSION_4_SLOTS.slice(0, Math.floor(bytes / VERSION_4_SLOT_BYTES)).map((candidates, slot) => [
    candidates.find((each) => holds(each[1]))?.[0] ?? "none",
    slot * VERSION_4_SLOT_BYTES,
    VERSION_4_SLOT_BYTES,
  ]);
}

function unless(attribute: string): Condition {
  return (fn) => fn.ir.attributes[attribute] === undefined;
}

function usesPrintfBuffer(_: AmdgpuFunction, { ir }: ModuleFacts): boolean {
  return ir.namedMetadata.has("llvm.printf.fmts");
}

/** LDS whose size is set at launch comes as an argument, or as a variable of no size that any callee may name. */
export function usesDynamicLds(fn: AmdgpuFunction, { ir, lds }: Pick<ModuleFacts, "ir" | "lds">): boolean {
  if (fn.info.dynLDSAlign > 1 || ir.variables.has(dynamicLdsMarker(fn))) return true;
  const source = ir.functions.get(fn.name);
  if (!source) return false;
  return (
    source.arguments.some(
      ({ type }) => type.kind === "pointer" && type.addressSpace === AddressSpace.Local,
    ) || [...lds.reachedFrom(source)].some(({ valueType }) => ir.dataLayout.sizeOf(valueType) === 0)
  );
}

/** The variable by which LLVM marks a kernel that uses dynamic LDS. */
export function dynamicLdsMarker({ name }: AmdgpuFunction): string {
  return `llvm.amdgcn.${name}.dynlds`;
}
