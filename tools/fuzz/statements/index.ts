/** Every kind of statement, and how often the generator picks it. */
import { Dice } from "../../testing/dice.ts";
import type { Writer } from "../writer.ts";
import * as arithmetic from "./arithmetic.ts";
import { call } from "./calls.ts";
import * as divergent from "./divergent.ts";
import { accumulatorMove, mfma } from "./matrix.ts";
import * as memory from "./memory.ts";
import type { Body } from "./scopes.ts";
import * as tuples from "./tuples.ts";
import * as uniform from "./uniform.ts";
import { wholeWave, writeLane } from "./whole-wave.ts";

export interface Kind {
  /** Takes one body for each parameter after the first. A kind that the machine lacks writes nothing. */
  readonly write: (w: Writer, ...bodies: Body[]) => void;
  readonly weight: number;
  readonly keepsScc?: true;
  /** What its bodies may hold, if not any statement. */
  readonly holds?: "what keeps SCC" | "no bodies";
}

export const KINDS = {
  load: { write: memory.load, weight: 8, keepsScc: true },
  scalarLoad: { write: memory.scalarLoad, weight: 6, keepsScc: true },
  store: { write: memory.store, weight: 4, keepsScc: true },
  stackAccess: { write: memory.stackAccess, weight: 3, keepsScc: true },
  stackAddress: { write: memory.stackAddress, weight: 4, keepsScc: true },
  stackElement: { write: memory.stackElement, weight: 1 },
  vectorOperation: { write: arithmetic.vectorOperation, weight: 6, keepsScc: true },
  scalarOperation: { write: arithmetic.scalarOperation, weight: 4 },
  constantMove: { write: arithmetic.constantMove, weight: 4, keepsScc: true },
  tied: { write: arithmetic.tied, weight: 4, keepsScc: true },
  earlyClobber: { write: arithmetic.earlyClobber, weight: 2, keepsScc: true },
  carry: { write: arithmetic.carry, weight: 2, keepsScc: true },
  laneSelect: { write: arithmetic.laneSelect, weight: 2, keepsScc: true },
  readFirstLane: { write: arithmetic.readFirstLane, weight: 1, keepsScc: true },
  halves: { write: arithmetic.halves, weight: 8, keepsScc: true },
  tuple: { write: tuples.tuple, weight: 6, keepsScc: true },
  scalarTable: { write: tuples.scalarTable, weight: 1, keepsScc: true },
  copy: { write: tuples.copy, weight: 4, keepsScc: true },
  wholeCopy: { write: tuples.wholeCopy, weight: 1, keepsScc: true },
  restart: { write: tuples.restart, weight: 1, keepsScc: true },
  indexed: { write: tuples.indexed, weight: 2, keepsScc: true },
  mfma: { write: mfma, weight: 4, keepsScc: true },
  accumulatorMove: { write: accumulatorMove, weight: 6, keepsScc: true },
  writeLane: { write: writeLane, weight: 1, keepsScc: true },
  call: { write: call, weight: 4 },
  earlyExit: { write: uniform.earlyExit, weight: 1 },
  wholeWave: { write: wholeWave, weight: 2 },
  whileSccLives: { write: uniform.whileSccLives, weight: 3, holds: "what keeps SCC" },
  uniformIf: { write: uniform.uniformIf, weight: 2 },
  uniformIfElse: { write: uniform.uniformIfElse, weight: 2 },
  uniformLoop: { write: uniform.uniformLoop, weight: 2 },
  loopWithBreak: { write: uniform.loopWithBreak, weight: 1 },
  divergentIf: { write: divergent.divergentIf, weight: 5 },
  ifsWithOneEnd: { write: divergent.ifsWithOneEnd, weight: 1 },
  divergentIfElse: { write: divergent.divergentIfElse, weight: 5 },
  divergentLoop: { write: divergent.divergentLoop, weight: 4 },
  waterfall: { write: divergent.waterfall, weight: 2, holds: "no bodies" },
  masked: { write: divergent.masked, weight: 1, holds: "no bodies" },
} as const satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

/** A node of the program tree. Its seed decides its operands, so any statement can be taken out or moved. */
export interface Statement {
  readonly kind: KindName;
  readonly seed: number;
  readonly bodies: readonly (readonly Statement[])[];
}

export function writeStatements(w: Writer, statements: readonly Statement[]): void {
  const { dice } = w;
  for (const { kind, seed, bodies } of statements) {
    const { write }: Kind = KINDS[kind];
    w.dice = new Dice(seed);
    const writers = bodies.map((body) => (): void => {
      writeStatements(w, body);
    });
    write(w, ...writers);
  }
  w.dice = dice;
}
