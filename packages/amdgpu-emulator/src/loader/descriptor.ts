/** Reads the 64 bytes that tell the hardware how to start a kernel. */
import { type Processor, Scalar } from "@wavesmith/amdgpu-machine";
import { FIRST_AGPR_ROW } from "../machine/waits.ts";
import { type Allocation, Mode } from "../machine/wave.ts";
import { unsignedField } from "../numbers/integers.ts";
import { damaged } from "./elf.ts";

/** In the order of their bits, and of their registers. */
const USER_SGPRS = [
  "scratchDescriptor",
  "packet",
  "queue",
  "kernarg",
  "dispatchId",
  "flatScratch",
  "scratchBytes",
] as const;
export type UserSgpr = (typeof USER_SGPRS)[number];

export interface Descriptor {
  /** The address of the first instruction. */
  readonly entry: number;
  readonly ldsBytes: number;
  /** For each lane. */
  readonly scratchBytes: number;
  readonly hasScratch: boolean;
  readonly hasDynamicStack: boolean;
  readonly waveSize: 32 | 64;
  /** Whether a work-group may spread over two compute units. */
  readonly spansTwoUnits: boolean;
  readonly allocation: Allocation;
  /** The mode register's first value. */
  readonly mode: number;
  readonly userSgprs: readonly UserSgpr[];
  /** The dwords of the kernarg segment that follow those in SGPRs. */
  readonly preload?: { readonly first: number; readonly count: number };
  /** The system's SGPRs come after this many. */
  readonly userSgprCount: number;
  /** Whether the work-group's id is wanted, for each dimension. */
  readonly groupIds: readonly boolean[];
  readonly hasGroupInfo: boolean;
  /** For how many dimensions the work-item's id is wanted. */
  readonly workItemIds: number;
}

const DESCRIPTOR_BYTES = 64;
const ENTRY_OFFSET = 16;
const [RSRC3, RSRC1, RSRC2, PROPERTIES] = [44, 48, 52, 56];

/** The dword's offset, the first bit and the width. */
const FIELDS = {
  ldsBytes: [0, 0, 32],
  scratchBytes: [4, 0, 32],
  accumOffset: [RSRC3, 0, 6],
  vgprBlocks: [RSRC1, 0, 6],
  sgprBlocks: [RSRC1, 6, 4],
  floatMode: [RSRC1, 12, 8],
  dx10Clamp: [RSRC1, 21, 1],
  ieee: [RSRC1, 23, 1],
  spansTwoUnits: [RSRC1, 29, 1],
  hasScratch: [RSRC2, 0, 1],
  userSgprCount: [RSRC2, 1, 5],
  groupIds: [RSRC2, 7, 3],
  groupInfo: [RSRC2, 10, 1],
  workItemIds: [RSRC2, 11, 2],
  userSgprs: [PROPERTIES, 0, 7],
  wave32: [PROPERTIES, 10, 1],
  dynamicStack: [PROPERTIES, 11, 1],
  preloadCount: [PROPERTIES, 16, 7],
  preloadFirst: [PROPERTIES, 23, 9],
} as const;

type FieldReader = (name: keyof typeof FIELDS) => number;

const SGPR_BLOCK = 8;
const ACCUM_BLOCK = 4;

function allocationOf(field: FieldReader, { registerFiles }: Processor, waveSize: number): Allocation {
  const isUnified = registerFiles.agprs === "unified";
  const vectors = (field("vgprBlocks") + 1) * (isUnified || waveSize === 32 ? 8 : 4);
  const vgprs = Math.min(vectors, isUnified ? (field("accumOffset") + 1) * ACCUM_BLOCK : FIRST_AGPR_ROW);
  return {
    sgprs: registerFiles.sgprs.pool ? (field("sgprBlocks") + 1) * SGPR_BLOCK : Scalar.Vcc,
    vgprs,
    agprs: { none: 0, separate: vgprs, unified: Math.min(vectors - vgprs, FIRST_AGPR_ROW) }[
      registerFiles.agprs
    ],
  };
}

function modeOf(field: FieldReader, { alu }: Processor): number {
  // A CPU without the two bits has other uses for them, and always clamps a NaN to zero.
  if (!alu.hasIeeeMode) return field("floatMode") | (1 << Mode.Dx10Clamp);
  return field("floatMode") | (field("dx10Clamp") << Mode.Dx10Clamp) | (field("ieee") << Mode.Ieee);
}

export function readDescriptor(image: Uint8Array, address: number, processor: Processor): Descriptor {
  if (address + DESCRIPTOR_BYTES > image.length) throw damaged("a kernel descriptor lies outside it");
  const view = new DataView(image.buffer, image.byteOffset + address, DESCRIPTOR_BYTES);
  const field: FieldReader = (name) => {
    const [offset, bit, width] = FIELDS[name];
    return unsignedField(view.getInt32(offset, true), bit, width) >>> 0;
  };
  const { waveSizes, isPaired } = processor.computeUnit;
  const waveSize = waveSizes.includes(32) && field("wave32") ? 32 : 64;
  return {
    entry: address + Number(view.getBigInt64(ENTRY_OFFSET, true)),
    ldsBytes: field("ldsBytes"),
    scratchBytes: field("scratchBytes"),
    hasScratch: field("hasScratch") !== 0,
    hasDynamicStack: field("dynamicStack") !== 0,
    waveSize,
    spansTwoUnits: isPaired && field("spansTwoUnits") !== 0,
    allocation: allocationOf(field, processor, waveSize),
    mode: modeOf(field, processor),
    userSgprs: USER_SGPRS.filter((_, bit) => (field("userSgprs") >> bit) & 1),
    preload: { first: field("preloadFirst"), count: field("preloadCount") },
    userSgprCount: field("userSgprCount"),
    groupIds: [0, 1, 2].map((bit) => ((field("groupIds") >> bit) & 1) !== 0),
    hasGroupInfo: field("groupInfo") !== 0,
    workItemIds: Math.min(field("workItemIds") + 1, 3),
  };
}
