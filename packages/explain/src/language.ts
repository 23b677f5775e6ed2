/** The language that a module came from, and how its authors write the attributes that set a budget. */
import { amdgpu, workGroupSizes, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { Attribute, type AttributeChanges } from "./attributes.ts";
import type { Language } from "./model.ts";

/** clang keeps a callable copy of each OpenCL kernel, which nearly nothing calls. */
export const KERNEL_COPY = "__clang_ocl_kern_imp_";

/** HIP's device library is written in OpenCL, so only a kernel's own marks tell. */
const MARKS: readonly (readonly [Language, RegExp])[] = [
  ["triton", /producer: "triton"|^\s*@global_smem = external /m],
  ["opencl", /!kernel_arg_addr_space /],
  ["hip", /@__hip_cuid_|!"amdgpu_printf_kind"/],
];
const LARGEST_WORK_GROUP = 1024;

export function languageOf(irText = ""): Language {
  return MARKS.find(([, mark]) => mark.test(irText))?.[0] ?? "ir";
}

/** An attribute with a value, as the function's author would write it. */
export function settingOf(language: Language, fn: AmdgpuFunction, name: string, value: string): string {
  const numbers = value.split(",").map(Number);
  const [first, last] = [numbers[0], numbers[numbers.length - 1]];
  if (language === "triton" && name === Attribute.waves) return `waves_per_eu=${first}`;
  if (language === "triton" && name === Attribute.groupSize) return `num_warps=${last / amdgpu(fn).waveSize}`;
  if (language === "ir" || language === "triton" || name === Attribute.agprs) return `"${name}"="${value}"`;
  if (language === "hip" && name === Attribute.groupSize && first === 1) return `__launch_bounds__(${last})`;
  const { min, max } = workGroupSizes(fn);
  const hasBounds = language === "hip" && min === 1 && max < LARGEST_WORK_GROUP;
  if (hasBounds && name === Attribute.waves && numbers.length === 1)
    return `__launch_bounds__(${max}, ${first})`;
  return `__attribute__((${name.replaceAll("-", "_")}(${numbers.join(", ")})))`;
}

/** As in `with waves_per_eu=2`. */
export function describeChanges(language: Language, fn: AmdgpuFunction, changes: AttributeChanges): string {
  const setting = (name: string, value: string): string => settingOf(language, fn, name, value);
  return Object.entries(changes)
    .map(([name, value]) =>
      value === null
        ? `without ${setting(name, fn.ir.attributes[name] ?? "")}`
        : `with ${setting(name, value)}`,
    )
    .join(" and ");
}
