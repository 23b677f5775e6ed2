/** The dependences that a CPU does not check by design. Those that it misses by mistake are in `errata.ts`. */
import { CDNA1_MATRIX, CDNA2_MATRIX, CDNA3_MATRIX, CDNA4_MATRIX, type MatrixUnit } from "./matrix-unit.ts";

export interface Hazards {
  /** Whether the CPU stalls by itself for ALU results, m0 and hardware registers. If not, code adds wait states. */
  readonly hasInterlocks: boolean;
  /** The wait states before the VALU may overwrite the data of a store of more than 64 bits. */
  readonly storeDataStates: number;
  /** Whether the VALU needs wait states after transcendental results, partial results and its own SGPR results. */
  readonly hasLimitedForwarding: boolean;
  /** Whether `v_permlane` needs wait states after a VALU write to its sources or to exec. */
  readonly hasEarlyPermlane: boolean;
  readonly matrixUnit: MatrixUnit | undefined;
  /** Whether a 64-bit shift goes wrong if its amount is in the last VGPR that the wave was given. */
  readonly misreadsLastShiftAmount: boolean;
  /** Whether a write to half of vcc leaves stale the bit that branches test. */
  readonly hasStaleVccz: boolean;
  /** Whether xnack replays a whole run of vector accesses without an `s_clause`, as it does a run of scalar ones. */
  readonly replaysVectorRuns: boolean;
  /** The wait states between a floating-point atomic access and `s_denorm_mode`. */
  readonly denormalModeStates: number;
  /** Whether, in wave64, results are forwarded wrongly across a write to exec, and lane masks are read late. */
  readonly hasWave64Hazards: boolean;
  /** Whether a WMMA must not come straight after one whose result it multiplies. */
  readonly hasWmmaHazard: boolean;
  /** How a direct load from LDS waits for earlier accesses to read its VGPR; `undefined` without such loads. */
  readonly ldsDirectWait: "instruction" | "operand" | undefined;
  /** Whether the CPU stops stalling for writes to an SGPR once the VALU has read it. */
  readonly exposesReadSgprs: boolean;
}

export const GFX9_HAZARDS: Hazards = {
  hasInterlocks: false,
  storeDataStates: 1,
  hasLimitedForwarding: false,
  hasEarlyPermlane: false,
  matrixUnit: undefined,
  misreadsLastShiftAmount: false,
  hasStaleVccz: true,
  replaysVectorRuns: true,
  denormalModeStates: 0,
  hasWave64Hazards: false,
  hasWmmaHazard: false,
  ldsDirectWait: undefined,
  exposesReadSgprs: false,
};
export const CDNA1_HAZARDS: Hazards = { ...GFX9_HAZARDS, matrixUnit: CDNA1_MATRIX };
export const CDNA2_HAZARDS: Hazards = {
  ...GFX9_HAZARDS,
  matrixUnit: CDNA2_MATRIX,
  misreadsLastShiftAmount: true,
};
export const CDNA3_HAZARDS: Hazards = {
  ...GFX9_HAZARDS,
  storeDataStates: 2,
  hasLimitedForwarding: true,
  matrixUnit: CDNA3_MATRIX,
};
/** They include all of CDNA3's, so code that avoids them is safe on both. */
export const CDNA4_HAZARDS: Hazards = { ...CDNA3_HAZARDS, hasEarlyPermlane: true, matrixUnit: CDNA4_MATRIX };

export const RDNA1_HAZARDS: Hazards = {
  ...GFX9_HAZARDS,
  hasInterlocks: true,
  storeDataStates: 0,
  hasStaleVccz: false,
  replaysVectorRuns: false,
  denormalModeStates: 3,
};
export const RDNA3_HAZARDS: Hazards = {
  ...RDNA1_HAZARDS,
  denormalModeStates: 0,
  hasWave64Hazards: true,
  hasWmmaHazard: true,
  ldsDirectWait: "instruction",
};
export const RDNA4_HAZARDS: Hazards = {
  ...RDNA3_HAZARDS,
  hasWave64Hazards: false,
  ldsDirectWait: "operand",
  exposesReadSgprs: true,
};
