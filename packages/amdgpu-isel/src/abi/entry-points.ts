/** What the hardware gives a kernel or a pixel shader: user SGPRs, system SGPRs, VGPRs and the kernarg segment. */
import {
  AddressSpace,
  amdgpu,
  DWORD_BYTES,
  hasHiddenArguments,
  HIDDEN_ARGUMENT_ALIGNMENT,
  initializesFlatScratch,
  layOutKernelArguments,
  RESOURCE_DWORDS,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type ArgumentLocation,
  type ArgumentName,
  type ArgumentSlot,
} from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import type { DataLayout, ParsedFunction } from "@wavesmith/llvm-ir";
import { alignUp } from "@wavesmith/mir-core/internal";
import { offsetAddress } from "../graph/accesses.ts";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { QWORD } from "../graph/operations.ts";
import { checkedSize, mayUse, WORK_GROUP_IDS, WORK_ITEM_IDS } from "./convention.ts";
import { dwordCount, fromDwords } from "./dwords.ts";
import { fromMemoryOrder } from "./fat-pointers.ts";
import { fieldsOf } from "./flat-types.ts";
import { withInfo } from "./machine-function.ts";
import { INVARIANT, loadFields, type Area } from "./memory.ts";

export const WORK_ITEM_ID_BITS = 10;
export const WORK_ITEM_ID_MASK = 2 ** WORK_ITEM_ID_BITS - 1;

const POINTER_DWORDS = 2;
const KERNARG_ALIGNMENT = 16;
/** Without a runtime, the grid's nine sizes come before the arguments. */
const GRID_SIZE_BYTES = 36;
/** With the bug of that name, a wave must start with this many SGPRs set. */
const INIT_BUG_SGPRS = 16;
const MAX_USER_SGPRS = 16;
const PIXEL_INPUTS = 16;

type Locations = Partial<Record<ArgumentName, ArgumentLocation>>;

/** Hands out the SGPRs that arrive with a value, in the hardware's order. */
class Preloads {
  readonly locations: Locations = {};
  next = 0;

  constructor(private readonly target: AmdgpuTarget) {}

  add(name: ArgumentName, dwords: number, isWanted: boolean): void {
    if (!isWanted) return;
    this.locations[name] = { reg: this.target.sgpr(this.next, dwords) };
    this.next += dwords;
  }

  addWaveOffset(): void {
    this.add("privateSegmentWaveByteOffset", 1, !this.target.has("architected-flat-scratch"));
  }
}

function hiddenArgumentAlignment({ os }: AmdgpuTarget): number {
  return os === "amdhsa" ? HIDDEN_ARGUMENT_ALIGNMENT : DWORD_BYTES;
}

function firstArgumentOffset({ os }: AmdgpuTarget): number {
  return os === "unknown" ? GRID_SIZE_BYTES : 0;
}

export function hiddenArgumentOffset(fn: AmdgpuFunction): number {
  const target = amdgpu(fn);
  return firstArgumentOffset(target) + alignUp(fn.info.explicitKernArgSize, hiddenArgumentAlignment(target));
}

/** Parameters that stand for the first hidden arguments, which lie in their order after the kernel's own. */
function hiddenSlots(fn: AmdgpuFunction, ir: ParsedFunction, layout: DataLayout): ArgumentSlot[] {
  const hidden = ir.arguments.filter(({ attributes }) => attributes["amdgpu-hidden-argument"] !== undefined);
  if (hidden.length > 0 && !hasHiddenArguments(ir.attributes))
    throw unsupported({
      message: "a hidden argument of a kernel that disclaims them",
      location: ir.location,
    });
  let end = hiddenArgumentOffset(fn) - firstArgumentOffset(amdgpu(fn));
  return hidden.map((argument) => {
    const slot = {
      argument,
      offset: alignUp(end, layout.alignOf(argument.type)),
      size: layout.sizeOf(argument.type),
    };
    end = slot.offset + slot.size;
    return slot;
  });
}

/** The SGPRs mirror the segment, padding included, as far as the leading `inreg` arguments fit whole. */
function preloadedDwords(target: AmdgpuTarget, slots: readonly ArgumentSlot[], room: number): number {
  if (!target.has("kernarg-preload") || target.os !== "amdhsa") return 0;
  let dwords = 0;
  for (const {
    argument: { attributes },
    offset,
    size,
  } of slots) {
    const end = Math.ceil((offset + size) / DWORD_BYTES);
    if (attributes.inreg === undefined || attributes.byref !== undefined || end > room) break;
    dwords = end;
  }
  return dwords;
}

function kernelInputs(
  fn: AmdgpuFunction,
  slots: readonly ArgumentSlot[],
  largestIds: readonly number[],
  hasVariadicCalls: boolean,
): { argumentInfo: Locations; preloaded: number[] } {
  const target = amdgpu(fn);
  const { attributes, parameters } = fn.ir;
  const hasRuntime = target.os === "amdhsa" || target.os === "mesa3d";
  const sgprs = new Preloads(target);
  sgprs.add("privateSegmentBuffer", RESOURCE_DWORDS, hasRuntime && !target.usesFlatScratch);
  sgprs.add("dispatchPtr", POINTER_DWORDS, mayUse(attributes, "dispatchPtr"));
  sgprs.add("queuePtr", POINTER_DWORDS, mayUse(attributes, "queuePtr"));
  sgprs.add("kernargSegmentPtr", POINTER_DWORDS, parameters.length > 0 || hasHiddenArguments(attributes));
  sgprs.add("dispatchID", POINTER_DWORDS, mayUse(attributes, "dispatchID"));
  sgprs.add(
    "flatScratchInit",
    POINTER_DWORDS,
    initializesFlatScratch(fn, hasVariadicCalls) && target.os !== "amdpal",
  );
  const length = preloadedDwords(target, slots, MAX_USER_SGPRS - sgprs.next);
  const preloaded = Array.from({ length }, () => sgprs.next++);
  if (length > 0) sgprs.locations.firstKernArgPreloadReg = { reg: target.sgpr(preloaded[0]) };
  const groupIds = WORK_GROUP_IDS.filter((name, axis) => axis === 0 || mayUse(attributes, name));
  if (target.hasErratum("user-sgpr-init16-bug") && target.waveSize === 32)
    sgprs.next = Math.max(sgprs.next, INIT_BUG_SGPRS - groupIds.length);
  for (const name of groupIds) sgprs.add(name, 1, !target.has("architected-sgprs"));
  sgprs.addWaveOffset();

  // The hardware sets the ids of x alone, of x and y, or of all three.
  const lastAxis = WORK_ITEM_IDS.findLastIndex(
    (name, axis) => axis === 0 || (largestIds[axis] > 0 && mayUse(attributes, name)),
  );
  const isPacked = lastAxis > 0 && target.has("packed-tid");
  for (let axis = 0; axis <= lastAxis; axis++) {
    sgprs.locations[WORK_ITEM_IDS[axis]] = isPacked
      ? { reg: target.vgpr(0), mask: WORK_ITEM_ID_MASK << (axis * WORK_ITEM_ID_BITS) }
      : { reg: target.vgpr(axis) };
  }
  return { argumentInfo: sgprs.locations, preloaded };
}

/** The segment that a kernel's arguments are in. */
export function kernargSegment(build: Builder): Area {
  const register = build.graph.fn.info.argumentInfo.kernargSegmentPtr?.reg;
  const address = register ? build.liveIn(register) : build.constant64(0, 0);
  return { address, addressSpace: AddressSpace.Constant, alignment: KERNARG_ALIGNMENT, flags: INVARIANT };
}

export function receiveKernelArguments(
  build: Builder,
  ir: ParsedFunction,
  layout: DataLayout,
  largestIds: readonly number[],
  hasVariadicCalls: boolean,
): Node[][] {
  const { graph, target } = build;
  const { slots: own, bytes, alignment } = layOutKernelArguments(ir.arguments, layout);
  const maxKernArgAlign = Math.max(alignment, hiddenArgumentAlignment(target));
  graph.fn = withInfo(graph.fn, { explicitKernArgSize: bytes, maxKernArgAlign });
  const slots = [...own, ...hiddenSlots(graph.fn, ir, layout)];
  const { argumentInfo, preloaded } = kernelInputs(graph.fn, slots, largestIds, hasVariadicCalls);
  graph.fn = withInfo(graph.fn, { argumentInfo, numKernargPreloadSGPRs: preloaded.length });
  const segment = {
    ...kernargSegment(build),
    preloaded: preloaded.map((each) => build.liveIn(target.sgpr(each))),
  };
  slots.sort((a, b) => a.argument.id - b.argument.id);
  return slots.map(({ argument: { type, attributes }, offset }) => {
    const start = firstArgumentOffset(target) + offset;
    checkedSize(type, layout, ir.location);
    if (attributes.byref === undefined) {
      const nodes = loadFields(build, segment, start, fieldsOf(type, layout));
      // llc reads a fat pointer as it lies in memory, unless one of these makes it read the resource first.
      return (attributes.inreg ?? attributes.noalias) === undefined ? fromMemoryOrder(build, nodes) : nodes;
    }
    // A byte or a half in it then has a known place in its dword.
    segment.address.zeros |= DWORD_BYTES - 1;
    const address = offsetAddress(build, segment.address, start);
    return [layout.bitsOf(type) === QWORD ? address : build.part(address, 0)];
  });
}

/** `inreg` arguments are user SGPRs. Each of the others is one of the interpolator's inputs, and all are enabled. */
export function receivePixelArguments(build: Builder, ir: ParsedFunction, layout: DataLayout): Node[][] {
  const { graph, target } = build;
  const sgprs = new Preloads(target);
  sgprs.add("implicitBufferPtr", POINTER_DWORDS, target.os === "mesa3d");
  let vgprs = 0;
  let inputs = 0;
  const values = ir.arguments.map(({ type, attributes }) => {
    const isScalar = attributes.inreg !== undefined;
    if (!isScalar) inputs++;
    checkedSize(type, layout, ir.location);
    const fields = fieldsOf(type, layout);
    const dwords = Array.from({ length: dwordCount(fields) }, () =>
      build.liveIn(isScalar ? target.sgpr(sgprs.next++) : target.vgpr(vgprs++)),
    );
    return fromDwords(build, dwords, fields, "any");
  });
  const numWaveDispatchSGPRs = sgprs.next;
  sgprs.addWaveOffset();
  // The hardware hangs unless one pair of interpolation weights is enabled.
  const enabled = 2 ** Math.min(Math.max(inputs, 1), PIXEL_INPUTS) - 1;
  graph.fn = withInfo(graph.fn, {
    argumentInfo: sgprs.locations,
    psInputAddr: enabled,
    psInputEnable: enabled,
    numWaveDispatchSGPRs,
    numWaveDispatchVGPRs: Math.max(vgprs, 2),
  });
  return values;
}
