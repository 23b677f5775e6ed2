/** What the runtime is told of each kernel, under the keys of AMDGPUUsage's "Code Object Metadata". */
import { amdgpu, countSpills, vectorFootprint, workGroupSizes } from "@wavesmith/amdgpu-machine";
import type { IrMetadata, IrMetadataNode, IrType, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import { spansComputeUnits, usesDynamicStack, type Kernel } from "./descriptor.ts";
import type { Identity } from "./identity.ts";
import type { KernelArguments } from "./kernel-arguments.ts";
import { descriptorName, type MetadataMap } from "./output.ts";

const AXES = ["x", "y", "z"];
const NO_GROUP_LIMIT = 0xffff_ffff;
const INTEGER_NAMES: ReadonlyMap<number, string> = new Map([
  [8, "char"],
  [16, "short"],
  [32, "int"],
  [64, "long"],
]);

export function moduleMetadata(
  ir: ParsedModule,
  { targetId, version }: Identity,
  kernels: readonly MetadataMap[],
): MetadataMap {
  const formats = ir.namedMetadata.get("llvm.printf.fmts");
  return {
    "amdhsa.kernels": kernels,
    "amdhsa.printf": formats?.flatMap(({ operands: [first] }) =>
      first?.kind === "string" ? first.text : [],
    ),
    "amdhsa.target": targetId,
    "amdhsa.version": version >= 5 ? [1, 2] : [1, 1],
  };
}

export function kernelMetadata(
  kernel: Kernel,
  name: string,
  given: KernelArguments,
  ir: ParsedModule,
): MetadataMap {
  const { fn, resources, version } = kernel;
  const target = amdgpu(fn);
  const spills = countSpills(fn);
  const source = ir.functions.get(fn.name);
  return {
    ".name": name,
    ".symbol": descriptorName(name),
    ".args": given.list,
    ".kernarg_segment_size": given.bytes,
    ".kernarg_segment_align": given.alignment,
    ".group_segment_fixed_size": fn.info.ldsSize,
    ".private_segment_fixed_size": resources.scratchBytes,
    ".wavefront_size": target.waveSize,
    ".max_flat_workgroup_size": workGroupSizes(fn).max,
    ".sgpr_count": resources.sgprs,
    ".vgpr_count": vectorFootprint(fn, resources.vgprs, resources.agprs),
    ".agpr_count": target.processor.registerFiles.agprs === "none" ? undefined : resources.agprs,
    ".sgpr_spill_count": spills.lanes,
    ".vgpr_spill_count": spills.scratch,
    ...(version >= 5 && sinceVersion5(kernel)),
    ...language(ir),
    ...(source && sourceAttributes(source)),
  };
}

function sinceVersion5({ fn, resources }: Kernel): MetadataMap {
  const spansUnits = spansComputeUnits(amdgpu(fn));
  return {
    ".uses_dynamic_stack": usesDynamicStack(resources),
    ".workgroup_processor_mode": spansUnits === undefined ? undefined : Number(spansUnits),
    ".uniform_work_group_size": fn.ir.attributes["uniform-work-group-size"] === "true" ? 1 : undefined,
  };
}

function language(ir: ParsedModule): MetadataMap {
  const version = numbersIn(ir.namedMetadata.get("opencl.ocl.version")?.at(0), 2);
  return { ".language": version && "OpenCL C", ".language_version": version };
}

function sourceAttributes({ attributes, metadata }: ParsedFunction): MetadataMap {
  const handle = metadata.get("associated")?.operands.at(0);
  const clusters = listedNumbers(attributes["amdgpu-cluster-dims"]);
  const groupLimits = listedNumbers(attributes["amdgpu-max-num-workgroups"]) ?? [];
  return {
    ".reqd_workgroup_size": numbersIn(metadata.get("reqd_work_group_size"), AXES.length),
    ".workgroup_size_hint": numbersIn(metadata.get("work_group_size_hint"), AXES.length),
    ".vec_type_hint": vectorHint(metadata.get("vec_type_hint")),
    ".device_enqueue_symbol": handle?.kind === "global" ? handle.name : undefined,
    ".kind": ["init", "fini"].find((kind) => attributes[`device-${kind}`] !== undefined),
    ".cluster_dims": clusters?.every(isFixedClusterSize) ? clusters : undefined,
    ...Object.fromEntries(
      groupLimits.flatMap((limit, axis) =>
        limit === NO_GROUP_LIMIT || limit === 0 ? [] : [[`.max_num_workgroups_${AXES[axis]}`, limit]],
      ),
    ),
  };
}

/** 0 says that there are no clusters, and 1024 that their size varies. */
function isFixedClusterSize(size: number): boolean {
  return size !== 0 && size !== 1024;
}

/** An attribute of the form `X,Y,Z`. */
function listedNumbers(text: string | undefined): number[] | undefined {
  return text !== undefined && /^\d{1,10},\d{1,10},\d{1,10}$/.test(text)
    ? text.split(",").map(Number)
    : undefined;
}

function numbersIn(node: IrMetadataNode | undefined, count: number): number[] | undefined {
  const numbers = node?.operands.flatMap((each) => (each?.kind === "number" ? Number(each.bits) : []));
  return numbers && numbers.length >= count ? numbers.slice(0, count) : undefined;
}

function vectorHint(node: IrMetadataNode | undefined): string | undefined {
  const [sample, signedness]: readonly IrMetadata[] = node?.operands ?? [];
  if (!sample || !("type" in sample)) return undefined;
  return openClName(sample.type, signedness?.kind === "number" && signedness.bits !== 0n);
}

function openClName(type: IrType, isSigned: boolean): string {
  if (type.kind === "vector") return `${openClName(type.element, isSigned)}${type.length}`;
  if (type.kind === "integer") return `${isSigned ? "" : "u"}${INTEGER_NAMES.get(type.bits) ?? type.text}`;
  return ["half", "float", "double"].includes(type.text) ? type.text : "unknown";
}
