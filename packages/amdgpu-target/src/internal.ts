/** What Wavesmith's own AMDGPU packages share. It is not for other programs, and may change in any release. */
export { isFreshlySelected } from "./stage.ts";
export { laneModel } from "./allocation/lanes.ts";
export { poolOf } from "./allocation/pools.ts";
export { agprValues } from "./allocation/vector-banks.ts";
export { handOver } from "./hand-over.ts";
export { beforeSpilling } from "./allocation/relief.ts";
export { wholeWaveValues } from "./allocation/whole-wave.ts";
