/**
 * Gives a kernel or a shader its way to scratch. The hardware hands each wave its offset into the
 * dispatch's scratch, which must be added to the buffer resource, to `flat_scratch`, or to both.
 * With architected flat scratch the hardware does it all.
 *
 * | System | The resource comes from | `flat_scratch` comes from |
 * |---|---|---|
 * | HSA, and Mesa kernels | user SGPRs | user SGPRs |
 * | PAL | the global information table (GIT) | the same |
 * | others | relocations, or the implicit buffer | user SGPRs |
 */
import {
  AddressSpace,
  amdgpu,
  ARGUMENT_NAMES,
  DWORD_BYTES,
  dwordCount,
  dwordsAt,
  eachDword,
  isKernel,
  hardwareField,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { invalid } from "@wavesmith/diagnostics";
import { locate, type MemoryOperand, type Operand } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import type { Emitter } from "./emitter.ts";
import { sgprTuples } from "./register-lists.ts";

/** The hardware registers that hold the halves of `flat_scratch` from gfx10 on. */
const FLAT_SCRATCH_REGISTERS = [20, 21];
/** Before gfx9, `flat_scratch` holds a size, and an offset in units of 256 bytes. */
const FLAT_SCRATCH_OFFSET_SHIFT = 8;
const COMPUTE_GIT_ENTRY_BYTES = 16;
/** From gfx9, hull and geometry shaders are merged with the stage before, whose SGPRs come first. */
const MERGED_SHADER_GIT_SGPR = 8;
/** Word 1 of a resource holds the top of the address in its low half. */
const ADDRESS_HIGH_MASK = 0xffff;

// Word 3 of a buffer resource.
const ELEMENT_SIZE_SHIFT = 19;
const INDEX_STRIDE_SHIFT = 21;
const ADD_LANE_ID = 1 << 23;
const UNLIMITED_RECORDS = -1;

/** What an entry point must set up. */
export interface ScratchNeeds {
  readonly resource: boolean;
  readonly flatScratch: boolean;
}

export function canInitFlatScratch(fn: AmdgpuFunction): boolean {
  const target = amdgpu(fn);
  if (target.has("architected-flat-scratch")) return false;
  return target.usesFlatScratch || fn.info.argumentInfo.flatScratchInit?.reg !== undefined;
}

/** The SGPRs that arrive with a value, which the set-up may yet need. */
export function preloadedSgprs(fn: AmdgpuFunction): PhysicalRegister[] {
  const named = ARGUMENT_NAMES.flatMap((name) => fn.info.argumentInfo[name]?.reg ?? []);
  return amdgpu(fn).os === "amdpal" ? [...named, gitPointerLow(fn)] : named;
}

function gitPointerLow(fn: AmdgpuFunction): PhysicalRegister {
  const target = amdgpu(fn);
  const isMerged = target.processor.launch.mergesShaders && /^amdgpu_[hg]s$/.test(fn.ir.callingConvention);
  return target.sgpr(isMerged ? MERGED_SHADER_GIT_SGPR : 0);
}

export function setUpScratch(out: Emitter, needs: ScratchNeeds): void {
  if (!needs.resource && !needs.flatScratch) return;
  const given = argument(out, "privateSegmentWaveByteOffset");
  const resource = out.frame.fn.info.scratchRSrcReg;
  let waveOffset = given;
  if (needs.resource && overlaps(given, resource)) {
    waveOffset = unusedSgprs(out, 1);
    out.op("S_MOV_B32", waveOffset, given);
  }
  out.site.holding(waveOffset, () => {
    if (needs.flatScratch) initFlatScratch(out, waveOffset);
    if (!needs.resource) return;
    loadResource(out, resource);
    const [low, high] = eachDword(out.target, resource);
    addToAddress(out, [low, high], [low, high], waveOffset);
  });
}

function argument(out: Emitter, name: "privateSegmentWaveByteOffset" | "flatScratchInit"): PhysicalRegister {
  const { fn } = out.frame;
  const register = fn.info.argumentInfo[name]?.reg;
  if (!register) {
    throw invalid({
      message: `'${fn.name}' uses scratch, but its argumentInfo has no register for ${name}`,
      location: locate(fn),
    });
  }
  out.site.addLiveIn(register);
  return register;
}

function unusedSgprs(out: Emitter, dwords: number): PhysicalRegister {
  const preloaded = preloadedSgprs(out.frame.fn);
  const candidates = sgprTuples(out.target, out.frame.sgprBudget, dwords);
  const found = out.site.findFree(
    candidates.filter((each) => !preloaded.some((other) => overlaps(each, other))),
  );
  if (!found) throw out.noRegister("set up scratch in");
  return found;
}

function addToAddress(
  out: Emitter,
  result: readonly PhysicalRegister[],
  address: readonly PhysicalRegister[],
  amount: PhysicalRegister,
): void {
  out.setScc("S_ADD_U32", result[0], address[0], amount);
  out.op("S_ADDC_U32", result[1], address[1], 0);
}

function initFlatScratch(out: Emitter, waveOffset: PhysicalRegister): void {
  const { target } = out;
  const pair = target.os === "amdpal" ? scratchAddressFromGit(out) : argument(out, "flatScratchInit");
  const given = eachDword(target, pair);
  const flatScratch = [target.register("flat_scr_lo"), target.register("flat_scr_hi")];
  const setup = target.processor.launch.flatScratch;
  if (setup === "hardware-registers") {
    addToAddress(out, given, given, waveOffset);
    FLAT_SCRATCH_REGISTERS.forEach((register, half) => {
      out.op("S_SETREG_B32", given[half], hardwareField({ register, offset: 0, bits: 32 }));
    });
  } else if (setup === "address") addToAddress(out, flatScratch, given, waveOffset);
  else {
    const [offset, size] = given;
    out.op("S_MOV_B32", flatScratch[0], size);
    out.op("S_ADD_I32", offset, offset, waveOffset);
    out.op("S_LSHR_B32", flatScratch[1], offset, FLAT_SCRATCH_OFFSET_SHIFT);
  }
}

function scratchAddressFromGit(out: Emitter): PhysicalRegister {
  const pair = unusedSgprs(out, 2);
  loadFromGit(out, pair);
  const high = dwordsAt(out.target, pair, 1);
  out.op("S_AND_B32", high, high, ADDRESS_HIGH_MASK);
  return pair;
}

/** Loads the start of PAL's scratch resource. The table's high half is an attribute, or else the code's own. */
function loadFromGit(out: Emitter, result: PhysicalRegister): void {
  const { target } = out;
  const { fn } = out.frame;
  const given = gitPointerLow(fn);
  const table = overlaps(result, given) ? unusedSgprs(out, 2) : dwordsAt(target, result, 0, 2);
  const [low, high] = eachDword(target, table);
  const fixedHigh = Number(fn.ir.attributes["amdgpu-git-ptr-high"]);
  if (Number.isInteger(fixedHigh) && (fixedHigh | 0) !== -1) out.op("S_MOV_B32", high, fixedHigh | 0);
  else out.op("S_GETPC_B64_pseudo", table);
  out.site.addLiveIn(given);
  out.op("S_MOV_B32", low, given);
  loadConstants(out, result, table, fn.ir.callingConvention === "amdgpu_cs" ? COMPUTE_GIT_ENTRY_BYTES : 0);
}

function loadConstants(
  out: Emitter,
  result: PhysicalRegister,
  address: PhysicalRegister,
  bytes: number,
): void {
  const dwords = dwordCount(result);
  const memory: MemoryOperand = {
    loads: true,
    stores: false,
    flags: ["dereferenceable", "invariant"],
    atomicity: undefined,
    type: { bits: dwords * 32, addressSpace: undefined, elements: undefined, scalable: false },
    pointer: undefined,
    offset: 0,
    baseAlignment: DWORD_BYTES,
    annotations: [],
    addressSpace: AddressSpace.Constant,
  };
  const offset = bytes / out.target.processor.addressing.scalarOffsetUnit;
  out.access(`S_LOAD_DWORDX${dwords}_IMM`, [result, address, offset, 0], memory);
}

function loadResource(out: Emitter, resource: PhysicalRegister): void {
  const { target } = out;
  const { fn } = out.frame;
  const given = fn.info.argumentInfo.privateSegmentBuffer?.reg;
  if (target.os === "amdpal") {
    loadFromGit(out, resource);
    // PAL always sets the stride for 64 lanes, as it may run two shaders with one resource.
    const word3 = dwordsAt(target, resource, 3);
    if (target.waveSize === 32) out.op("S_BITSET0_B32", word3, INDEX_STRIDE_SHIFT, word3);
  } else if (given && (isKernel(fn) || target.os !== "mesa3d")) {
    out.site.addLiveIn(given);
    if (given === resource) return;
    for (const first of [0, 2])
      out.op("S_MOV_B64", dwordsAt(target, resource, first, 2), dwordsAt(target, given, first, 2));
  } else buildResource(out, resource);
}

function buildResource(out: Emitter, resource: PhysicalRegister): void {
  const { target } = out;
  const { fn } = out.frame;
  const words = eachDword(target, resource);
  const implicitBuffer = fn.info.argumentInfo.implicitBufferPtr?.reg;
  if (implicitBuffer) {
    out.site.addLiveIn(implicitBuffer);
    const address = dwordsAt(target, resource, 0, 2);
    if (isKernel(fn) || fn.ir.callingConvention === "amdgpu_cs") out.op("S_MOV_B64", address, implicitBuffer);
    else loadConstants(out, address, implicitBuffer, 0);
  } else {
    for (const word of [0, 1]) {
      const relocation: Operand = {
        kind: "external",
        name: `SCRATCH_RSRC_DWORD${word}`,
        offset: 0,
        targetFlags: [],
      };
      out.op("S_MOV_B32", words[word], relocation);
    }
  }
  out.op("S_MOV_B32", words[2], UNLIMITED_RECORDS);
  out.op("S_MOV_B32", words[3], resourceFlags(target));
}

function resourceFlags(target: AmdgpuTarget): number {
  const { flags, hsaFlags, hasElementSize } = target.processor.launch.scratchResource;
  // The stride is 8 << field, and an element takes 2 << field bytes.
  const swizzling = ADD_LANE_ID | (Math.log2(target.waveSize / 8) << INDEX_STRIDE_SHIFT);
  const elementBytes =
    [16, 8].find((bytes) => target.has(`max-private-element-size-${bytes}`)) ?? DWORD_BYTES;
  const element = hasElementSize ? Math.log2(elementBytes / 2) << ELEMENT_SIZE_SHIFT : 0;
  return swizzling | element | flags | (target.os === "amdhsa" ? hsaFlags : 0);
}
