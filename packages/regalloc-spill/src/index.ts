export { allocate, relievePressure } from "./allocate.ts";
export type {
  AllocationRequest,
  LaneModel,
  Lingering,
  MaskChange,
  RegisterPool,
  SlotAddress,
  SpillTiers,
  SpillTiming,
} from "./contract.ts";
export { placeSpills } from "./slots/place.ts";
export { measurePressure, type PartLife, type PressureProfile } from "./measure.ts";
