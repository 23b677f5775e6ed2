/**
 * What an instruction costs: the model of units and latencies behind every choice that weighs time.
 *
 * A wave issues in order. An instruction starts when its inputs are ready and its unit is free, except that an access
 * to memory queues for its unit while the wave goes on. The waves of a SIMD share the units, and fill one another's
 * stalls. Caches, bandwidth and bank conflicts are left out.
 */
import { perTargetAndKey } from "../per-target.ts";
import { MEMORY_LATENCY, type VectorClass } from "../processors/timing.ts";
import type { AmdgpuTarget } from "../target.ts";

export const Unit = {
  /** Gives no machine code. */
  None: 0,
  Scalar: 1,
  Vector: 2,
  /** Works beside the vector unit, on CPUs whose results are pipelined. It takes one issue of that unit too. */
  Transcendental: 3,
  /** Runs MFMAs beside the vector unit, and likewise. WMMAs run on the vector unit itself. */
  Matrix: 4,
  ScalarMemory: 5,
  Lds: 6,
  VectorMemory: 7,
} as const;
export type Unit = (typeof Unit)[keyof typeof Unit];

/** In clock cycles. */
export interface Cost {
  readonly unit: Unit;
  /** From its start until the wave may issue again. */
  readonly issue: number;
  /** From its start until its unit takes another instruction. */
  readonly busy: number;
  /** From its start until its result can be read. */
  readonly latency: number;
}

const FREE: Cost = { unit: Unit.None, issue: 0, busy: 0, latency: 0 };
const SCALAR_MEMORY = /^S_(BUFFER_|SCRATCH_)?(LOAD|STORE|ATOMIC)/;
const VECTOR_MEMORY = /^(FLAT|GLOBAL|SCRATCH|T?BUFFER|IMAGE)_/;

/** The first row that matches decides, and the rest are plain. */
const VECTOR_CLASSES: readonly (readonly [RegExp, VectorClass])[] = [
  [/^V_(RCP|RSQ|SQRT)_F64/, "transcendental64"],
  [/^V_CVT_\w*F64/, "convert64"],
  [/^V_(ADD|MIN|MAX|CMP)\w*_F64/, "add64"],
  [/_F64/, "multiply64"],
  [/^V_(S_)?(EXP|LOG|RCP|RSQ|SQRT|SIN|COS)_/, "transcendental"],
  [/^V_(MUL_(LO|HI)_[UI]32(?!_[UI]24)|MAD_(CO_)?[UI]64)/, "multiply"],
  [/_[BUI]64/, "wide"],
  [/^V_CVT_(?!PK)/, "convert"],
];

/**
 * The cost of an opcode, or of a decoded instruction's operation, by its name. A pseudo such as `V_MOV_B64_PSEUDO`
 * costs what one instruction does, and one that names no unit, such as `COPY`, is scalar.
 */
export const costOf = perTargetAndKey((target: AmdgpuTarget, name: string): Cost => {
  if (target.opcode(name)?.isMeta) return FREE;
  const { issue, scalar } = target.processor.timing;
  if (SCALAR_MEMORY.test(name))
    return { unit: Unit.ScalarMemory, issue, busy: issue, latency: MEMORY_LATENCY.scalarMemory + issue };
  if (name.startsWith("DS_")) return accessCost(target, name, Unit.Lds, MEMORY_LATENCY.lds);
  if (VECTOR_MEMORY.test(name))
    return accessCost(target, name, Unit.VectorMemory, MEMORY_LATENCY.vectorMemory);
  if (name.startsWith("V_")) return vectorCost(target, name);
  const latency = /_F(16|32)/.test(name) ? scalar.float : scalar.integer;
  return { unit: Unit.Scalar, issue, busy: issue, latency };
});

function passesPerWave({ waveSize, processor }: AmdgpuTarget): number {
  return waveSize / processor.timing.lanes;
}

/** An access keeps its unit for each dword that it moves. */
function accessCost(target: AmdgpuTarget, name: string, unit: Unit, latency: number): Cost {
  const { issue } = target.processor.timing;
  const bits = Number(/_[BIUF](64|96|128)/.exec(name)?.[1] ?? 32);
  const dwords =
    Number(/DWORDX(\d)/.exec(name)?.[1] ?? bits / 32) * (/(READ|WRITE)2|2ADDR/.test(name) ? 2 : 1);
  const busy = dwords * issue * passesPerWave(target);
  return { unit, issue, busy, latency: latency + busy };
}

function vectorCost(target: AmdgpuTarget, name: string): Cost {
  const { issue, vector, pipeline, matrix } = target.processor.timing;
  if (/^V_S?(MFMA|WMMA)/.test(name)) {
    const busy = matrix(name);
    return { unit: name.includes("MFMA") ? Unit.Matrix : Unit.Vector, issue, busy, latency: busy };
  }
  const kind = VECTOR_CLASSES.find(([names]) => names.test(name))?.[1] ?? "plain";
  const busy = vector[kind] * passesPerWave(target);
  if (!pipeline) return { unit: Unit.Vector, issue: busy, busy, latency: busy };
  const unit = kind === "transcendental" ? Unit.Transcendental : Unit.Vector;
  return { unit, issue, busy, latency: busy + pipeline[kind] };
}
