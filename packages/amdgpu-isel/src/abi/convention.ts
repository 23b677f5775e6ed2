/**
 * Where a call's arguments and results go. The caller and the callee both work it out here.
 *
 * Arguments take v0 to v30, a dword each, and then the stack. `inreg` ones first take those of s0 to
 * s29 that no implicit input has. A result takes v0 to v31; a larger one is written to an address that
 * is passed before the first argument.
 */
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  DWORD_BYTES,
  hasOnlyKnownCallers,
  RESOURCE_DWORDS,
  type AmdgpuTarget,
  type ArgumentName,
} from "@wavesmith/amdgpu-machine";
import { unsupported, type Location } from "@wavesmith/diagnostics";
import type { DataLayout, IrAttributed, IrAttributes, IrFunction, IrType } from "@wavesmith/llvm-ir";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { dwordCount, extensionOf, type Extension } from "./dwords.ts";
import { isFatField } from "./fat-pointers.ts";
import { fieldsOf, type Field } from "./flat-types.ts";
import { BYTE, HALF } from "../graph/operations.ts";

const ARGUMENT_SGPRS = 30;
const ARGUMENT_VGPRS = 31;
const RESULT_VGPRS = 32;
/** The most that one argument or result may take. Each of its dwords costs an instruction or two. */
const MAX_VALUE_BYTES = 1 << 18;

export const WORK_ITEM_IDS_VGPR = 31;
export const CALLABLE_CONVENTIONS = ["ccc", "fastcc", "coldcc"];

export type ScalarInput = Extract<
  ArgumentName,
  "dispatchPtr" | "queuePtr" | "implicitArgPtr" | "dispatchID" | `workGroupID${string}` | "LDSKernelId"
>;
export type Input = ScalarInput | Extract<ArgumentName, `workItemID${string}`>;

/** The attributes that together say that a function and its callees never use an input. */
const UNUSED_IF: Readonly<Record<Input, readonly string[]>> = {
  dispatchPtr: ["amdgpu-no-dispatch-ptr"],
  queuePtr: ["amdgpu-no-queue-ptr"],
  implicitArgPtr: ["amdgpu-no-implicitarg-ptr"],
  dispatchID: ["amdgpu-no-dispatch-id"],
  workGroupIDX: ["amdgpu-no-workgroup-id-x", "amdgpu-no-cluster-id-x"],
  workGroupIDY: ["amdgpu-no-workgroup-id-y", "amdgpu-no-cluster-id-y"],
  workGroupIDZ: ["amdgpu-no-workgroup-id-z", "amdgpu-no-cluster-id-z"],
  LDSKernelId: ["amdgpu-no-lds-kernel-id"],
  workItemIDX: ["amdgpu-no-workitem-id-x"],
  workItemIDY: ["amdgpu-no-workitem-id-y"],
  workItemIDZ: ["amdgpu-no-workitem-id-z"],
};

/** The SGPRs in which a callable function is given each input. */
export const SCALAR_INPUTS: readonly (readonly [name: ScalarInput, first: number, dwords: number])[] = [
  ["dispatchPtr", 4, 2],
  ["queuePtr", 6, 2],
  ["implicitArgPtr", 8, 2],
  ["dispatchID", 10, 2],
  ["workGroupIDX", 12, 1],
  ["workGroupIDY", 13, 1],
  ["workGroupIDZ", 14, 1],
  ["LDSKernelId", 15, 1],
];

export const WORK_GROUP_IDS = ["workGroupIDX", "workGroupIDY", "workGroupIDZ"] as const;
export const WORK_ITEM_IDS = ["workItemIDX", "workItemIDY", "workItemIDZ"] as const;

export function mayUse(attributes: IrAttributes, input: Input): boolean {
  return UNUSED_IF[input].some((name) => attributes[name] === undefined);
}

/** A register, or an offset in the stack's argument area. */
export type ArgumentPlace = PhysicalRegister | number;

export interface InDwords {
  readonly kind: "dwords";
  readonly fields: readonly Field[];
  readonly extension: Extension;
  readonly places: readonly ArgumentPlace[];
}

/** A `byval` argument: the caller copies what it points to. */
export interface Copied {
  readonly kind: "copy";
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
}

export interface Result {
  readonly fields: readonly Field[];
  readonly extension: Extension;
  readonly registers: readonly PhysicalRegister[];
  /** Set if it is returned in memory, whose address is passed in v0. */
  readonly memory: { readonly size: number; readonly alignment: number } | undefined;
}

export interface Signature {
  readonly parameters: readonly (IrAttributed & { readonly type: IrType })[];
  readonly result: IrType;
  readonly resultAttributes: IrAttributes;
  /** `undefined` if the call does not name a function of its own type. */
  readonly callee: IrFunction | undefined;
  readonly location: Location;
}

export interface Assignment {
  readonly parameters: readonly (InDwords | Copied)[];
  readonly result: Result;
  readonly stackBytes: number;
  /** The first of each that is left free. */
  readonly nextSgpr: number;
  readonly nextVgpr: number;
}

export function checkedSize(type: IrType, layout: DataLayout, location: Location): number {
  const size = layout.sizeOf(type);
  if (size <= MAX_VALUE_BYTES) return size;
  throw unsupported({
    message: `an argument or a result may take ${MAX_VALUE_BYTES} bytes, not ${size}`,
    location,
  });
}

export function assignPlaces(target: AmdgpuTarget, layout: DataLayout, signature: Signature): Assignment {
  const { location } = signature;
  const fieldsIn = (type: IrType): Field[] => {
    checkedSize(type, layout, location);
    const fields = fieldsOf(type, layout);
    if (!target.has("16-bit-insts") && (/half|bfloat/.test(type.text) || fields.some(isVectorOfHalves)))
      throw unsupported({
        message: `'${type.text}' cannot be passed on a CPU without 16-bit instructions`,
        location,
      });
    return fields;
  };
  const result = assignResult(target, layout, signature, fieldsIn(signature.result));
  const sgprs = freeSgprs(target, signature.callee);
  let nextVgpr = result.memory ? 1 : 0;
  let stackBytes = 0;
  const onStack = (size: number, alignment: number): number => {
    const offset = alignUp(stackBytes, alignment);
    stackBytes = offset + alignUp(Math.max(size, 1), DWORD_BYTES);
    return offset;
  };
  const nextPlace = (isScalar: boolean): ArgumentPlace => {
    const sgpr = isScalar ? sgprs.shift() : undefined;
    if (sgpr !== undefined) return target.sgpr(sgpr);
    return nextVgpr < ARGUMENT_VGPRS ? target.vgpr(nextVgpr++) : onStack(DWORD_BYTES, DWORD_BYTES);
  };
  const parameters = signature.parameters.map(({ type, attributes, pointeeType }): InDwords | Copied => {
    if (attributes.byval !== undefined && pointeeType) {
      const size = checkedSize(pointeeType, layout, location);
      const alignment = Number(attributes.alignstack ?? attributes.align ?? layout.alignOf(pointeeType));
      return { kind: "copy", offset: onStack(size, Math.max(alignment, DWORD_BYTES)), size, alignment };
    }
    const fields = fieldsIn(type);
    const places = Array.from({ length: dwordCount(fields) }, () =>
      nextPlace(attributes.inreg !== undefined),
    );
    return { kind: "dwords", fields, extension: extensionOf(attributes), places };
  });
  if (nextVgpr === WORK_ITEM_IDS_VGPR) nextVgpr++;
  return { parameters, result, stackBytes, nextSgpr: sgprs.at(0) ?? ARGUMENT_SGPRS, nextVgpr };
}

function isVectorOfHalves({ isVector, bits }: Field): boolean {
  return isVector && bits > BYTE && bits <= HALF;
}

function assignResult(
  target: AmdgpuTarget,
  layout: DataLayout,
  signature: Signature,
  fields: Field[],
): Result {
  const count = dwordCount(fields);
  const extension = extensionOf(signature.resultAttributes);
  if (count <= RESULT_VGPRS) {
    const registers = Array.from({ length: count }, (_, index) => target.vgpr(index));
    return { fields, extension, registers, memory: undefined };
  }
  // llc lays such a result out by other types than the IR names.
  if (fields.some(isFatField))
    throw unsupported({
      message: `a result with fat buffer pointers may take ${RESULT_VGPRS} registers, not ${count}`,
      location: signature.location,
    });
  const memory = { size: layout.sizeOf(signature.result), alignment: layout.alignOf(signature.result) };
  return { fields, extension, registers: [], memory };
}

/** The SGPRs of an input that the callee disclaims are free only if all its callers can know of that. */
function freeSgprs(target: AmdgpuTarget, callee: IrFunction | undefined): number[] {
  const attributes = callee && hasOnlyKnownCallers(callee) ? callee.attributes : {};
  const isTaken = new Uint8Array(ARGUMENT_SGPRS);
  if (!target.usesFlatScratch) isTaken.fill(1, 0, RESOURCE_DWORDS);
  for (const [name, first, dwords] of SCALAR_INPUTS) {
    if (mayUse(attributes, name)) isTaken.fill(1, first, first + dwords);
  }
  return [...isTaken.keys()].filter((index) => !isTaken[index]);
}
