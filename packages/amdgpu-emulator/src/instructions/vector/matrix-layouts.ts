/** Which lanes hold the row of A and the column of B that an element of D = A × B + C needs. */
import type { AmdgpuTarget, DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { MAX_LANES } from "../../machine/wave.ts";
import { lowMask } from "../../numbers/integers.ts";

/** For an element of D in a lane: the lanes of A and of B that hold share number `share` of the inner dimension. */
export type Layout = (lane: number, element: number, share: number) => readonly [number, number];

const WMMA_SIZE = 16;

export function wmmaLayout({ code, waveSize }: AmdgpuTarget): Layout {
  const isCopied = code.behaviour.wmmaFactors === "copied";
  return (lane, element, share) => {
    const group = lane >> 4;
    if (isCopied) return [WMMA_SIZE * group + element * (waveSize / WMMA_SIZE) + group, lane];
    return [
      WMMA_SIZE * share + element + 8 * (group & 1) + 4 * (group >> 1),
      WMMA_SIZE * share + (lane % WMMA_SIZE),
    ];
  };
}

/** By `blgp`: the lane whose B a lane uses. */
const B_PATTERNS: readonly ((lane: number) => number)[] = [
  (lane) => lane,
  (lane) => lane % 32,
  (lane) => 32 + (lane % 32),
  (lane) => (lane + 16) % MAX_LANES,
  ...[0, 16, 32, 48].map(
    (first) =>
      (lane: number): number =>
        first + (lane % 16),
  ),
];

/** D has several square blocks. Its rows come in runs that lie in one lane, and the runs go round the groups of lanes. */
export function mfmaLayout(
  { cbsz = 0, abid = 0, blgp = 0 }: DecodedInstruction["fields"],
  size: number,
  elements: number,
  isDouble: boolean,
): Layout {
  const groups = MAX_LANES / size;
  const blocks = (elements * groups) / size;
  const run = isDouble ? 1 : 4;
  return (lane, element, share) => {
    const group = Math.floor(lane / size);
    const position = (Math.floor(element / run) * groups + group) * run + (element % run);
    const [block, row] = isDouble
      ? [position % blocks, Math.floor(position / blocks)]
      : [Math.floor(position / size), position % size];
    const broadcast = (block & ~lowMask(cbsz)) | (abid & lowMask(cbsz));
    return [
      (share * blocks + broadcast) * size + row,
      B_PATTERNS[blgp]((share * blocks + block) * size + (lane % size)),
    ];
  };
}
