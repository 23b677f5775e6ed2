/** Branches, calls, waits and traps. */
import { type AmdgpuTarget, Scalar, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { Violation } from "../../fault.ts";
import { EXIT_ADDRESS, IMAGE_BASE } from "../../machine/address-map.ts";
import { Queue } from "../../machine/waits.ts";
import type { Wave } from "../../machine/wave.ts";
import { signExtend, unsignedField } from "../../numbers/integers.ts";
import {
  type Behaviour,
  doNothing,
  type Builder,
  immediate,
  operandOf,
  scalarOf,
  type Table,
} from "../behaviour.ts";

/** Hints, cache control and waits that no register depends on. One wave runs at a time, with no caches. */
const WITHOUT_EFFECT = new Set([
  "S_NOP",
  "S_CLAUSE",
  "S_DELAY_ALU",
  "S_INST_PREFETCH",
  "S_SETPRIO",
  "S_VERSION",
  "S_WAKEUP",
  "S_WAITCNT_DEPCTR",
  "S_WAITCNT_VSCNT",
  "S_WAITCNT_EXPCNT",
  "S_WAIT_STORECNT",
  "S_WAIT_EXPCNT",
  "S_WAIT_BVHCNT",
  "S_ICACHE_INV",
  "S_DCACHE_INV",
  "S_DCACHE_INV_VOL",
  "S_DCACHE_WB",
  "S_DCACHE_WB_VOL",
  "S_GL1_INV",
  "S_PREFETCH_DATA",
  "S_PREFETCH_DATA_PC_REL",
  "S_PREFETCH_INST",
  "S_PREFETCH_INST_PC_REL",
  "S_BUFFER_PREFETCH_DATA",
  "BUFFER_GL0_INV",
  "BUFFER_GL1_INV",
  "BUFFER_INV",
  "BUFFER_INVL2",
  "BUFFER_WBL2",
  "BUFFER_WBINVL1",
  "BUFFER_WBINVL1_VOL",
  "GLOBAL_INV",
  "GLOBAL_WB",
  "GLOBAL_WBINV",
  "S_INCPERFLEVEL",
  "S_DECPERFLEVEL",
  "S_TTRACEDATA",
  "S_TTRACEDATA_IMM",
]);

const DEBUG_TRAP = 3;

function branchIf(isTaken: (wave: Wave) => boolean): Builder {
  return (instruction) => {
    const distance = 4 * signExtend(immediate(instruction), 16);
    return (wave) => {
      if (isTaken(wave)) wave.pc += distance;
    };
  };
}

function jump(wave: Wave, address: number): void {
  if (address === EXIT_ADDRESS) wave.status = "ended";
  else wave.pc = address - IMAGE_BASE;
}

/** Saves the address of the next instruction, and goes on at the one that `target` gives. */
function link(instruction: DecodedInstruction, target: (wave: Wave, next: number) => number): Behaviour {
  const saved = scalarOf(operandOf(instruction, "sdst"));
  return (wave) => {
    const next = IMAGE_BASE + wave.pc;
    jump(wave, target(wave, next));
    wave.setAddress(saved, next);
  };
}

function call(instruction: DecodedInstruction, target: (wave: Wave, next: number) => number): Behaviour {
  return link(instruction, (wave, next) => {
    wave.calls.call(wave.pc);
    return target(wave, next);
  });
}

type Counts = readonly (readonly [Queue, number])[];

function waitFor(countsIn: (bits: number, context: AmdgpuTarget) => Counts): Builder {
  return (instruction, context) => {
    const counts = countsIn(immediate(instruction), context);
    return ({ waits }) => {
      for (const [queue, count] of counts) waits.wait(queue, count);
    };
  };
}

const IDLE: Counts = Object.values(Queue).map((queue) => [queue, 0]);

function lgkm(count: number): Counts {
  return [
    [Queue.Lds, count],
    [Queue.Scalar, count],
  ];
}

function combinedCounts(bits: number, { code }: AmdgpuTarget): Counts {
  if (code.behaviour.ignoresWaitcntOperand) return IDLE;
  const count = (counter: "vmcnt" | "lgkmcnt"): number =>
    code.encoding.waitFields[counter].reduceRight(
      (high, [first, width]) => (high << width) | unsignedField(bits, first, width),
      0,
    );
  return [[Queue.Vector, count("vmcnt")], ...lgkm(count("lgkmcnt"))];
}

function become(status: Wave["status"]): Builder {
  return () => (wave) => {
    wave.status = status;
  };
}

function trap(reason: string): Behaviour {
  return () => {
    throw new Violation("trap", reason);
  };
}

const BUILDERS: Table<Builder> = {
  S_ENDPGM: become("ended"),
  S_SLEEP: become("sleeping"),
  S_SLEEP_VAR: become("sleeping"),
  S_TRAP: (instruction) => (immediate(instruction) === DEBUG_TRAP ? doNothing : trap("the kernel trapped")),
  S_SENDMSGHALT: () => trap("the kernel halted"),
  S_SETHALT: (instruction) => (immediate(instruction) === 0 ? doNothing : trap("the kernel halted")),
  S_CODE_END: () => trap("the kernel ran past the end of its code"),

  S_BRANCH: branchIf(() => true),
  S_CBRANCH_SCC0: branchIf((wave) => wave.scc === 0),
  S_CBRANCH_SCC1: branchIf((wave) => wave.scc !== 0),
  S_CBRANCH_VCCZ: branchIf((wave) => wave.isEmptyMask(Scalar.Vcc)),
  S_CBRANCH_VCCNZ: branchIf((wave) => !wave.isEmptyMask(Scalar.Vcc)),
  S_CBRANCH_EXECZ: branchIf((wave) => wave.isEmptyMask(Scalar.Exec)),
  S_CBRANCH_EXECNZ: branchIf((wave) => !wave.isEmptyMask(Scalar.Exec)),
  S_GETPC_B64: (instruction) => link(instruction, (_, next) => next),
  S_CALL_B64: (instruction) =>
    call(instruction, (_, next) => next + 4 * signExtend(immediate(instruction), 16)),
  S_SWAPPC_B64: (instruction) => {
    const target = scalarOf(operandOf(instruction, "src0"));
    return call(instruction, (wave) => wave.addressIn(target));
  },
  S_SETPC_B64: (instruction) => {
    const target = scalarOf(operandOf(instruction, "src0"));
    return (wave) => {
      jump(wave, wave.addressIn(target));
      wave.calls.jump(wave.pc);
    };
  },

  S_WAITCNT: waitFor(combinedCounts),
  S_WAIT_IDLE: waitFor(() => IDLE),
  S_WAITCNT_VMCNT: waitFor((count) => [[Queue.Vector, count]]),
  S_WAITCNT_LGKMCNT: waitFor(lgkm),
  S_WAIT_LOADCNT: waitFor((count) => [[Queue.Vector, count]]),
  S_WAIT_SAMPLECNT: waitFor((count) => [[Queue.Sample, count]]),
  S_WAIT_DSCNT: waitFor((count) => [[Queue.Lds, count]]),
  S_WAIT_KMCNT: waitFor((count) => [[Queue.Scalar, count]]),
  S_WAIT_LOADCNT_DSCNT: waitFor((bits) => [
    [Queue.Vector, unsignedField(bits, 8, 6)],
    [Queue.Lds, unsignedField(bits, 0, 6)],
  ]),
  S_WAIT_STORECNT_DSCNT: waitFor((bits) => [[Queue.Lds, unsignedField(bits, 0, 6)]]),
};

export const control: Builder = (instruction, context) =>
  WITHOUT_EFFECT.has(instruction.operation)
    ? doNothing
    : BUILDERS[instruction.operation]?.(instruction, context);
