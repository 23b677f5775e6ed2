/** The instructions by which waves wait for one another: a work-group's barrier, and global wave sync (GWS). */
import { type DecodedInstruction, Scalar } from "@wavesmith/amdgpu-machine";
import { Violation } from "../fault.ts";
import type { GlobalWaveSync } from "../machine/global-wave-sync.ts";
import type { Wave } from "../machine/wave.ts";
import { signExtend, unsignedField } from "../numbers/integers.ts";
import { type Behaviour, type Builder, rowOf, type Table } from "./behaviour.ts";

const GWS_RESOURCES = 64;
const WORK_GROUP_BARRIER = -1;

type GwsOperation = (gws: GlobalWaveSync, id: number, wave: Wave, count: number) => void;

const GWS_OPERATIONS: Table<GwsOperation> = {
  DS_GWS_INIT: (gws, id, _, count) => {
    gws.initialize(id, count);
  },
  DS_GWS_BARRIER: (gws, id, wave, count) => {
    gws.resource(id).arrive(wave, count);
  },
  DS_GWS_SEMA_P: (gws, id, wave) => {
    gws.resource(id).acquire(wave);
  },
  DS_GWS_SEMA_V: (gws, id) => {
    gws.resource(id).release(1);
  },
  DS_GWS_SEMA_BR: (gws, id, _, count) => {
    gws.resource(id).release(count);
  },
  DS_GWS_SEMA_RELEASE_ALL: (gws, id) => {
    gws.resource(id).releaseAll();
  },
};

/** It runs even if no lane is on. The count comes from the first lane that is, or else from lane 0. */
export const globalWaveSync: Builder = ({ operation, operands, fields }) => {
  const run = GWS_OPERATIONS[operation];
  if (!run) return undefined;
  const row = operands.data0 && rowOf(operands.data0);
  return (wave) => {
    const id = (unsignedField(wave.scalars[Scalar.M0], 16, 6) + (fields.offset ?? 0)) % GWS_RESOURCES;
    const { count, list } = wave.activeLanes();
    run(
      wave.surroundings.gws,
      id,
      wave,
      row === undefined ? 0 : wave.rows[row][count > 0 ? list[0] : 0] >>> 0,
    );
  };
};

const signal: Behaviour = (wave) => {
  wave.barriersSignalled++;
};

const wait: Behaviour = (wave) => {
  wave.status = "at-barrier";
};

/** A wave that is alone in its work-group leaves SCC as it was. */
const signalAndAsk: Behaviour = (wave) => {
  const { waves } = wave.surroundings;
  if (waves.length > 1)
    wave.scc = Number(waves.every((other) => other.barriersSignalled <= wave.barriersSignalled));
  signal(wave);
};

const SPLIT_BARRIER: Table<Behaviour> = {
  S_BARRIER_SIGNAL_IMM: signal,
  S_BARRIER_SIGNAL_ISFIRST_IMM: signalAndAsk,
  S_BARRIER_WAIT: wait,
};

function barrierOf({ fields, operands }: DecodedInstruction): number | undefined {
  const value = operands.src0?.value;
  const bits = value?.kind === "constant" ? value.low : (fields.simm16 ?? fields.src0);
  return bits === undefined ? undefined : signExtend(bits, 16);
}

export const barrier: Builder = (instruction) => {
  const { operation } = instruction;
  if (operation === "S_BARRIER")
    return (wave) => {
      signal(wave);
      wait(wave);
    };
  if (!operation.startsWith("S_BARRIER_")) return undefined;
  const behaviour = SPLIT_BARRIER[operation];
  if (behaviour && barrierOf(instruction) === WORK_GROUP_BARRIER) return behaviour;
  throw new Violation(
    "unknown-instruction",
    "the emulator knows only the work-group's barrier, given as -1: LLVM defines named barriers from gfx1250 on",
  );
};
