/** Branches, calls, waits and the wave's own state. */
import { type AmdgpuTarget, Scalar, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated, Violation } from "../../fault.ts";
import { EXIT_ADDRESS, IMAGE_BASE, PRIVATE_APERTURE, SHARED_APERTURE } from "../../machine/address-map.ts";
import { Queue } from "../../machine/waits.ts";
import { HIDDEN_FLAT_SCRATCH, Mode, type Wave } from "../../machine/wave.ts";
import { lowMask, packHalves, signExtend, unsignedField } from "../../numbers/integers.ts";
import {
  type Behaviour,
  doNothing,
  type Builder,
  operandOf,
  scalarOf,
  type ScalarReader,
  scalarReader,
  type Table,
} from "../behaviour.ts";
import { INDEX_MASK, INDEXED_OPERANDS_SHIFT } from "../indexing.ts";

/** Hints, cache control and waits that no register depends on. One wave runs at a time, with no caches. */
const WITHOUT_EFFECT = new Set([
  "S_NOP",
  "S_CLAUSE",
  "S_DELAY_ALU",
  "S_INST_PREFETCH",
  "S_SETPRIO",
  "S_VERSION",
  "S_WAKEUP",
  "S_SENDMSG",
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
const GET_REAL_TIME = 0x83;
const TICKS_PER_READ = 1000;
const HardwareRegister = { Mode: 1, TrapStatus: 3, MemoryBases: 15 };

function immediate({ fields }: DecodedInstruction): number {
  return fields.simm16 ?? 0;
}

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

function withField(whole: number, offset: number, width: number, value: number): number {
  const mask = lowMask(width) << offset;
  return (whole & ~mask) | ((value << offset) & mask);
}

function setMode(offset: number, width: number, read: ScalarReader): Behaviour {
  return (wave) => {
    wave.mode = withField(wave.mode, offset, width, read(wave));
  };
}

function hardwareField(instruction: DecodedInstruction): { id: number; offset: number; width: number } {
  const bits = immediate(instruction);
  return {
    id: unsignedField(bits, 0, 6),
    offset: unsignedField(bits, 6, 5),
    width: unsignedField(bits, 11, 5) + 1,
  };
}

/** Reads what the instruction holds as an operand or as a plain number. */
function operandOrField({ operands, fields }: DecodedInstruction, name: string): ScalarReader {
  const field = fields[name];
  return field === undefined ? scalarReader(operands[name]) : () => field;
}

/** The index in `Wave.scalars` of a hardware register that holds half of the address of flat scratch. */
function flatScratchHalf(id: number, { processor, code }: AmdgpuTarget): number | undefined {
  const { FLAT_SCR_LO, FLAT_SCR_HI } = code.encoding.hardwareRegisters;
  const half = [FLAT_SCR_LO, FLAT_SCR_HI].indexOf(id);
  return half >= 0 && processor.launch.flatScratch === "hardware-registers"
    ? HIDDEN_FLAT_SCRATCH + half
    : undefined;
}

function setRegister(source: string): Builder {
  return (instruction, context) => {
    const { id, offset, width } = hardwareField(instruction);
    const read = operandOrField(instruction, source);
    if (id === HardwareRegister.Mode) return setMode(offset, width, read);
    if (id === HardwareRegister.TrapStatus)
      return (wave) => {
        wave.trapStatus = withField(wave.trapStatus, offset, width, read(wave));
      };
    const half = flatScratchHalf(id, context);
    if (half === undefined) throw notEmulated(`how to set hardware register ${id}`);
    return (wave) => {
      wave.scalars[half] = withField(wave.scalars[half], offset, width, read(wave));
    };
  };
}

const getRegister: Builder = (instruction) => {
  const { id, offset, width } = hardwareField(instruction);
  if (!Object.values(HardwareRegister).includes(id)) throw notEmulated(`hardware register ${id}`);
  const destination = scalarOf(operandOf(instruction, "sdst"));
  const bases = packHalves(PRIVATE_APERTURE >> 16, SHARED_APERTURE >> 16);
  return (wave) => {
    wave.scalars[destination] = unsignedField(
      id === HardwareRegister.Mode ? wave.mode : id === HardwareRegister.TrapStatus ? wave.trapStatus : bases,
      offset,
      width,
    );
  };
};

/** Only reading a clock moves it on, so that the times do not depend on how a kernel was compiled. */
const readClock: Builder = (instruction) => {
  const destination = scalarOf(operandOf(instruction, "sdst"));
  return (wave) => {
    wave.setAddress(destination, (wave.clock += TICKS_PER_READ));
  };
};

const askForMessage: Builder = (instruction, context) => {
  if (instruction.fields.src0 !== GET_REAL_TIME) throw notEmulated("the answer to this message");
  return readClock(instruction, context);
};

function setIndexing(index: ScalarReader | undefined, operands: ScalarReader | undefined): Behaviour {
  return (wave) => {
    const { scalars } = wave;
    if (index) scalars[Scalar.M0] = (scalars[Scalar.M0] & ~INDEX_MASK) | (index(wave) & INDEX_MASK);
    if (operands)
      scalars[Scalar.M0] = withField(scalars[Scalar.M0], INDEXED_OPERANDS_SHIFT, 4, operands(wave));
    if (index && operands) wave.isIndexing = true;
  };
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

  S_ROUND_MODE: (instruction) => setMode(Mode.FloatRounding, 4, operandOrField(instruction, "simm16")),
  S_DENORM_MODE: (instruction) => setMode(Mode.FloatDenormals, 4, operandOrField(instruction, "simm16")),
  S_SETREG_B32: setRegister("sdst"),
  S_SETREG_IMM32_B32: setRegister("imm"),
  S_GETREG_B32: getRegister,
  S_MEMTIME: readClock,
  S_MEMREALTIME: readClock,
  S_SENDMSG_RTN_B64: askForMessage,
  S_SET_GPR_IDX_ON: (instruction) =>
    setIndexing(operandOrField(instruction, "src0"), operandOrField(instruction, "src1")),
  S_SET_GPR_IDX_IDX: (instruction) => setIndexing(operandOrField(instruction, "src0"), undefined),
  S_SET_GPR_IDX_MODE: (instruction) => setIndexing(undefined, operandOrField(instruction, "simm16")),
  S_SET_GPR_IDX_OFF: () => (wave) => {
    wave.isIndexing = false;
  },
};

export const control: Builder = (instruction, context) =>
  WITHOUT_EFFECT.has(instruction.operation)
    ? doNothing
    : BUILDERS[instruction.operation]?.(instruction, context);
