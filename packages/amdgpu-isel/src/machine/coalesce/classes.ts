/** The class of a register that has taken another one in. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { fitsClass } from "@wavesmith/mir-core/internal";
import { UNIT_BITS, type RegisterClass } from "@wavesmith/register-info";
import { isScalarClass } from "../../mir.ts";
import { vectorClass } from "../code.ts";

/** The widths of the parts that have a name wherever they start. */
const PART_WIDTHS = new Set([0.5, 1, 2, 3, 4, 5, 6, 8, 16].map((dwords) => dwords * UNITS_PER_DWORD));

/** A class within `outer` whose members all have a member of `inner` at this offset, if there is one. */
export function joinedClass(
  target: AmdgpuTarget,
  outer: RegisterClass,
  inner: RegisterClass,
  offset: number,
): RegisterClass | undefined {
  if (outer === inner) return outer;
  const { registers } = target;
  const isWhole = outer.width === inner.width;
  const part = isWhole ? undefined : registers.partAt(offset, inner.width);
  if (!isWhole && (!part || !PART_WIDTHS.has(inner.width))) return undefined;
  const fits = (candidate: RegisterClass | undefined): boolean =>
    candidate !== undefined &&
    fitsClass(registers, candidate, undefined, outer) &&
    fitsClass(registers, candidate, part, inner);
  if (fits(outer)) return outer;
  return isWhole && fits(inner) ? inner : narrowerClasses(target, outer).find(fits);
}

function narrowerClasses(target: AmdgpuTarget, outer: RegisterClass): (RegisterClass | undefined)[] {
  const { width } = outer;
  if (!isScalarClass(target, outer))
    return [vectorClass(target, "v", width), vectorClass(target, "a", width)];
  const bits = width * UNIT_BITS;
  return [`sreg_${bits}_xm0_xexec`, `sreg_${bits}_xexec`, `sgpr_${bits}`].map((name) =>
    target.registers.registerClass(name),
  );
}
